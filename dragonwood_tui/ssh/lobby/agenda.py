"""The shared tables that want a guest's attention."""

from collections.abc import Iterable
from dataclasses import dataclass

from dragonwood_tui.ssh.lobby.table import HostedTable
from dragonwood_tui.support.text import listed

_NAMED = 3  # tables of each kind in a summary


@dataclass(frozen=True)
class Agenda:
    """One guest's tables that want attention. Within each kind, the longest waiting comes first."""

    waiting: list[HostedTable]  # for their move
    invited: list[HostedTable]  # with a seat kept for them
    ended: list[HostedTable]  # while they were away

    @classmethod
    def of(cls, fingerprint: str, tables: Iterable[HostedTable]) -> "Agenda":
        """Pick out the guest's agenda from these tables."""
        agenda = cls([], [], [])
        for table in sorted(tables, key=lambda table: table.record.saved):
            for index, seat in enumerate(table.record.seats):
                if seat.kept_for == fingerprint:
                    agenda.invited.append(table)
                elif seat.fingerprint == fingerprint and index in table.awaited:
                    agenda.waiting.append(table)
                elif seat.fingerprint == fingerprint and table.notes.seats[index].missed_the_end:
                    agenda.ended.append(table)
        return agenda

    @property
    def tables(self) -> list[HostedTable]:
        """All of them, the most pressing first."""
        return [*self.waiting, *self.invited, *self.ended]

    def next_after(self, current: HostedTable | None = None) -> HostedTable | None:
        """Return the table to go to from this one, going round the agenda, or None if there is no other."""
        tables = self.tables
        if current and current in tables:
            place = tables.index(current)
            tables = tables[place + 1 :] + tables[:place]
        return next(iter(tables), None)

    def summary(self, current: HostedTable | None = None) -> str:
        """Name the tables, other than the current one, or return "" if there are none."""
        kinds = {
            "Also waiting for you" if current in self.waiting else "Waiting for you": self.waiting,
            "Invitations": self.invited,
            "Ended": self.ended,
        }
        sentences = []
        for heading, tables in kinds.items():
            if names := [table.name for table in tables if table is not current]:
                more = [f"{len(names) - _NAMED} more"] if names[_NAMED:] else []
                sentences.append(f"{heading}: {listed(names[:_NAMED] + more)}.")
        return " ".join(sentences)
