"""Each example strategy does what it says, over many games, and `tuned` does not."""

import tomllib
from functools import cache
from pathlib import Path

import pytest

from ai.factory import make_bot
from ai.players.appraisal import threat
from ai.rules import example_config
from ai.specs import resolve
from dragonwood_tui.api import Capture, new_game
from dragonwood_tui.engine.scoring import ends_game
from tests.ai.rules.helpers import broken, lead
from tests.rigging import ROOT
from tests.tournaments.runs import standings

EXAMPLES = tomllib.loads(example_config())["bots"]
MANUAL = (ROOT / "docs" / "strategies.md").read_text("utf-8")
GAMES = 100


@cache
def play(name):
    """The bot's turns as pairs of a view and its move, and the last views, in games against `tuned`."""
    bots = [make_bot(resolve(EXAMPLES)[each], 2) for each in (name, "tuned")]
    turns, ends = [], []
    for seed in range(GAMES):
        game = new_game(2, seed=seed, first=seed % 2)
        while not game.over:
            action = bots[game.actor].choose(game.seats[game.actor])
            if game.actor == 0 and game.seats[0].decision == "turn":
                turns.append((game.view(0), action))
            game.play(action)
        ends.append(game.view(0))
    return turns, ends


def attacks(name):
    return [(view, action) for view, action in play(name)[0] if isinstance(action, Capture)]


@pytest.mark.parametrize(
    ("name", "forbidden"),
    [
        ("sure_shot", lambda view, each: view.chance(each) < 0.75),
        ("stomper", lambda view, each: each.attack != "stomp"),
        ("hoarder", lambda view, each: broken(view, each) >= 4),
    ],
)
def test_it_never_does_what_it_forswears(name, forbidden):
    assert len(attacks(name)) > 5 * GAMES
    assert not any(forbidden(*each) for each in attacks(name))
    assert sum(forbidden(*each) for each in attacks("tuned")) > GAMES


def arming(view, each):
    lasting = [card for card in view.captured(0) if card.kind == "enhancement" and not card.one_use]
    return each.target.kind == "enhancement" and len(lasting) < 3 and view.chance(each) >= 0.6


def slaying(view, each):
    return each.target.dragon and view.chance(each) >= 0.6


def gambling(view, each):
    desperate = lead(view) <= -4 and (view.forest_size <= 4 or view.last_round)
    return desperate and each.target.points >= 4 and view.chance(each) >= 0.2


def snapping(view, each):
    needed = view.players[0].creatures - view.players[1].creatures < 2
    return needed and each.target.points in (1, 2) and view.chance(each) >= 0.7


def spoiling(view, each):
    return threat(view, each.target) >= 0.5 and view.chance(each) >= 0.5


def closing(view, each):
    return lead(view) >= 6 and each.target.dragon and view.chance(each) >= 0.4


def seized(name, wanted):
    """For each turn that offered such an attempt, whether the bot made one. The last dragon is left out."""
    return [
        isinstance(action, Capture) and (wanted(view, action) or ends_game(view.board, action.target))
        for view, action in play(name)[0]
        if any(wanted(view, each) and not ends_game(view.board, each.target) for each in view.captures())
    ]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("armourer", arming),
        ("armourer", lambda view, each: arming(view, each) or slaying(view, each)),
        ("comeback", gambling),
        ("small_fry", snapping),
        ("spoiler", spoiling),
        ("closer", closing),
    ],
)
def test_it_seizes_every_chance_that_it_looks_for(name, wanted):
    chances = seized(name, wanted)
    assert len(chances) >= 10 and all(chances)
    assert not all(seized("tuned", wanted))


def test_small_fry_wins_the_bonus():
    def bonuses(name):
        return sum(view.players[0].creatures > view.players[1].creatures for view in play(name)[1])

    assert bonuses("small_fry") > 0.75 * GAMES > 0.55 * GAMES > bonuses("tuned")


def test_closer_runs_the_deck_down_when_it_is_ahead():
    def attacks_when_ahead(name):
        ahead = [(view, each) for view, each in attacks(name) if lead(view) >= 6 and not view.last_round]
        return [each for view, each in ahead if len(view.hand) < 9 and not each.target.dragon]

    assert attacks_when_ahead("tuned") and not attacks_when_ahead("closer")


def test_the_examples_run_as_they_are_printed(cli):
    Path("strategies.toml").write_text(cli("bots", "--examples").out)
    assert cli("tournament", "run", "--config", "strategies.toml", "--games", 2, "--jobs", 1).status == 0
    assert {row["bot"] for row in standings()["standings"]} == {*EXAMPLES, "tuned"}
