import re

import pytest

from ai.coach.advice import judge
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.play.coaching import hint, second_thoughts, verdict
from dragonwood_tui.play.commands import Do, Make
from tests.ai.coach.helpers import won_game
from tests.play.seating import Place, settled
from tests.rigging import attack, played, rig, rigged
from tests.ui.driving import in_loop


@in_loop
async def test_the_tutor_asks_before_a_costly_move_and_only_then(account):
    def last_turn():
        record = rigged(
            "R5 O5 G5 B5 P5", "", names=("Ann", "eager"), landscape="Blue", owns=["Cloak", "Ogre"]
        )
        record.game.board.turns_left = 1
        return Place(account, record)

    account.choose(tutor=True)
    ann = last_turn()
    await settled(ann, Do.RELOAD)
    assert "Blue Dragon" in ann.reply.text and ann.moves == []
    ann.do(ann.reply.yes)
    assert ann.moves == ["reload"]
    ann = last_turn()
    await settled(ann, Make(read_move(ann.scene.view.board, "stomp 1 R5 O5 G5 B5 P5")))
    assert ann.reply is None and ann.moves


@pytest.mark.usefixtures("modest_coach")
def test_a_hint_answers_every_kind_of_decision_repeats_and_is_never_a_mistake():
    whole, kinds = played("tuned", "reckless", "tuned", seed=2, variants=["full_forest"]), set()
    record = whole.before(0)
    for move in whole.moves:
        view = record.game.view(record.game.actor)
        if view.decision not in kinds or len(record.moves) % 5 == 0:
            packed = packing.pack(view)
            suggested, text = hint(packed)
            assert read_move(view.board, suggested) in view.actions()
            assert hint(packed) == (suggested, text)  # so asking again is no way to a second opinion
            assert judge(view, read_move(view.board, suggested)).regret == 0
            assert second_thoughts(packed, suggested) == "" and verdict(packed, suggested)[0]
        kinds.add(view.decision)
        record.replay([move])
    assert kinds == {"turn", "wound", "discard", "pass"}


@pytest.mark.usefixtures("modest_coach")
def test_the_tutor_and_practice_say_what_is_wrong():
    game = won_game()
    packed = packing.pack(game.view(0))
    assert re.match(r"Reloading passes up \S+ on the Blue Dragon\. ", second_thoughts(packed, "reload"))
    good, text = verdict(packed, "reload")
    assert not good and re.match(
        r"Better: Stomp the Blue Dragon with .* for the win\. It is your last turn", text
    )
    hopeless = write_move(game.board, attack(game, "Blue", "strike", "R5"))
    assert "cannot succeed" in second_thoughts(packed, hopeless)


@pytest.mark.usefixtures("modest_coach")
def test_a_hint_says_when_the_game_is_lost_or_won():
    game = rig("R5 G5", "R1", owns=["", "Orange Ogre Glob Python"])
    game.board.turns_left = 1
    assert hint(packing.pack(game.view(0)))[1].endswith("The game is lost, whatever you do.")
    game = rig("R5 G5", "R1", owns=["Orange Ogre Glob Python", ""])
    game.board.turns_left = 1
    assert "It hardly matters" in hint(packing.pack(game.view(0)))[1]
