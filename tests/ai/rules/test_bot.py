"""The rule bot's moves, against the manual's account of them."""

from contextlib import suppress
from copy import deepcopy
from hashlib import sha256
from itertools import takewhile

import pytest
import tomli

from ai.factory import heuristic, make_bot, rule_bot
from ai.rules.bot import trace
from ai.rules.facts import FACTS, range_of
from ai.specs import built_in
from dragonwood_tui.api import Capture, Give, Reload, new_game
from dragonwood_tui.engine.board import WOUND
from dragonwood_tui.engine.cards import BOLT, BUNNY, POTION
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.scoring import ends_game, wins_with
from tests.ai.players.test_frozen import VARIANTS
from tests.ai.rules.helpers import HUNTER, broken, lead, missed, positions, ruled, shape, sizes_of_groups_with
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
        "lasting": target.short in LASTING,
        "missed": missed(view) is target,
        "uses": len(attempt.using),
        **{f"uses_{name}": name in attempt.using for name in ("bolt", "bunny", "potion")},
        **{f"{name}_bonus": bonus for name, bonus in view.players[view.seat].bonuses.items()},
        **dict(zip(("longest_run", "largest_set", "largest_colour"), shape(view.hand), strict=True)),
        **dict(
            zip(
                ("run_left", "set_left", "colour_left"),
                shape(set(view.hand) - set(attempt.cards)),
                strict=True,
            )
        ),
        "deck": view.deck_size,
        "deck_pass": view.deck_pass,
        "dragon_showing": any(card.dragon for card in view.landscape),
        "rival_hand": max(each.hand_size for seat, each in enumerate(view.players) if seat != view.seat),
    }


def facts_of_card(view, card):
    sizes = sizes_of_groups_with(card, view.hand)
    return {
        "number": card.number,
        **dict(zip(("run", "same_number", "same_colour"), sizes, strict=True)),
        **dict(zip(("run_left", "set_left", "colour_left"), shape(set(view.hand) - {card}), strict=True)),
        "wounded": view.decision == "wound",
        "passing": view.decision == "pass",
    }


def test_each_fact_has_the_value_that_the_manual_gives_it():
    numbers = FACTS.keys() - {"attack", "target"}
    bot, seen = (
        rule_bot(ruled(*({"keep" if FACTS[name].about == "card" else "never": name} for name in numbers)), 2),
        set(),
    )
    for view in positions(12):
        if view.decision == "turn":
            cases = [
                (each, facts_of(view, each)) for each in (attempts(view)[::7] if view.turn % 3 == 0 else [])
            ]
        else:
            cases = [(Give(card), facts_of_card(view, card)) for card in view.hand]
        for action, expected in cases:
            bot.matching(view, action)
            assert {name: getattr(bot.facts, name).number for name in expected} == expected
            for name, value in expected.items():
                low, high = range_of(name, on_a_turn=view.decision == "turn")
                assert low <= value <= high
            seen |= {name for name, value in expected.items() if value}
    assert numbers - seen <= {"threat", "turns_left", "uses_bolt", "uses_bunny", "uses_potion"}


def test_turns_left_is_about_right():
    bot, errors, views = rule_bot(ruled({"reload": "turns_left"}), 2), [], turns(12)
    for index, view in enumerate(views):
        rest = takewhile(lambda later: later.turn, views[index + 1 :])
        real = sum(later.seat == view.seat for later in rest)
        bot.matching(view, Reload())
        errors.append(abs(bot.facts.turns_left.number - real))
        assert not (view.last_round and errors[-1])
    assert sum(errors) / len(errors) < 7


def rank_by_the_manual(view, attempt):
    """The tie-breaks of `blank`, for an attempt."""
    cards = attempt.cards
    return view.chance(attempt), attempt.target.points, -len(attempt.using), -len(cards), parting(view, cards)


def parting(view, cards):
    left = shape(set(view.hand) - set(cards))
    attached = sum(sum(sizes_of_groups_with(card, view.hand)) for card in cards)
    return sum(left), left[2], -attached, -sum(card.number for card in cards)


