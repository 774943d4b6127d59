"""The rule bot's moves, against the manual's account of them."""

from copy import deepcopy

import pytest

from ai.factory import heuristic, make_bot, rule_bot
from ai.rules.bot import trace
from ai.rules.facts import FACTS
from ai.specs import built_in
from dragonwood_tui.api import Capture, Reload
from dragonwood_tui.engine.cards import BOLT, BUNNY, POTION
from dragonwood_tui.engine.scoring import ends_game, wins_with
from tests.ai.rules.helpers import broken, lead, positions, ruled
from tests.rigging import rig

LASTING = {"Sword", "Spinach", "Disguise", "Cloak", "Unicorn", "Mushroom"}


def turns(games, step=1):
    return [view for view in positions(games) if view.decision == "turn"][::step]


def attempts(view):
    return [each for each in view.captures() if view.chance(each) > 0]


def with_every_one_use(view):
    view = deepcopy(view)
    view.players[view.seat].boosts = BUNNY | BOLT | POTION
    return view


def move(spec, view):
    return make_bot(spec, len(view.players)).choose(view)


def facts_of(view, attempt):
    """Most facts, from the public API."""
    target, ends = attempt.target, ends_game(view.board, attempt.target)
    creatures = [player.creatures for player in view.players]
    extra_dice = len({"bunny", "potion"} & set(attempt.using))
    return {
        "chance": view.chance(attempt),
        "cards": len(attempt.cards),
        "dice": 2 if attempt.attack == "spell" else len(attempt.cards) + extra_dice,
        "points": target.points,
        "creature": target.kind == "creature",
        "enhancement": target.kind == "enhancement",
        "dragon": target.dragon,
        "wins_game": ends and wins_with(view.board, view.seat, target),
        "loses_game": ends and not wins_with(view.board, view.seat, target),
        "breaks": broken(view, attempt),
        "hand": len(view.hand),
        "lead": lead(view),
        "creature_lead": creatures.pop(view.seat) - max(creatures),
        "owned": sum(card.short in LASTING for card in view.captured(view.seat)),
        "turn": view.turn,
        "forest": view.forest_size,
        "dragons_left": 2
        - sum(card.dragon for seat in range(len(view.players)) for card in view.captured(seat)),
        "last_round": view.last_round,
        "players": len(view.players),
    }


def test_each_fact_has_the_value_that_the_manual_gives_it():
    bot = rule_bot(ruled({"never": "breaks > 9"}), 2)
    for view in turns(12, 3):
        for attempt in attempts(view)[::7]:
            bot.matching(view, attempt)
            expected = facts_of(view, attempt)
            assert {name: getattr(bot.facts, name).number for name in expected} == expected
    assert FACTS.keys() - expected.keys() == {"attack", "target", "threat"}  # tested by use


@pytest.mark.parametrize(
    ("condition", "matches"),
    [
        ("chance < 0.2", lambda view, each: view.chance(each) < 0.2),
        ("attack == 'spell'", lambda view, each: each.attack == "spell"),
        ("target in ('Crazy Bats', 'orange')", lambda view, each: each.target.short in ("Bats", "Orange")),
        ("cards == 0", lambda view, each: not each.cards),
        ("dice == 6 and cards < 6", lambda view, each: facts_of(view, each)["dice"] == 6 > len(each.cards)),
        ("cards == 2 and breaks == 3", lambda view, each: len(each.cards) == 2 and broken(view, each) == 3),
    ],
)
def test_take_sees_every_attempt_that_can_hit_and_never_drops_them(condition, matches):
    take, never = (rule_bot(ruled({kind: condition}), 2) for kind in ("take", "never"))
    found = 0
    for view in [*turns(12, 5), *map(with_every_one_use, turns(12, 61))]:
        matching = [each for each in attempts(view) if matches(view, each)]
        taken = trace(take, view)
        assert (taken.action in matching) == bool(matching) == (taken.decided_by == 1)
        assert never.choose(view) not in matching
        found += bool(matching)
    assert found


