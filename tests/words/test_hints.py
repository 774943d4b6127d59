"""Every card, target and figure that the coach names is read from its words and checked by the engine."""

import random
import re
import textwrap
from collections import Counter
from contextlib import suppress

import pytest

from ai.coach.advice import advise
from ai.factory import make_bot
from ai.network.rating import rate, sensible
from ai.specs import built_in
from dragonwood_tui.api import Capture, Give, IllegalAction, Reload, capture, card, new_game
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import CARDS, mask_of
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.cards import written
from dragonwood_tui.words.hints import describe_hint, objection
from tests.rigging import rig

pytestmark = pytest.mark.usefixtures("patient_coach")

PARTS = {
    "cards": r"[ROGBP]\d+(?: [ROGBP]\d+)*",
    "card": r"[ROGBP]\d+",
    "other": r"[ROGBP]\d+",
    "target": r"[A-Z][a-z]+(?: Dragon)?",
    "kind": "Strike|Stomp|Scream|Spell",
    "odds": r"[<>]?\d+%",
    "grown": r"[<>]?\d+%",
    "boosts": r"(?:Bunny|Bolt|Potion|, | and )+",
    "outs": r"[a-z]+|\d+(?: or \d+)*",
    "n": r"\d+",
    "of": r"\d+",
    "prize": r"[^.]+?",
}
CLAIMS = {}


def claim(template):
    pattern = re.sub(r"\{(\w+)\}", lambda part: f"(?P<{part[1]}>{PARTS[part[1]]})", template)
    return lambda check: CLAIMS.setdefault(re.compile(pattern), check)


class Said:
    """A position, the move that the coach prefers, and the move that a sentence argues against."""

    def __init__(self, view, best, worse):
        self.view, self.best, self.worse = view, best, worse
        self.kept = {each for each in view.hand if not isinstance(best, Give) or each is not best.card}
        if isinstance(best, Capture):
            self.kept -= set(best.cards)
        in_deck = view.drawable() if view.deck_size else view.board.discards
        self.draws = [each for each in CARDS if each.bit & in_deck]

    def target(self, name):
        return next(each for each in self.view.landscape if name in (each.short, each.name))

    def odds(self, target, kind, cards, seat=None):
        """By the engine, for a seat that holds these cards."""
        view = self.view.on(self.view.board)
        view.seat, view.held = view.seat if seat is None else seat, mask_of(cards)
        try:
            return view.chance(capture(target, kind, cards))
        except IllegalAction:
            return None

    def after_taking(self, move):
        game = sample(self.view, Rng(1))
        game.settle(move, hit=True)
        return game

    def has_no_more_turns(self):
        game = sample(self.view, Rng(1))
        while game.turns == self.view.board.turn or not (game.over or game.board.current == self.view.seat):
            game.play(game.view(game.actor).actions()[0])
        return game.over

    def check_prize(self, move, prize):
        if "win" in prize:
            game = self.after_taking(move)
            assert game.over and self.view.seat in game.winners()
            assert (len(game.winners()) > 1) == ("share" in prize)
        elif move.target.creature:
            assert re.fullmatch(rf"(only )?{move.target.points} points?", prize)
        else:
            word = {"Mushroom": "re-roll", "Bunny": "extra die", "Bolt": "+4", "Potion": "wild"}
            assert prize == "no points" or word.get(move.target.short, move.target.text[:6]) in prize


def cards_of(text):
    return [card(name) for name in (text or "").split()]


@claim(
    r"(?:{kind}|Cast the Spell on)(?: at)? the {target} with {cards}?(?: plus )?(?:the {boosts})?"
    r": {odds} for {prize}(?P<most> and the most creatures)?\."
)
def _(said, kind, target, cards, boosts, odds, prize, most):
    using = re.findall("Bunny|Bolt|Potion", boosts or "")
    assert said.target(target).name == said.best.target.name
    assert capture(said.best.target, kind or "spell", cards_of(cards), using) == said.best
    assert odds == percent(said.view.chance(said.best))
    said.check_prize(said.best, prize)
    if most:
        counts = [player.creatures for player in said.after_taking(said.best).board.players]
        assert counts.pop(said.view.seat) > max(counts)


def check_move(said, move, card):
    verb = "Pass" if said.view.decision == "pass" else "Discard"
    assert (move, card) == (("Reload", None) if said.best == Reload() else (verb, str(said.best.card)))


MOVE = r"(?P<move>Reload|Pass|Discard) ?{card}?"


@claim(MOVE + r" and keep {cards} for the {target}, a {kind} at {odds}\.")
def check_plan(said, move, card, cards, target, kind, odds):
    check_move(said, move, card)
    assert set(cards_of(cards)) <= said.kept
    assert odds == percent(said.odds(said.target(target), kind, cards_of(cards)))


