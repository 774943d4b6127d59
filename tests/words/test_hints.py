"""What the coach says, over many positions, is checked against the table."""

import random
import re
import textwrap
from collections import Counter
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import pytest

from ai.coach import aiming, facts
from ai.coach.advice import advise, tempting_move
from ai.coach.comparing import compare
from ai.coach.facts import Comparison, Group, Hint, Hope, Loss, Topic
from ai.factory import make_bot
from ai.network.rating import rate, sensible
from ai.specs import built_in
from dragonwood_tui.api import Capture, Give, Reload, new_game
from dragonwood_tui.engine.board import THUNDER, VARIANTS
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import cards_in
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.attacks import without_percentages
from dragonwood_tui.words.cards import the
from dragonwood_tui.words.hints import (
    describe_hint,
    describe_near_miss,
    describe_objection,
    recommend,
    why_better,
)
from tests.rigging import attack, cards, rig


def positions(games):
    for seed in range(games):
        seats = 2 + seed % 3
        game = new_game(seats, seed=seed, variants=list(VARIANTS)[seed % 4 :])
        bots = [make_bot(built_in()[name], seats) for name in ("collector", "normal", "reckless", "hard")]
        while not game.over:
            view = game.view(game.actor)
            yield view.on(view.board.copy())
            game.play(bots[game.actor].choose(view))


@cache
def advised():
    """Positions with their hints."""
    return [(view, advise(view)) for view in positions(12 if COMPILED else 2)]


@cache
def compared():
    """Each hint's comparison, and for some positions one with any other move that a person might select."""
    chance, found = random.Random(1), []
    for view, hint in advised():
        found += [(view, hint.comparison)] if hint.comparison else []
        if chance.random() < 0.5:
            other = chance.choice(sensible(view) if chance.random() < 0.95 else view.actions())
            found.append((view, compare(view, hint.move, other)))
    return found


# Chances


def test_each_chance_stands_after_its_card_and_is_that_of_a_move_in_question():
    checked = 0
    for view, comparison in compared():
        moves = [move for move in (comparison.better, comparison.worse) if isinstance(move, Capture)]
        true = {(the(move.target), percent(view.chance(move))) for move in moves}
        if isinstance(comparison.reason, Loss):
            kept, target = view.held & ~facts.cards_spent(comparison.better), comparison.reason.target
            true.add((the(target), percent(aiming.aimed_chance(view, kept, target))))
        text = f"{recommend(view, comparison.better)} {why_better(view, comparison)}"
        for name, chance in re.findall(
            r"(?<!with )(?<!plus )(?<!out )(?<!ing )[Tt]he ([A-Z]\w+(?: Dragon)?) \(([<>]?\d+%)", text
        ):
            assert (f"the {name}", chance) in true, text
            checked += 1
    assert checked > 100


# Comparisons


def after_taking(view, move):
    game = sample(view, Rng(1))
    game.settle(move, hit=True)
    return game


def wins_by(view, move):
    game = after_taking(view, move)
    return view.seat in game.winners() if game.over else None


def share_after(view, move):
    leaders = after_taking(view, move).view(0).winners()
    return (view.seat in leaders) / len(leaders)


def has_no_more_turns(view):
    game = sample(view, Rng(1))
    while game.turns == view.board.turn or not (game.over or game.board.current == view.seat):
        game.play(game.view(game.actor).actions()[0])
    return game.over


def spent(move):
    return {move.card} if isinstance(move, Give) else set(getattr(move, "cards", []))


def expected_points(view, move):
    return view.chance(move) * move.target.points


def rivals(view):
    return [player for seat, player in enumerate(view.players) if seat != view.seat]


def still_has(view, first, second):
    left = view.on(view.board)
    left.held &= ~first.mask
    return any(e.target is second.target and left.chance(e) >= view.chance(second) for e in left.captures())


