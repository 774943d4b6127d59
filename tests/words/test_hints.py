"""Every wording of the coach's reasons, over thousands of positions, is checked against the table."""

import random
import re
import textwrap
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

from ai.coach import facts
from ai.coach.advice import advise
from ai.coach.aiming import best_odds
from ai.coach.comparing import compare
from ai.coach.facts import Group, Plan, Topic
from ai.factory import make_bot
from ai.network.rating import rate, sensible
from ai.specs import built_in
from dragonwood_tui.api import Capture, Give, IllegalAction, Reload, capture, card, new_game
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import ATTACKS, CARDS, cards_in, mask_of
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.support.text import percent
from dragonwood_tui.words import reasons
from dragonwood_tui.words.cards import the
from dragonwood_tui.words.hints import describe_hint
from tests.rigging import rig

CARD = r"\b[ROGBP]\d+\b"
CHANCE = r"[<>]?\d+%"
ORDER = r"(Wait|Keep|Take|Try|Reload|Draw|Save|Use|Catch|End|Play|Spend|Discard|Pass|Strike|Stomp|Scream)\b"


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
    return [(view, advise(view)) for view in positions(30 if COMPILED else 2)]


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


def chances_of(view, target, cards, using):
    """By the engine, the chances of every attack that these cards make."""
    holding = view.on(view.board)
    holding.held, found = mask_of(cards), set()
    for kind in ATTACKS:
        with suppress(IllegalAction):
            found.add(percent(holding.chance(capture(target, kind, cards, using))))
    return found


def check_chances(view, text):
    """Each chance is the best one on a card that its sentence names, or that of the cards that it names."""
    for sentence in re.split(r"(?<=\.) ", text):
        assert {card(name) for name in re.findall(CARD, sentence)} <= set(view.hand), sentence
        if not re.search(CHANCE, sentence):
            continue
        targets = [each for each in view.landscape if the(each).lower() in sentence.lower()]
        hope = re.search(rf"with any ([\w ]+) added, ((?:{CARD} )+)would have ({CHANCE})", sentence)
        if hope:
            group = [card(name) for name in hope[2].split()]
            outs = [each for each in CARDS if {each.colour, str(each.number)} & set(hope[1].split())]
            for out in {*outs} - {*group}:
                assert any(hope[3] in chances_of(view, each, [*group, out], []) for each in targets), sentence
            sentence = sentence.replace(hope[0], "")
        cards = [card(name) for name in re.findall(CARD, sentence)]
        owned = view.board.rules.deck.boosts(view.players[view.seat].boosts)
        using = [each.short for each in owned if each.short in sentence]
        if cards or using:
            true = {chance for each in targets for chance in chances_of(view, each, cards, using)}
        else:
            true = {percent(best_odds(view, view.held, each)[1]) for each in targets}
        assert set(re.findall(CHANCE, sentence)) <= true, sentence


def test_every_chance_is_on_the_screen_or_comes_with_its_cards():
    for view, hint in advised():
        check_chances(view, describe_hint(view, hint).text)
    for view, comparison in compared():
        for wording in reasons.wordings(view, comparison):
            check_chances(view, wording.text)
    assert len(advised()) > 2000 or not COMPILED


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("97%", "50%"), ("Spiders", "Boar"), ("O4 G5", "O4 G6"), ("3 or 6", "3 or 7"), ("have 50%", "have 72%")],
)
def test_a_false_chance_is_caught(right, wrong):
    view = rig("O4 G5", "R1", landscape="Boar Spiders").view(0)
    text = "You have 97% on the Spiders. The Boar can wait: with any 3 or 6 added, O4 G5 would have 50%."
    check_chances(view, text)
    with pytest.raises(AssertionError):
        check_chances(view, text.replace(right, wrong))


# Comparisons


def after_taking(view, move):
    game = sample(view, Rng(1))
    game.settle(move, hit=True)
    return game


