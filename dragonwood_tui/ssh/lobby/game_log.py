"""What the server's log says of games."""

import logging

from dragonwood_tui.play.live_game import Notice
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.lobby.table import HostedTable
from dragonwood_tui.support.text import listed, printable
from dragonwood_tui.words.cast import shown_names
from saves.record import Record

log = logging.getLogger("dragonwood")


def result_of(record: Record) -> str:
    """Describe how a game ended, from first place to last, as in "ann 14, bob 9 (resigned)"."""
    outcome, names = record.outcome(), shown_names(record)
    return ", ".join(
        f"{names[seat]} {outcome.seats[seat].score}{' (resigned)' if seat in outcome.resigners else ''}"
        for seat in outcome.ranking
    )


class GameLog:
    """Watches the lobby, and logs each shared game as it opens, begins and ends."""

    def __init__(self, lobby: Lobby) -> None:
        self.lobby = lobby
        self._stages = {table: _stage(table) for table in lobby.tables}

    def notice(self, notice: Notice) -> None:
        """Log each table that has reached a new stage."""
        before, self._stages = self._stages, {table: _stage(table) for table in self.lobby.tables}
        for table, stage in self._stages.items():
            if stage != before.get(table):
                who = result_of(table.record) if table.record.over else listed(table.seated_names)
                log.info("%s", printable(f"Table {table.name} {stage}: {who}."))


def _stage(table: HostedTable) -> str:
    return "ended" if table.record.over else "began" if table.begun else "opened"
