import pytest

from ai.coach import grading
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.view import SPECTATOR
from tests.ai.coach.helpers import reviewed
from tests.rigging import played, rig


@pytest.mark.usefixtures("modest_coach")
def test_winning_chances_follow_the_score_whoever_is_to_move():
    for leader in range(3):
        game = rig("R1", "R2", "R3", owns=[*[""] * leader, "Ogre Glob Python Shadow Cloak"])
        chances = grading.public_chances(game.view(SPECTATOR), Rng(0))
        assert chances[leader] > 0.7 and sum(chances) == pytest.approx(1)


@pytest.mark.usefixtures("modest_coach")
def test_accuracy_tells_good_play_from_bad_and_spares_a_stand_ins_moves():
    record = played("learned", "random", variants=["short_game"])
    whole = reviewed(record)
    assert whole.accuracy[0] > whole.accuracy[1] + 0.1
    assert len(whole.chances) == len(record.moves) + 1 and whole.chances[-1] == [1, 0]
    for mistake in whole.mistakes[1]:
        assert write_move(mistake.view.board, mistake.played) == record.moves[mistake.number - 1]
    spared = reviewed(record, {index for index, seat in enumerate(record.movers) if seat == 1})
    assert whole.mistakes[1] and not spared.mistakes[1] and list(spared.accuracy) == [0]
