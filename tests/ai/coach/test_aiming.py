"""The best chance on a card, and everything that shows it."""

import re
from collections import Counter

import pytest

from ai.coach import aiming
from ai.coach.facts import is_last_turn
from dragonwood_tui.engine.board import THUNDER, TURN
from dragonwood_tui.engine.cards import SPELL
from dragonwood_tui.play.table.commands import Aim, Pick
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.support.text import percent
from saves.record import Seat
from saves.store import Store
from tests.play.seating import Place
from tests.rigging import played, rigged


def by_the_engine(view, target, kind=None, without=None):
    """The best chance, found by trying every legal attack that uses no one-use enhancement."""
    view = view.on(view.board.copy())
    view.board.decision = TURN
    if without:
        view.held &= ~without.bit
    attacks = [each for each in view.captures() if each.target is target and not each.using]
    return max((view.chance(each) for each in attacks if kind in (None, each.kind)), default=0)


def decisions(seed, variants):
    """Yield the record of a game before each of its moves."""
    whole = played("collector", "cautious", seed=seed, variants=variants)
    record = whole.before(0)
    for move in whole.moves:
        yield record
        record.replay([move])


@pytest.mark.parametrize("variants", [[], ["dragon_spell"]])
def test_the_aim_hints_and_the_discards_warning_have_the_engines_best_chance(variants):
    checked = Counter()
    for record in decisions(3, variants):
        view = record.game.view(record.game.actor)
        if view.decision != "turn":
            for gone in view.hand:
                if loss := aiming.worst_loss(view, gone):
                    assert loss.after < loss.before == aiming.aimed_chance(view, view.held, loss.target)
                    assert loss.after <= by_the_engine(view, loss.target, without=gone) or is_last_turn(view)
                    checked["discard"] += 1
            continue
        for target in view.landscape:
            best = by_the_engine(view, target)
            assert aiming.best_chance(view, view.held, target) == best
            if best:
                selection = Selection(view, "number")
                selection.aim(target)
                aimed = view.chance(selection.action)
                assert aimed == best or aiming.GOOD_ENOUGH <= aimed < best or selection.boosts
                checked["aim"] += 1
    assert min(checked[what] for what in ("discard", "aim")) > 3


def test_the_aim_saves_cards_and_enhancements_until_there_is_nothing_to_save_them_for(account):
    def aimed(target, turns_left=-1, **more):
        record = rigged("R3 G4 B5 P6 R7 G8", "", landscape=target, names=("Ann", "eager"), **more)
        record.game.board.turns_left = turns_left
        ann = Place(account, record)
        ann.do(Aim(0))
        return ann.selected

    assert aimed("Ants").endswith("on 3 dice, 72%.")
    assert aimed("Ants", turns_left=1).endswith("on 6 dice, >99%.")
    assert "on 5 dice" in aimed("Blue", owns=["Unicorn Ogre", ""])
    assert "on 6 dice" in aimed("Blue", owns=["Unicorn Ogre", "Orange"])
    assert "Bolt" not in aimed("Blue", owns=["Bolt"]) and "+Bolt" in aimed("Blue", 1, owns=["Bolt"])


def the_aim_spares_a_card(view):
    aims = filter(None, (aiming.best_attack(view, target) for target in view.landscape))
    return any(view.chance(aim) < by_the_engine(view, aim.target) for aim in aims)


def test_odds_reads_out_the_chance_that_is_on_the_card(account, cli):
    turns = (each for each in decisions(3, []) if each.game.actor == 0 and each.game.board.decision == TURN)
    record = next(each for each in turns if the_aim_spares_a_card(each.game.view(0)))
    record.seats[0] = Seat("Ann")
    Store.default().add(record, "game")
    said = cli("resume", "game", "--plain", typed="odds\n").out
    scene = Place(account, record).scene
    for target in scene.view.landscape:
        on_card = scene.odds_on(target).chance
        line = re.search(rf"\d\. {target}, [^:\n]*: (\S+% by|no chance)", said)
        assert line[1] == (f"{percent(on_card)} by" if on_card else "no chance")


def cost_of_first_card(account, record):
    ann = Place(account, record)
    ann.do(Pick(0))
    return ann.scene.aside


def test_a_discard_that_breaks_the_dragon_spell_says_so(account):
    record = rigged("R3 R4 R5", "", names=("Ann", "eager"), landscape="Blue", variants=["dragon_spell"])
    dragon = record.game.board.landscape[0]
    spell = percent(by_the_engine(record.game.view(0), dragon, SPELL))
    record.game.board.decision = THUNDER
    assert f"cuts the Blue Dragon from {spell} to 0%" in cost_of_first_card(account, record)


@pytest.mark.parametrize("owns", ["Potion", "Bunny", "Bolt Sword", "Potion Bunny Bolt Mushroom"])
@pytest.mark.parametrize("hand", ["", "R3", "R3 G5 B5 P5 R6", "R1 R2 R3 R4 R5 R6 R7 G7"])
def test_the_sensible_attacks_reach_the_engines_best_chance(hand, owns):
    view = rigged(hand, "", landscape="Orange Troll Cloak Bats", owns=[owns]).game.view(0)
    for target in view.landscape:
        best = max((view.chance(each) for each in view.captures() if each.target is target), default=0)
        steps = aiming.sensible_attacks(view, target)
        assert all(view.chance(aiming.with_cards(view, target, odds)) == odds.chance for odds in steps)
        assert max((odds.chance for odds in steps), default=0) >= min(best, aiming.NEARLY_SURE)
        assert len({odds.chance for odds in steps if not odds.boosts}) == sum(
            not odds.boosts for odds in steps
        )


@pytest.mark.parametrize(
    ("hand", "owns", "words"),
    [
        ("O2 P3 B4 R7 G8 R9", "", "breaks a Strike of 3"),
        ("O2 P2 R7 G8 B9", "", "breaks a Stomp of 2"),
        ("O2 O4 R7 G8 B9", "", "breaks a Scream of 2"),
        ("O2 P4 R7 G8 B9", "", "spoils none of your attacks"),
        ("O2 P4 R9 G10 B11", "Potion", "breaks a Strike of 2"),
        ("O2 P4 R7 G10", "Potion", "breaks a Strike of 2"),
    ],
)
def test_a_discard_is_said_to_break_no_attack_only_if_it_breaks_none(account, hand, owns, words):
    record = rigged(hand, "", names=("Ann", "eager"), landscape="Troll", owns=[owns])
    record.game.board.decision = THUNDER
    assert words in cost_of_first_card(account, record)
