import re
from dataclasses import replace

import pytest
from rich.console import Console

from ai.coach import advice, grading
from ai.coach.advice import MISTAKE, judge
from dragonwood_tui.api import Reload
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.coaching import hint, second_thoughts, verdict
from dragonwood_tui.words.review import review_in_words, review_report
from saves.store import Store, load
from tests.rigging import attack, played, rig

pytestmark = pytest.mark.usefixtures("patient_coach")

CARD = re.compile(r"\b(?:[ROGBP]|Or)\d+\b")


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    monkeypatch.setattr(advice, "PLAYOUTS", 12)
    monkeypatch.setattr(advice, "CHECKS", 8)
    monkeypatch.setattr(grading, "CHART_SAMPLES", 4)


def reviewed(record, ungraded=()):
    script, graded = record.script(), list(range(len(record.seats)))
    firsts = range(0, len(record.moves) + 1, grading.STRETCH)
    steps = [step for first in firsts for step in grading.review_stretch(script, graded, first)]
    return grading.assemble(script, graded, steps, ungraded)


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


def won_game():
    game = rig("R5 O5 G5 B5 P5", "R1 O1 G1 B1 P1", landscape="Blue", owns=["Cloak Spinach Bear", "Orange"])
    game.board.turns_left = 1
    return game


def test_throwing_away_a_won_game_is_a_mistake_and_winning_it_is_not():
    game = won_game()
    assert judge(game.view(0), attack(game, "Blue", "stomp", "R5 O5 G5 B5 P5")).cost == 0
    found = judge(game.view(0), Reload())
    assert found.better.target.short == "Blue" and found.cost > 0.99 and found.exceeds(MISTAKE)
    assert judge(sample(game.view(0), Rng(9)).view(0), Reload()) == found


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


def test_a_hint_says_when_the_game_is_lost_or_won():
    game = rig("R5 G5", "R1", owns=["", "Orange Ogre Glob Python"])
    game.board.turns_left = 1
    assert hint(packing.pack(game.view(0)))[1].endswith("The game is lost, whatever you do.")
    game = rig("R5 G5", "R1", owns=["Orange Ogre Glob Python", ""])
    game.board.turns_left = 1
    assert "It hardly matters" in hint(packing.pack(game.view(0)))[1]


def test_winning_chances_follow_the_score_whoever_is_to_move():
    for leader in range(3):
        game = rig("R1", "R2", "R3", owns=[*[""] * leader, "Ogre Glob Python Shadow Cloak"])
        chances = grading.public_chances(game.view(SPECTATOR), Rng(0))
        assert chances[leader] > 0.7 and sum(chances) == pytest.approx(1)


def test_accuracy_tells_good_play_from_bad_and_spares_a_stand_ins_moves():
    record = played("learned", "random", variants=["short_game"])
    whole = reviewed(record)
    assert whole.accuracy[0] > whole.accuracy[1] + 0.1
    assert len(whole.chances) == len(record.moves) + 1 and whole.chances[-1] == [1, 0]
    for mistake in whole.mistakes[1]:
        assert write_move(mistake.view.board, mistake.played) == record.moves[mistake.number - 1]
    spared = reviewed(record, {index for index, seat in enumerate(record.movers) if seat == 1})
    assert whole.mistakes[1] and not spared.mistakes[1] and list(spared.accuracy) == [0]


@pytest.mark.parametrize("moves", [0, 1, 10**6])
def test_a_review_fits_any_width_and_can_be_heard(moves):
    record = played("[b]Ann" + "n" * 50, "easy", "random", variants=["short_game"], moves=moves)
    result = reviewed(record)
    for width in (40, 57, 120):
        console = Console(width=200)
        with console.capture() as capture:
            console.print(review_report(result, record, [0, 1], width))
        lines = capture.get().splitlines()
        assert max(len(line.rstrip()) for line in lines) <= width and "[b]Ann" in capture.get()
        assert sum("100%┤" in line for line in lines) == 1
    heard = " ".join(review_in_words(result, record, [0, 1]))
    assert heard.isascii() and not CARD.search(heard) and "dice" in heard


def test_a_review_speaks_to_a_player_called_you():
    record = played("random", "tuned", variants=["short_game"], moves=30)
    record.seats[0] = replace(record.seats[0], name="You")
    heard = " ".join(review_in_words(reviewed(record), record, [0]))
    assert heard.startswith("The winning chance for you began") and not re.search("[a-z] You", heard)


def test_review_then_play_on_from_a_mistake(cli):
    record = played("random", "tuned", variants=["short_game"])
    Store.default().add(record, "lost")
    result = cli("review", "lost", "--seat", "1")
    assert result.status == 0 and "Reviewing" in result.err
    assert "100%" in result.out and result.out.count("accuracy") == 2
    moves = re.findall(r"Move (\d+) cost about (\d+)% of a win\.\n  Played: .*\n  Better: ", result.out)
    costs = [int(cost) for _, cost in moves]
    assert len(moves) == 3 and costs == sorted(costs, reverse=True)
    plain = cli("review", "lost", "--seat", "1", "--plain").out
    assert plain.isascii() and re.findall(r"Move (\d+) cost about (\d+)%", plain) == moves
    name = cli("review", "lost", "--from-move", moves[0][0]).out.strip()
    assert load(Store.default().find(name)).moves == record.moves[: int(moves[0][0]) - 1]


def test_replay_shows_a_bots_terms(cli):
    Store.default().add(played("tuned", "eager"), "done")
    out = cli("replay", "done").out
    assert (
        re.search(r"tuned: Stomp .* Score [\d.]+ = prize \+[\d.]+, cards played -", out) and "Hand: " in out
    )


def test_an_unfinished_game_gives_no_hidden_card_away(cli):
    record = played("Ann", "tuned", seed=4, moves=30)
    Store.default().add(record, "open")
    public = set(CARD.findall(repr(record.game.events(SPECTATOR))))
    assert set(CARD.findall(repr(record.game.view(1).hand))) - public
    for command in (
        ["replay"],
        ["review"],
        ["review", "--seat", "2"],
        ["saves", "show"],
        ["saves", "show", "--json"],
    ):
        result = cli(*command, "open")
        assert result.status == 0 and set(CARD.findall(result.out.replace("Or", "O"))) <= public