# For each topic, what must be true of the view, the better move and the worse one.
FAVOURS = {
    Topic.WINS: lambda v, good, bad: wins_by(v, good),
    Topic.LOSES: lambda v, good, bad: wins_by(v, bad) is False,
    Topic.ALL_BUT_LOST: lambda v, good, bad: wins_by(v, good) is False and rate(v, [good])[0].chance < 0.1,
    Topic.HOPELESS: lambda v, good, bad: v.chance(bad) == 0,
    Topic.LAST_TURN: lambda v, good, bad: bad == Reload() and has_no_more_turns(v),
    Topic.ONLY_WAY: lambda v, good, bad: has_no_more_turns(v) and share_after(v, good) > share_after(v, bad),
    Topic.ENHANCEMENT: lambda v, good, bad: not good.target.creature,
    Topic.RACE: lambda v, good, bad: (
        good.target.creature and not (isinstance(bad, Capture) and bad.target.creature)
    ),
    Topic.THREAT: lambda v, good, bad: bad == Reload() and max(each.hand_size for each in rivals(v)) >= 5,
    Topic.FULL_HAND: lambda v, good, bad: bad == Reload() and len(v.hand) == 9,
    Topic.LITTLE_TIME: lambda v, good, bad: bad == Reload() and (v.deck_size <= 10 or v.forest_size <= 5),
    Topic.BARGAIN: lambda v, good, bad: bad == Reload() and good.target.points >= len(good.cards),
    Topic.BOTH: still_has,
    Topic.STALL: lambda v, good, bad: bad == Reload() and v.seat not in v.winners(),
    Topic.HURRY: lambda v, good, bad: good == Reload() and v.winners() == [v.seat],
    Topic.SMALL_PRIZE: lambda v, good, bad: good == Reload() and len(bad.cards) > max(1, bad.target.points),
    Topic.RISK: lambda v, good, bad: good == Reload() and v.chance(bad) < (1 if bad.using else 0.75),
    Topic.SMALL_HAND: lambda v, good, bad: good == Reload() and len(v.hand) < 9,
    Topic.USES_BOOST: lambda v, good, bad: (
        set(bad.using) - set(getattr(good, "using", []))
        and not (bad.target.dragon and facts.differ(good, bad))
    ),
    Topic.LATE_ENHANCEMENT: lambda v, good, bad: not bad.target.creature,
    Topic.MORE_POINTS: lambda v, good, bad: (
        good.target.points > bad.target.points and expected_points(v, good) > 0.8 * expected_points(v, bad)
    ),
    Topic.LIKELIER: lambda v, good, bad: v.chance(good) > v.chance(bad),
    Topic.FEWER_CARDS: lambda v, good, bad: len(good.cards) < len(bad.cards),
}


def test_no_reason_favours_the_move_that_it_rejects():
    met = Counter()
    for view, comparison in compared():
        good, bad, reason = comparison.better, comparison.worse, comparison.reason
        met[reason if isinstance(reason, Topic) else type(reason)] += 1
        if isinstance(good, Capture) and facts.loses_by_taking(view, good.target):
            assert reason in (Topic.ALL_BUT_LOST, None)
        if isinstance(reason, Topic):
            assert FAVOURS[reason](view, good, bad), (reason, good, bad)
        elif isinstance(reason, Group):
            group = set(cards_in(reason.cards))
            assert len(group) > 1 and not spent(good) & group and (spent(bad) & group or bad == Reload())
        elif isinstance(reason, Hope):
            assert good == Reload() and not has_no_more_turns(view)
            assert reason.chance > aiming.aimed_chance(view, view.held, reason.target)
        elif isinstance(reason, Loss):
            left = view.held & ~facts.cards_spent(bad)
            assert aiming.aimed_chance(view, left, reason.target) < reason.before
    rare = {Topic.ONLY_WAY, Topic.ALL_BUT_LOST, Topic.HURRY, Topic.STALL}
    assert set(met) >= {*Topic, Group, Hope, Loss} - rare or not COMPILED


def test_advice_to_keep_cards_for_a_target_weakens_without_that_target():
    def lead(view, comparison):
        rated = {each.action: each for each in rate(view, [comparison.better, comparison.worse])}
        good, bad = rated[comparison.better], rated[comparison.worse]
        chance = (good.chance + bad.chance) / 2
        return (good.worth - bad.worth) / (0.03 + 3.88 * chance * (1 - chance))

    losses = [(view, each) for view, each in compared() if isinstance(each.reason, Loss)]
    for view, comparison in losses:
        gone = [each for each in view.landscape if each.name == comparison.reason.target.name]
        without = view.on(view.board.copy())
        without.board.landscape = [each for each in view.landscape if each not in gone]
        without.board.forest_discards |= sum(each.bit for each in gone)
        assert lead(without, comparison) < lead(view, comparison)
    assert len(losses) > 5 or not COMPILED


def test_a_group_that_a_discard_is_said_to_keep_does_not_hold_that_card():
    kept = [hint for _, hint in advised() if hint.kept]
    assert kept and not any(hint.kept.cards & hint.move.card.bit for hint in kept)


@pytest.mark.parametrize(("target", "saved"), [("Wolves", True), ("Orange", False), ("Blue", False)])
def test_a_one_use_enhancement_is_saved_only_for_a_bigger_prize(target, saved):
    game = rig(
        "R5 G5 B9 P11 O2", "R1", landscape=target, forest="Ants Wasps Bats Bear Boar " * 2, owns=["Bolt"]
    )
    found = compare(game.view(0), Reload(), attack(game, target, "stomp", "R5 G5", "Bolt"))
    assert (found.reason is Topic.USES_BOOST) == saved


