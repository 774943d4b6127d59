from dragonwood_tui.play.table.commands import Aim, Do
from dragonwood_tui.play.table.typeahead import GUARD_SECONDS
from tests.play.seating import Place
from tests.rigging import load_dice, rigged


def test_keys_from_before_a_decision_and_a_quick_enter_on_a_wound_are_dropped(account):
    record = rigged("R3 G3", "R1", names=("Ann", "eager"), landscape="Bear")
    load_dice(record.game, 1, 1)
    ann = Place(account, record)
    ann.controller.do(Do.RELOAD, at=ann.controller.guard.shown_at - 1)
    ann.do(Aim(0), Do.CONFIRM)
    ann.controller.do(Do.CONFIRM, at=ann.controller.guard.shown_at + GUARD_SECONDS / 2)
    assert len(ann.moves) == 1 and ann.scene.view.decision == "wound"
    ann.controller.do(Do.CONFIRM, at=ann.controller.guard.shown_at + GUARD_SECONDS * 2)
    assert len(ann.moves) == 2
