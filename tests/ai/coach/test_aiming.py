"""The best chance on a card, and everything that shows it."""

import re
from collections import Counter

import pytest

from ai.coach import aiming
from ai.coach.plans import rationale_for
from dragonwood_tui.api import Reload
from dragonwood_tui.engine.board import THUNDER, TURN
from dragonwood_tui.engine.cards import SPELL
from dragonwood_tui.play.commands import Pick
from dragonwood_tui.play.selection import Selection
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
                    assert loss.before == by_the_engine(view, loss.target)
                    assert loss.after == by_the_engine(view, loss.target, without=gone)
                    checked["discard"] += 1
            continue
        for target in view.landscape:
            best = by_the_engine(view, target)
            assert aiming.best_odds(view, view.held, target)[1] == best
            if best:
                selection = Selection(view, "number")
                selection.aim(target, None)
                aimed = view.chance(selection.action)
                assert aimed == best or aiming.NEARLY_SURE <= aimed < best
                assert view.chance(selection.counts()[-1]) == by_the_engine(view, target, selection.kind)
                checked["aim"] += 1
        if plan := rationale_for(view, Reload()).plan:
            assert plan.odds == by_the_engine(view, plan.target, plan.kind)
            checked["hint"] += 1
    assert min(checked[what] for what in ("discard", "aim", "hint")) > 3


def the_aim_spares_a_card(view):
    aims = filter(None, (aiming.best_attack(view, target) for target in view.landscape))
    return any(view.chance(aim) < by_the_engine(view, aim.target) for aim in aims)


def test_odds_reads_out_the_chance_that_is_on_the_card_and_not_the_aims(account, cli):
    turns = (each for each in decisions(3, []) if each.game.actor == 0 and each.game.board.decision == TURN)
    record = next(each for each in turns if the_aim_spares_a_card(each.game.view(0)))
    record.seats[0] = Seat("Ann")
    Store.default().add(record, "game")
    said = cli("resume", "game", "--plain", typed="odds\n").out
    scene = Place(account, record).scene
    for target in scene.view.landscape:
        on_card = max(scene.chances[target.index, kind] for kind in range(SPELL))
        assert on_card == scene.best_odds(target)[1] == by_the_engine(scene.view, target)
        line = re.search(rf"\d\. {target}, [^:\n]*: (\S+% by|no chance)", said)
        assert line[1] == (f"{percent(on_card)} by" if on_card else "no chance")


def test_a_discard_that_breaks_the_dragon_spell_says_so(account):
    record = rigged("R3 R4 R5", "", names=("Ann", "eager"), landscape="Blue", variants=["dragon_spell"])
    dragon = record.game.board.landscape[0]
    spell = percent(by_the_engine(record.game.view(0), dragon, SPELL))
    record.game.board.decision = THUNDER
    assert f"cuts the Blue Dragon from {spell} to 0%" in Place(account, record).do(Pick(0))
