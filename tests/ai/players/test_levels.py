from dataclasses import replace
from itertools import pairwise

import pytest

from ai import specs
from ai.factory import make_bot
from ai.players.slips import slip
from ai.specs import LEVELS, RATINGS, built_in, from_table, level_of, resolve
from dragonwood_tui.api import Capture, new_game
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.play.analysis.replay import why_played
from dragonwood_tui.words.cast import character_of
from saves.store import Store, load
from tests.rigging import played


@pytest.fixture(scope="module")
def views():
    record = played("tuned", "collector", seed=3)
    games = [record.before(move).game for move in range(len(record.moves))]
    return [game.view(game.actor) for game in games]


def moves(views, **table):
    bot = make_bot(from_table("mine", table), 2)
    return [bot.choose(view) for view in views]


@pytest.mark.parametrize("name", ["learned", "Expert", "gentle", "CASUAL", "hard", "eager"])
def test_a_bot_with_no_extends_extends_tuned_whatever_it_is_called(name):
    bots = resolve({name: {"risk": 2}, "child": {"extends": name.lower()}})
    plain = resolve({"other": {"risk": 2}})["other"]
    assert bots[name] == replace(plain, name=name) and bots["child"] == replace(plain, name="child")
    assert specs.find(name.lower(), bots) is bots[name] and not level_of(bots[name], 2)
    assert not character_of(bots[name])


def test_a_bot_may_extend_the_built_in_whose_name_it_takes():
    expert = resolve({"expert": {"extends": "expert", "risk": 2}})["expert"]
    assert expert.playouts == built_in()["expert"].playouts and character_of(expert)


def test_a_bot_extends_the_users_own_tuned_wherever_that_stands():
    assert resolve({"mine": {}, "Tuned": {"risk": 2}})["mine"].weights[2]["risk"] == 2


@pytest.mark.parametrize("base", ["search", "expert", "learned", "hard", "normal", "easy"])
def test_weights_blunders_and_playouts_matter_whatever_a_bot_extends(base, views):
    views = views[: 40 if COMPILED else 20]
    table = {"extends": base, **({"playouts": 2} if built_in()[base].playouts else {})}
    if base == "easy":
        table["slips"] = 0.8  # so that enough moves are left to its weights
    usual = moves(views, **table)
    for change in ({"reload": 9.0, "scream_group": -9.0}, {"blunder": 0.9}, {"playouts": 8}):
        assert moves(views, **table | change) != usual


@pytest.mark.parametrize("name", built_in())
def test_a_bots_table_resolves_to_it(name):
    spec = built_in()[name]
    assert from_table(name, spec.table()) == spec
    assert spec.slow == (name in ("search", "expert"))


def test_a_level_is_known_again_in_a_save():
    Store.default().add(played("easy", "skilled", "tuned", "learned", moves=0), "game")
    seats = load(Store.default().find("game")).seats
    assert [level_of(seat.bot, 4) for seat in seats] == ["easy", "skilled", "", ""]
    assert not level_of(resolve({"normal": {"blunder": 0.25}})["normal"], 2)
    weak_at_two = resolve({"hard": {"seats": {"2": {"reload": 99}}}})["hard"]
    assert [level_of(weak_at_two, players) for players in (2, 3)] == ["", "hard"]


def test_a_slip_is_never_hopeless_and_the_replay_names_it(views):
    easy, reasons = built_in()["easy"], set()
    for view in views:
        if lapse := slip(view, easy.slips):
            move, why = lapse
            assert make_bot(easy, 2).choose(view) == move and why_played(easy, view, move, reveal=True) == why
            assert not isinstance(move, Capture) or view.chance(move) > 0
            assert why not in why_played(easy, view, move, reveal=False)
            reasons.add(why)
    assert len(reasons) == 4


@pytest.mark.skipif(not COMPILED, reason="it would take minutes")
def test_each_level_beats_the_one_below():
    assert list(RATINGS.values()) == sorted(RATINGS.values())
    for pair in pairwise(LEVELS[:-1]):
        bots, wins = [make_bot(built_in()[name], 2) for name in pair], 0
        for seed in range(300):
            game = new_game(2, seed=seed)
            while not game.over:
                game.play(bots[game.actor].choose(game.seats[game.actor]))
            wins += game.winners() == [1]
        assert 0.6 < wins / 300 < 0.85