def wins_by(view, move):
    game = after_taking(view, move)
    return view.seat in game.winners() if game.over else None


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
    Topic.ONLY_WAY: lambda v, good, bad: (
        has_no_more_turns(v)
        and [v.seat in after_taking(v, move).view(0).winners() for move in (good, bad)] == [True, False]
    ),
    Topic.EARLY_ENHANCEMENT: lambda v, good, bad: not good.target.creature and not good.target.one_use,
    Topic.ENHANCEMENT: lambda v, good, bad: not good.target.creature,
    Topic.RACE: lambda v, good, bad: (
        good.target.creature and not (isinstance(bad, Capture) and bad.target.creature)
    ),
    Topic.THREAT: lambda v, good, bad: bad == Reload() and max(each.hand_size for each in rivals(v)) >= 5,
    Topic.FULL_HAND: lambda v, good, bad: bad == Reload() and len(v.hand) == 9,
    Topic.LITTLE_TIME: lambda v, good, bad: bad == Reload() and (v.last_round or v.deck_size <= 10),
    Topic.BARGAIN: lambda v, good, bad: bad == Reload() and good.target.points >= len(good.cards),
    Topic.BOTH: still_has,
    Topic.GOOD_ODDS: lambda v, good, bad: bad == Reload() and v.chance(good) > 0.7,
    Topic.STALL: lambda v, good, bad: bad == Reload() and v.seat not in v.winners(),
    Topic.HURRY: lambda v, good, bad: good == Reload() and v.winners() == [v.seat],
    Topic.SMALL_PRIZE: lambda v, good, bad: good == Reload() and len(bad.cards) > max(1, bad.target.points),
    Topic.RISK: lambda v, good, bad: good == Reload() and v.chance(bad) < 0.75,
    Topic.CAN_WAIT: lambda v, good, bad: good == Reload() and max(each.hand_size for each in rivals(v)) < 5,
    Topic.FEW_LEFT: lambda v, good, bad: good == Reload() and len(v.hand) - len(bad.cards) <= 3,
    Topic.ROOM: lambda v, good, bad: good == Reload() and len(v.hand) < 9,
    Topic.USES_BOOST: lambda v, good, bad: set(bad.using) - set(getattr(good, "using", [])),
    Topic.LATE_ENHANCEMENT: lambda v, good, bad: not bad.target.creature,
    Topic.MORE_POINTS: lambda v, good, bad: (
        good.target.points > bad.target.points and expected_points(v, good) > expected_points(v, bad)
    ),
    Topic.LIKELIER: lambda v, good, bad: (
        v.chance(good) > v.chance(bad) and expected_points(v, good) >= expected_points(v, bad)
    ),
    Topic.FEWER_CARDS: lambda v, good, bad: (
        len(good.cards) < len(bad.cards) and good.target.points >= bad.target.points
    ),
}


def test_no_reason_favours_the_move_that_it_rejects():
    met = Counter()
    for view, comparison in compared():
        good, bad = comparison.better, comparison.worse
        if isinstance(good, Capture) and facts.loses_by_taking(view, good.target):
            assert set(comparison.reasons) <= {Topic.ALL_BUT_LOST}
        for reason in comparison.reasons:
            met[reason if isinstance(reason, Topic) else type(reason)] += 1
            if isinstance(reason, Topic):
                assert FAVOURS[reason](view, good, bad), (reason, good, bad)
                continue
            group = cards_in(reason.cards)
            assert len(group) > 1 and not spent(good) & set(group)
            assert spent(bad) & set(group) or bad == Reload()
            assert chances_of(view, view.landscape[0], group, [])
            if isinstance(reason, Plan):
                assert chances_of(view, reason.target, group, []) != {"0%"}
    assert set(met) == {*Topic, Group, Plan} or not COMPILED


