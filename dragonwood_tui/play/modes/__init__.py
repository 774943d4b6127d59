"""The other ways to play: the daily deal, practice and the guided game. Each has its own controller."""

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.modes.daily import DailyController
from dragonwood_tui.play.modes.guided import GuidedController
from dragonwood_tui.play.modes.practice import PracticeController, PracticeTable
from dragonwood_tui.play.table.controller import Controller


def controller_for(table: Table, account: Account) -> Controller:
    """Return a new controller for this table."""
    if isinstance(table, PracticeTable):
        return PracticeController(table, account)
    if table.record.daily:
        return DailyController(table, account)
    if table.record.terms.guided:
        return GuidedController(table, account)
    return Controller(table, account)
