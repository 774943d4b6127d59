import re

import pytest

from ai.coach import hints as coach
from ai.coach import review
from ai.network import layers as network
from ai.network.value import inputs
from dragonwood_tui.api import Reload
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import SPECTATOR
from saves.store import Store, load
from tests.rigging import attack, played, rig

CARD = re.compile(r"\b[ROGBP]\d+\b")


def test_a_hint_answers_every_kind_of_decision_and_repeats(monkeypatch):
    monkeypatch.setattr(coach, "PLAYOUTS", 30)
    whole, kinds = played("Ann", "reckless", "tuned", seed=2, variants=["full_forest"]), set()
    record = whole.before(0)
    for move in whole.moves:
        view = record.game.view(record.game.actor)
        packed = packing.pack(view)
        suggested, sentence = coach.hint(packed)
        assert read_move(view.board, suggested) in view.actions()
        assert re.fullmatch(r"[^.]+, as [^.]+\d%\); (next best: [^.]+|nothing else [^.]+)\.", sentence)
        assert coach.hint(packed) == (suggested, sentence)  # so asking again is no way to a second opinion
        kinds.add(view.decision)
        record.replay([move])
    assert kinds == {"turn", "wound", "discard", "pass"}


def test_throwing_away_a_won_game_is_a_mistake_and_winning_it_is_not():
    game = played("Ann", "Bob", moves=0).game
    rig(
        "R5 O5 G5 B5 P5",
        "R1 O1 G1 B1 P1",
        landscape="Blue",
        owns=["Cloak Spinach Unicorn Bear", "Orange"],
        into=game,
    )
    game.board.turns_left = 1
    winning = attack(game, "Blue", "stomp", "R5 O5 G5 B5 P5")
    assert review.judge(game.view(0), winning) is None
    better, cost, error = review.judge(game.view(0), Reload())
    assert better == winning and cost > 3 * error
    reshuffled = sample(game.view(0), Rng(9))
    assert review.judge(reshuffled.view(0), Reload()) == (better, cost, error)


def test_the_network_in_blocks_agrees_with_the_plain_formula():
    for features in inputs(played("tuned", "eager", "easy", moves=40).game):
        plain = sum(
            out * max(0, bias + sum(w * x for w, x in zip(weights, features, strict=True)))
            for out, bias, *weights in network.UNITS
        )
        assert network.output(features) == pytest.approx(plain)


def test_winning_chances_follow_the_score():
    game = rig("R1", "R2", owns=["Orange Ogre Glob Python", ""])
    ahead, behind = review.public_chances(game.view(SPECTATOR), Rng(0))
    assert ahead > 0.85 and abs(ahead + behind - 1) < 1e-9


def test_review_then_play_on_from_a_mistake(cli):
    record = played("random", "tuned", variants=["short_game"])
    Store.default().add(record, "lost")
    result = cli("review", "lost", "--seat", "1")
    assert result.status == 0 and "Reviewing" in result.err
    assert "Winning chances" in result.out and "Luck" in result.out
    moves = re.findall(r"Move (\d+) .* cost ([\d.]+)% \+/- ([\d.]+)%.*\n  Played: .*\n  Better: ", result.out)
    costs = [float(cost) for _, cost, _ in moves]
    assert len(moves) == 3 and costs == sorted(costs, reverse=True)
    assert all(float(cost) > float(error) for _, cost, error in moves)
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
        assert result.status == 0 and set(CARD.findall(result.out)) <= public