@claim(
    MOVE + r" and keep {cards} for the {target}: any {outs} "
    r"\({n} draws? in {of}\) lifts that {kind} from {odds} to {grown}\."
)
def _(said, move, card, cards, target, outs, n, of, kind, odds, grown):
    check_plan(said, move, card, cards, target, kind, odds)
    after = {each: said.odds(said.target(target), kind, [*cards_of(cards), each]) for each in said.draws}
    helpful = [each for each in said.draws if after[each] is not None]
    assert helpful == [each for each in said.draws if {each.colour, str(each.number)} & set(outs.split())]
    assert (int(n), int(of)) == (len(helpful), len(said.draws))
    assert {percent(after[each]) for each in helpful} == {grown}
    if said.best == Reload():  # no other attack already has what this one only hopes for
        now = [e for e in said.view.captures() if e.target is said.target(target) and e.attack != "spell"]
        assert all(said.view.chance(each) < after[helpful[0]] for each in now if not each.using)


@claim(r"Reload and build on {cards} for the {target}: with {n} cards? more, that {kind} has {grown}\.")
def _(said, cards, target, n, kind, grown):
    group = cards_of(cards)
    assert said.best == Reload() and set(group) <= said.kept
    for _ in range(int(n)):
        fitting = (each for each in CARDS if each not in group)
        group.append(
            next(e for e in fitting if said.odds(said.target(target), kind, [*group, e]) is not None)
        )
    assert grown == percent(said.odds(said.target(target), kind, group))


@claim(MOVE + r": (?P<why>[a-z ]+)\.")
def _(said, move, card, why):
    check_move(said, move, card)
    if "turn" in why:
        assert said.has_no_more_turns()
    if "no cards" in why or "only card" in why:
        assert len(said.view.hand) == ("only" in why)


@claim(r"It is your last turn, so a new card is no use\.")
def _(said):
    assert said.has_no_more_turns()


@claim(r"Wait, and a rival's {cards} has {odds} on it\.")
def _(said, cards, odds):
    (seat,) = [n for n in range(len(said.view.players)) if set(cards_of(cards)) <= set(said.view.known(n))]
    chances = [said.odds(said.best.target, kind, cards_of(cards), seat) for kind in PARTS["kind"].split("|")]
    assert seat != said.view.seat and odds in [percent(each) for each in chances if each]


@claim(r"Wait, and a rival with {n} cards may take it first\.")
def _(said, n):
    assert int(n) in [each.hand_size for seat, each in enumerate(said.view.players) if seat != said.view.seat]


@claim(r"Your hand is full, so Reloading costs a discard\.")
def _(said):
    assert len(said.view.hand) == 9


@claim(r"That still leaves {cards} for the {target}\.")
def _(said, cards, target):
    assert set(cards_of(cards)) <= said.kept
    assert any(target in each.name for each in said.view.landscape if each is not said.best.target)


@claim(r"Waiting could hardly better those odds\.")
def _(said):
    assert said.view.chance(said.best) > 0.8


@claim(
    r"No draw would add a die to that group\.|Waiting costs a turn, and {n} draws? in {of} would add a die\."
)
def _(said, n, of):
    best, helpful = said.best, 0
    for each in said.draws:
        view = said.view.on(said.view.board)
        view.held |= each.bit
        with suppress(IllegalAction):
            view.chance(capture(best.target, best.attack, [*best.cards, each], best.using))
            helpful += 1
    assert int(n or 0) == helpful and int(of or len(said.draws)) == len(said.draws)


@claim(r"Reloading passes up {odds} on the {target}\.")
def _(said, odds, target):
    assert odds == percent(said.view.chance(said.best)) and target in said.best.target.name


@claim(r"Taking the {target} would end the game, and you would lose\.")
def _(said, target):
    game = said.after_taking(said.worse)
    assert said.target(target) is said.worse.target and game.over and said.view.seat not in game.winners()


@claim(r"Trying the {target} (?:now misses {odds} of the time|that way cannot succeed)\.")
def _(said, target, odds):
    assert target in said.worse.target.name and percent(1 - said.view.chance(said.worse)) == (odds or "100%")


@claim(
    r"Trying the {target} (?:would (?:use up the {boosts} for|break up {cards} for|spend {n} cards? on)"
    r"|brings) {prize}(?P<last>, on your last turn)?\."
)
def _(said, target, boosts, cards, n, prize, last):
    worse = said.worse
    assert target in worse.target.name and int(n or len(worse.cards)) == len(worse.cards)
    said.check_prize(worse, prize)
    if boosts:
        assert re.findall("bunny|bolt|potion", boosts.lower()) == worse.using
    if cards:
        check_broken(said, cards, worse.cards)
    assert not last or said.has_no_more_turns()