@pytest.mark.parametrize(
    "formula",
    [
        "chance * (points + 2 - cards) - 1.5 - uses / 2",
        "-(1 - chance) * max(1, hand - 6) + points / cards - 1",
        "colour_left - largest_colour + min(chance, 0.7) * dice * dice / 3",
    ],
)
def test_blank_plays_exactly_as_the_manual_says(formula):
    bot = rule_bot(
        ruled(
            {"never": "uses > 0 and points < 3"},
            {"take": "lasting and chance > 0.6", "order": ["-cards", "run_left"]},
            {"take": "chance > 0.9"},
            {"prefer": "creature", "by": formula},
            {"prefer": "cards == 2", "by": -0.5},
            extends="blank",
        ),
        2,
    )

    def rank(view, attempt):
        facts = facts_of(view, attempt)
        if facts["uses"] and facts["points"] < 3:
            return (-1,)
        score = 0.0
        with suppress(ZeroDivisionError):
            score = facts["creature"] * eval(formula, facts)
        rest = score - 0.5 * (facts["cards"] == 2), *rank_by_the_manual(view, attempt)
        if facts["lasting"] and facts["chance"] > 0.6:
            return 3, -facts["cards"], facts["run_left"], *rest
        return (2, *rest) if facts["chance"] > 0.9 else (1, *rest) if rest[0] > 0 else (-1,)

    tiers = set()
    for view in [*turns(12, 13), *map(with_every_one_use, turns(12, 201))]:
        best, played = max([(0,), *(rank(view, each) for each in attempts(view))]), bot.choose(view)
        assert ((0,) if played == Reload() else rank(view, played)) == best
        tiers.add(best[0])
    assert tiers == {0, 1, 2, 3}


@pytest.mark.parametrize("base", ["blank", "tuned"])
def test_keep_and_discard_narrow_the_cards_and_the_base_settles_the_rest(base):
    rules = [
        {"discard": "number > 9", "order": ["-same_colour"]},
        {"keep": "same_number > 1"},
        {"discard": "passing or run == 1"},
    ]
    bot, deciders = rule_bot(ruled(*rules, extends=base), 2), set()
    for view in (each for each in positions(12) if each.decision != "turn"):
        facts = {card: facts_of_card(view, card) for card in view.hand}
        free = [card for card in view.hand if facts[card]["same_number"] == 1] or view.hand
        high = [card for card in free if card.number > 9]
        high = [
            card for card in high if facts[card]["same_colour"] == min(facts[c]["same_colour"] for c in high)
        ]
        loose = [card for card in free if view.decision == "pass" or facts[card]["run"] == 1]
        scores = {each.action.card: each.score for each in heuristic(built_in()["tuned"], 2).rank(view)}
        if base == "blank":
            scores = {card: parting(view, [card]) for card in view.hand}
        traced, among = trace(bot, view), high or loose or free
        assert traced.action.card in among and scores[traced.action.card] == max(map(scores.get, among))
        deciders.add(traced.decided_by)
    assert deciders == {1, 3, None}


def test_the_first_keep_wins_when_two_would_keep_every_card():
    game = rig("R1 O2 G11 B12", "", landscape="Ogre")
    game.board.decision = WOUND
    spec = ruled(
        {"keep": "number < 6"}, {"keep": "number > 6"}, {"discard": "true", "order": "-number"}, slips=1
    )
    assert str(move(spec, game.view(0))) == "Give G11"


@pytest.mark.parametrize(
    ("condition", "matches"),
    [
        ("chance < 0.2", lambda view, each: view.chance(each) < 0.2),
        ("attack == 'spell'", lambda view, each: each.attack == "spell"),
        ("target in ('Crazy Bats', 'orange')", lambda view, each: each.target.short in ("Bats", "Orange")),
        ("cards == 0", lambda view, each: not each.cards),
        (
            "dice == 6 and cards < 6",
            lambda view, each: (
                len(each.cards) + len({"bunny", "potion"} & set(each.using)) == 6 > len(each.cards)
            ),
        ),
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


# Taken from release 1.2.0. Never regenerate them.
@pytest.mark.parametrize(
    ("digest", "table"),
    [
        ("705a61a429cfc5ba", tomli.loads(HUNTER)["bots"]["hunter"]),
        (
            "28f7de6a9e53d6f1",
            {
                "params": {"less": -0.4},
                "slips": 0.1,
                "blunder": 0.05,
                "rules": [
                    {"take": "breaks == 2 and dragon or attack == 'spell'"},
                    {"reload": "hand < 4"},
                    {"take": "chance > 0.8 and breaks < 3 and enhancement"},
                    {"never": "points == 1 or 2 == cards and points / (cards - 1) < 2"},
                    {"prefer": "attack == 'strike' and threat < 0.5", "by": 0.7},
                    {"prefer": "breaks > 2 and creature", "by": "less"},
                    {"prefer": "enhancement", "by": 1.5},
                ],
            },
        ),
    ],
)
def test_stored_rules_make_the_moves_that_they_always_have(digest, table):
    moves = sha256()
    for seed in range(24):
        seats = 2 + seed % 3
        bot, game = make_bot(ruled(**table), seats), new_game(seats, seed=seed, variants=VARIANTS[seed % 4])
        while not game.over:
            action = bot.choose(game.seats[game.actor])
            moves.update(f"{write_move(game.board, action)}\n".encode())
            game.play(action)
    assert moves.hexdigest()[:16] == digest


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