def test_the_points_and_cards_that_a_reason_counts_are_those_of_its_moves():
    for view, comparison in compared():
        moves = [move for move in (comparison.better, comparison.worse) if isinstance(move, Capture)]
        for name, text in reasons.wordings(view, comparison):
            points = {3} if name.startswith("RACE") else {move.target.points for move in moves}
            assert {int(n) for n in re.findall(r"(?<!\+)\b(\d+) points?", text)} <= points, text
            if name.startswith(("SMALL_PRIZE", "BARGAIN", "LATE")):
                assert {int(n) for n in re.findall(r"(\d+) cards?", text)} <= {len(moves[-1].cards)}, text
            if name.startswith("FEWER_CARDS"):
                assert f" {len(moves[1].cards) - len(moves[0].cards)} more card" in text


def test_advice_to_keep_a_group_for_a_card_weakens_without_that_card():
    def lead(view, comparison):
        rated = {each.action: each for each in rate(view, [comparison.better, comparison.worse])}
        good, bad = rated[comparison.better], rated[comparison.worse]
        chance = (good.chance + bad.chance) / 2
        return (good.worth - bad.worth) / (0.03 + 3.88 * chance * (1 - chance))

    checked = 0
    for view, comparison in compared():
        aimed_at = getattr(comparison.worse, "target", None)
        for plan in comparison.reasons:
            if isinstance(plan, Plan) and not (aimed_at and aimed_at.name == plan.target.name):
                without = view.on(view.board.copy())
                without.board.landscape = [each for each in view.landscape if each.name != plan.target.name]
                without.board.forest_discards |= sum(
                    e.bit for e in view.landscape if e.name == plan.target.name
                )
                assert lead(without, comparison) < lead(view, comparison)
                checked += 1
    assert checked > 50 or not COMPILED


def test_a_group_that_a_hint_says_is_kept_needs_neither_discard_that_it_allows():
    checked = 0
    for view, hint in advised():
        for other in view.actions()[:2] if isinstance(hint.move, Give) else []:
            text = describe_hint(view, advise(view, other)).text
            if kept := re.search(r"Your \w+ (.*) stays whole\. It is close", text):
                assert not {str(hint.move.card), str(other.card)} & set(kept[1].split()), text
                checked += 1
    assert checked


# Wording


def test_a_hint_is_short_and_gives_one_order():
    texts = [describe_hint(view, hint).text for view, hint in advised()]
    for text in texts:
        assert len(textwrap.wrap(f"Hint: {written(text)}", 78)) <= 3, text
        assert len(textwrap.wrap(f"Hint: {written(text)}", 43)) <= 5, text
        assert not re.search(rf"\. {ORDER}", text)
    assert sum(len(text) <= 150 for text in texts) > 0.9 * len(texts)
    for view, comparison in compared():
        said = reasons.wordings(view, comparison)
        assert len(said) >= len(comparison.reasons)
        assert not any(re.search(rf"(^|\. ){ORDER}", each.text) for each in said)


def test_the_same_sentence_does_not_come_twice_running_and_every_principle_is_named():
    heard, last, everything = {}, {}, ""
    for view, hint in advised():
        said = describe_hint(view, hint, heard.setdefault(view.seed, [])[-6:])
        heard[view.seed].append(said.name)
        reason = said.text.split(". ", 1)[1]
        assert reason != last.get(view.seed)
        last[view.seed] = reason
        everything += reason
    for principle in (
        reasons.CARDS_FIRST,
        reasons.EARLY_ENHANCEMENTS,
        reasons.CREATURE_RACE,
        reasons.END_WHEN_AHEAD,
    ):
        assert principle in everything or not COMPILED


def test_with_no_reason_a_hint_says_that_it_is_close_or_that_there_is_none():
    unexplained = [
        (view, hint) for view, hint in advised() if hint.comparison and not hint.comparison.reasons
    ]
    for view, hint in unexplained:
        words = "no move can change" if hint.settled else "close" if hint.close else "no one simple reason"
        assert words in describe_hint(view, hint).text
    assert unexplained and sum(not hint.close for _, hint in unexplained) < 0.03 * len(advised())