def check_broken(said, cards, spent, kind=None):
    group, kinds = cards_of(cards), [kind] if kind else ["strike", "stomp", "scream"]
    assert set(group) <= said.kept and set(group) & set(spent)
    assert any(said.odds(said.view.landscape[0], each, group) is not None for each in kinds)


@claim(r"With (?:{cards}|no card), a {kind} has only {odds}\.")
def _(said, cards, kind, odds):
    assert (cards_of(cards), kind.lower()) == (said.worse.cards, said.worse.attack)
    assert odds == percent(said.view.chance(said.worse)) and said.view.chance(said.worse) < said.view.chance(
        said.best
    )


@claim(r"There is no need to use up the {boosts}\.")
def _(said, boosts):
    assert set(re.findall("bunny|bolt|potion", boosts.lower())) == set(said.worse.using) - set(
        said.best.using
    )


@claim(
    r"Playing (?P<used>[^a-z]+|no card) (?:spends {n} cards? more|would break up {cards}"
    r"|leaves .* less well)\."
)
def _(said, used, n, cards):
    assert cards_of(used.replace("no card", "")) == said.worse.cards
    assert not n or int(n) == len(said.worse.cards) - len(said.best.cards)
    if cards:
        check_broken(said, cards, said.worse.cards)


@claim(r"(?:Passing|Discarding) {card} breaks up the {kind} {cards}\.")
def _(said, card, kind, cards):
    assert card == str(said.worse.card)
    check_broken(said, cards, [said.worse.card], kind)


@claim(r"{card} is (?:worth keeping, as it goes with {cards}|likelier than {other} to find a use)\.")
def _(said, card, cards, other):
    own = said.worse.card
    assert card == str(own) and other in (None, str(said.best.card)) and set(cards_of(cards)) <= said.kept
    assert all(each.colour == own.colour or abs(each.number - own.number) <= 1 for each in cards_of(cards))


@claim(r"It hardly matters: (?:reloading|trying the {target}|(?:passing|discarding) {card}) is as good\.")
def _(said, target, card):
    if target:
        assert said.target(target).name != (isinstance(said.best, Capture) and said.best.target.name)
    elif card:
        assert cards_of(card)[0] in said.kept
    else:
        assert said.best != Reload()


@claim(
    r"The game is (?P<lost>all but lost|lost, whatever you do)\.|It hardly matters: you have all but won\."
)
def _(said, lost):
    chance = rate(said.view)[0].chance
    assert chance > 0.98 if not lost else chance < 0.03 if "all but" in lost else chance == 0


def check(said, text):
    """Check each sentence, and return the claims that they made."""
    made = []
    for sentence in re.split(r"(?<=\.) ", text):
        pattern = next((pattern for pattern in CLAIMS if pattern.fullmatch(sentence)), None)
        assert pattern, f"nothing checks {sentence!r}"
        CLAIMS[pattern](said, **pattern.fullmatch(sentence).groupdict())
        made.append(pattern)
    return made


def positions(games):
    for seed in range(games):
        seats = 2 + seed % 3
        game = new_game(seats, seed=seed, variants=list(VARIANTS)[seed % 4 :])
        bots = [make_bot(built_in()[name], seats) for name in ("collector", "normal", "reckless", "hard")]
        while not game.over:
            yield game.view(game.actor)
            game.play(bots[game.actor].choose(game.view(game.actor)))


def test_all_that_the_coach_says_is_true():
    chance, made, lengths = random.Random(1), Counter(), []
    for view in positions(40 if COMPILED else 2):
        hint = advise(view, playouts=0)
        best, text = hint.best.move, describe_hint(view, hint)
        claims = check(Said(view, best, hint.tempting), text)
        assert len(claims) <= 2 and len(textwrap.wrap(f"Hint: {written(text)}", 78)) <= 3
        lengths.append(len(text))
        worse = chance.choice(sensible(view) if chance.random() < 0.95 else view.actions())
        if worse != best:
            claims += check(Said(view, best, worse), objection(view, worse, hint.best))
        made.update(claims)
    if COMPILED:
        assert len(lengths) > 3000 and sum(length <= 150 for length in lengths) > 0.9 * len(lengths)
        assert set(made) == set(CLAIMS)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("R5 G5", "R5 B5"), ("Troll", "Bear"), ("any 5", "any 6"), ("3 draws", "2 draws"), ("Stomp", "Strike")],
)
def test_a_false_hint_is_caught(right, wrong):
    said = Said(rig("R5 G5", "R1").view(0), Reload(), None)
    text = "Reload and keep R5 G5 for the Troll: any 5 (3 draws in 58) lifts that Stomp from 0% to 3%."
    check(said, text)
    with pytest.raises((AssertionError, TypeError)):
        check(said, text.replace(right, wrong))