# What tempts

EARLY = "Ants Wasps Goblin Bear Wolves " * 2


@pytest.mark.parametrize(
    ("hand", "landscape", "tempting"),
    [
        ("R2 R5 R8 R11", "Bats Unicorn Ogre", "Unicorn"),  # 97% for a point, or 90% for a lasting help
        ("R2 R5 R8 R11", "Bats Boar Spiders", "Boar"),
        ("R2 R5", "Bats Sword Ogre", "Bats"),
        ("R2 R5", "Boar Sword Ogre", None),  # nobody needs talking out of 14%
    ],
)
def test_a_hint_argues_against_what_a_sensible_person_would_do(hand, landscape, tempting):
    game = rig(hand, "R1", landscape=landscape, forest=EARLY)
    move = tempting_move(game.view(0), Reload())
    assert (move and move.target.short) == tempting


def test_no_hint_argues_against_a_long_shot_or_a_chance_that_no_key_selects():
    for view, hint in advised():
        if hint.comparison and isinstance(worse := hint.comparison.worse, Capture):
            offered = aiming.sensible_attacks(view, worse.target)
            assert view.chance(worse) == offered[0].chance or worse.boosts in [
                each.boosts for each in offered[1:]
            ]
            assert view.chance(worse) > 0.25 or worse.target.points >= 4


def hint_for(hand, landscape, move=None, **more):
    """The hint, in words, with the search's choice replaced by a Reload or by an attack."""
    game = rig(hand, "R1", landscape=landscape, forest=EARLY, **more)
    view = game.view(0)
    best = rate(view, [attack(game, *move) if move else Reload()])
    with patch("ai.coach.advice.search", lambda _, rated, playouts: best + rated):
        return written(describe_hint(view, advise(view)))


@pytest.mark.parametrize(
    ("hand", "landscape", "move", "named"),
    [
        ("R3 R4 G5 B9 O11", "Bolt Unicorn", None, ["Unicorn (50%)", "Bolt (72%)"]),
        ("R2 R5 R8 R11", "Bats Unicorn Ogre", None, ["Unicorn (90%)", "Bats (97%)"]),
        ("G3 R4 B5 R6 B7 O11", "Blue Bats Cloak", ("Bats", "scream", "O11"), ["Cloak (82%)", "Dragon (50%)"]),
    ],
)
def test_where_two_things_tempt_a_hint_speaks_of_both(hand, landscape, move, named):
    text = hint_for(hand, landscape, move)
    assert all(each in text for each in named), text


def test_a_point_that_splits_a_pair_is_weighed_against_a_reload_and_not_a_long_shot():
    text = hint_for("B2 P2 R4 G9", "Bats Unicorn", ("Bats", "scream", "B2"), owns=["Disguise"])
    assert text.endswith("The catch is worth splitting your two 2s. The Unicorn (36%) would be too risky.")
    assert "1 point for 1 card" in text


def test_a_last_turn_hint_says_that_a_likelier_enhancement_scores_nothing():
    game = rig("O12 B12 B3", "R1", landscape="Shadow Sword", owns=["", "Bear"])
    game.board.turns_left = 1
    text = describe_hint(game.view(0), advise(game.view(0)))
    assert text.startswith("Stomp the Shadow (3%)") and text.endswith("The Sword (36%) scores nothing.")


def test_on_the_last_turn_a_win_is_told_from_a_tie():
    game = rig("R4 G5 B6 B7", "R1", landscape="Blue Ogre", owns=["", "Glob"])
    game.board.turns_left = 1
    found = compare(game.view(0), *(attack(game, name, "strike", "R4 G5 B6 B7") for name in ("Blue", "Ogre")))
    assert why_better(game.view(0), found).endswith("on top, and the Ogre (22%) would only tie.")


# Wording


def test_it_never_follows_a_sentence_that_names_two_cards():
    texts = [why_better(view, each) for view, each in compared() if isinstance(each.reason, Hope)]
    named = [re.findall(r"[Tt]he [A-Z]\w+", text) for text in texts if "make it" in text]
    assert 0 < len(named) < len(texts) and all(len(cards) == 1 for cards in named)


def test_a_discard_says_what_it_breaks():
    game = rig("O3 O5 G9 R10 R11 O12", "R1")
    game.board.decision = THUNDER
    view, best = game.view(0), rate(game.view(0), [Give(*cards("R10"))])
    with patch("ai.coach.advice.search", lambda _, rated, playouts: best + rated):
        assert describe_hint(view, advise(view)).endswith("take a card from your 9, 10, 11 and 12.")