def test_it_plays_the_best_score_among_what_remains_or_matches():
    """The weights' own ranking is the reference, so positions with one-use enhancements are left out."""
    spec = ruled(
        {"take": "attack == 'scream' and chance > 0.8"},
        {"reload": "hand < 4"},
        {"take": "enhancement and chance > 0.5"},
        {"never": "points == 1"},
        {"prefer": "attack == 'strike'", "by": 0.7},
        {"prefer": "cards > 2", "by": "less"},
        params={"less": -0.4},
    )
    bot, scorer, deciders = rule_bot(spec, 2), heuristic(spec, 2), set()
    for view in turns(24):
        if view.players[view.seat].boosts:
            continue
        scores = {}
        for option in scorer.rank(view):
            each = option.action
            if each == Reload():
                scores[each] = option.score
            elif each.target.points != 1:
                scores[each] = option.score + 0.7 * (each.attack == "strike") - 0.4 * (len(each.cards) > 2)
        captures = [each for each in scores if each != Reload()]
        if any(each.attack == "spell" for each in captures):  # the weights try only one way to cast it
            continue
        tiers = {
            1: [each for each in captures if each.attack == "scream" and view.chance(each) > 0.8],
            2: [Reload()] if len(view.hand) < 4 else [],
            3: [each for each in captures if not each.target.creature and view.chance(each) > 0.5],
            None: list(scores),
        }
        decider, moves = next((number, moves) for number, moves in tiers.items() if moves)
        traced = trace(bot, view)
        assert traced.decided_by == decider and traced.action in moves
        assert scores[traced.action] == pytest.approx(max(scores[each] for each in moves))
        deciders.add(decider)
    assert deciders == {1, 2, 3, None}


@pytest.mark.parametrize("mistakes", [{}, {"slips": 0.5, "blunder": 0.3}])
def test_rules_that_match_nothing_change_no_move(mistakes):
    idle = [
        {"never": "breaks > 9"},
        {"prefer": "false", "by": 5},
        {"take": "cards > 6"},
        {"reload": "hand > 9"},
    ]
    bot, plain = rule_bot(ruled(*idle, **mistakes), 2), make_bot(ruled(**mistakes), 2)
    for view in positions(12):
        assert trace(bot, view) == (plain.choose(view), None, ())


@pytest.mark.parametrize("mistakes", [{"slips": 1}, {"blunder": 1}])
def test_slips_and_blunders_obey_never(mistakes):
    rule = {"never": "attack != 'stomp'"}
    clumsy, careful = make_bot(ruled(rule, **mistakes), 2), make_bot(ruled(rule), 2)
    moves = {view: clumsy.choose(view) for view in turns(12)}
    assert {each.attack for each in moves.values() if isinstance(each, Capture)} == {"stomp"}
    assert sum(each != careful.choose(view) for view, each in moves.items()) > len(moves) / 10


def test_the_potion_can_join_two_runs():
    view = rig("R1 O2 G4 B5", "", landscape="Ogre", owns=["Potion"]).view(0)
    assert str(move(ruled({"take": "dice == 5"}), view)) == "Strike Angry Ogre with R1 O2 G4 B5 +Potion"


def test_a_trace_names_the_rules_that_changed_the_move():
    game = rig("R5 O5 G5 B5", "", landscape="Ogre Troll")
    game.board.turns_left = 1
    view = game.view(0)
    assert move(built_in()["tuned"], view).target.short == "Ogre"

    def mattered(*rules):
        return trace(rule_bot(ruled(*rules), 2), view).mattered

    ogre, troll = {"never": "target == 'ogre'"}, {"never": "target == 'troll'"}
    assert mattered(troll) == mattered({"prefer": "target == 'ogre'", "by": 9}) == ()
    assert mattered({"never": "dragon"}, ogre) == (2,)
    assert mattered(ogre, {"never": "points == 5"}) == (1, 2)  # either would do alone
    assert mattered(*[{"prefer": "target == 'troll'", "by": 50}] * 2) == (1, 2)
    assert mattered({"take": "true"}, ogre, {"reload": "true"}) == (1, 2)