def test_fewer_cards_are_weighed_with_their_prizes():
    game = rig("R3 G4 B5 P6 R7 G7 B7", "R1", landscape="Blue Jaguar")
    moves = attack(game, "Jaguar", "stomp", "R7 G7 B7"), attack(game, "Blue", "strike", "R3 G4 B5 P6 R7")
    text = why_better(game.view(0), Comparison(*moves, Topic.FEWER_CARDS))
    assert "5 cards for 6 points" in text and "3 points for 3 cards" in text


@pytest.mark.parametrize(
    ("beside", "why"),
    [
        ("", "you are behind, so gamble and keep your three 5s for a second catch"),
        ("Ogre", "would spoil your try at the Ogre (50%)"),
    ],
)
def test_a_much_lower_chance_of_a_dragon_is_advised_only_for_the_sake_of_a_second_catch(beside, why):
    game = rig("R5 G5 P5 R6 R7 R11 R12", "R1", landscape=f"Orange {beside}", owns=["Unicorn", "Glob Troll"])
    moves = (attack(game, "Orange", "scream", played) for played in ("R6 R7 R11 R12", "R5 R6 R7 R11 R12"))
    text = why_better(game.view(0), compare(game.view(0), *moves))
    assert text == f"Playing your five reds (82%) is safer, but {why}."


def test_an_opinion_gives_its_reason_and_names_the_cards_of_a_chance_that_is_not_on_show():
    game = rig("R8 G8 B8", "R1", landscape="Bear Bats")
    own, selected = attack(game, "Bear", "stomp", "R8 G8"), attack(game, "Bats", "stomp", "R8 G8")
    view, found = game.view(0), Comparison(own, selected, Topic.MORE_POINTS)
    text = describe_near_miss(view, Hint(own, on_show=False), found)
    assert "the Bear (36% with your red and green 8s)" in text and text.endswith(why_better(view, found))


@pytest.mark.parametrize(
    ("hand", "kind", "played", "words"),
    [
        ("R5 G5 B5 P9", "stomp", "R5 G5 B5", "your three 5s"),
        ("R5 G5 B5 P9", "stomp", "R5 B5", "your red and blue 5s"),
        ("O2 O10 G5", "scream", "O2 O10", "your two oranges"),
        ("O2 O7 O10", "scream", "O2 O10", "your orange 2 and 10"),
        ("P4 R5 G6 G9", "strike", "P4 R5 G6", "your 4, 5 and 6"),
        ("R3 R4 P7", "strike", "R3 R4", "your 3 and 4"),
        ("R3 R4 P7", "scream", "R3 R4", "your two reds"),
        ("O10 R11 B11", "strike", "O10", "your orange 10"),
    ],
)
def test_cards_are_named_as_a_child_would_say_them(hand, kind, played, words):
    game = rig(hand, "R1")
    assert written(recommend(game.view(0), attack(game, "Bats", kind, played))).endswith(f" with {words}.")


def test_all_that_the_coach_says_fits_three_lines_with_or_without_percentages():
    hints = [f"Hint: {describe_hint(view, hint)}" for view, hint in advised()]
    hint_in = dict(advised())
    objections = [
        f"Hint: {describe_objection(view, hint, each, slight=True)} Press h again to switch."
        for view, each in compared()
        for hint in [replace(hint_in[view], on_show=False)]
    ]
    near_misses = [f"Hint: {describe_near_miss(view, hint_in[view], each)}" for view, each in compared()]
    for text in map(written, hints + objections + near_misses):
        assert max(len(textwrap.wrap(each, 76)) for each in (text, without_percentages(text))) <= 3, text
    assert sum(len(written(text)) <= 152 for text in hints) > 0.85 * len(hints)


def test_a_common_reason_is_worded_another_way_on_the_next_turn():
    game = rig("O4 G5", "R1", landscape="Spiders")
    small_prize = Comparison(Reload(), attack(game, "Spiders", "strike", "O4 G5"), Topic.SMALL_PRIZE)
    first = why_better(game.view(0), small_prize)
    game.board.turn += 2
    assert why_better(game.view(0), small_prize) != first


def test_with_no_reason_a_hint_weighs_what_the_two_moves_offer():
    unexplained = [(view, hint) for view, hint in advised() if hint.comparison and not hint.comparison.reason]
    for view, hint in unexplained:
        assert re.search(
            "no move can change" if hint.settled else "On balance|gamble", describe_hint(view, hint)
        )
    assert len(unexplained) < 0.05 * len(advised())
