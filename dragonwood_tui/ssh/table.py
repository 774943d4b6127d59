"""A table whose people are at different terminals, and may come and go."""

import time
from dataclasses import replace

from ai.specs import built_in
from dragonwood_tui.config.display import Speed
from dragonwood_tui.play.bots import Bots
from dragonwood_tui.play.notices import Moved
from dragonwood_tui.play.table import Table
from saves.record import STAND_IN, Record, Seat, distinct
from saves.store import SaveFile

VACANT = "free seat"


class HostedTable(Table):
    """It is an ordinary save, whose seats carry the fingerprints of their players' keys."""

    def __init__(self, record: Record, file: SaveFile, bots: Bots, speed: Speed, patience: float) -> None:
        super().__init__(record, file, bots, speed)
        self.patience = patience  # how long someone may be away before a bot may stand in
        self.away = {seat: time.monotonic() for seat in record.people if seat not in self.vacancies}

    @property
    def vacancies(self) -> list[int]:
        return [seat for seat in self.record.people if not self.record.seats[seat].fingerprint]

    @property
    def begun(self) -> bool:
        return not self.vacancies

    @property
    def deserted(self) -> bool:
        return self.record.people == self.vacancies

    @property
    def overdue(self) -> list[int]:
        """The seats that have been away for long enough to be handed to a bot."""
        late = [seat for seat, since in self.away.items() if time.monotonic() - since >= self.patience]
        return [seat for seat in late if seat not in self.stand_ins] if self.in_play else []

    def seats_of(self, fingerprint: str) -> list[int]:
        return [seat for seat in self.record.people if self.record.seats[seat].fingerprint == fingerprint]

    def fill(self, seat: Seat) -> None:
        """Give the first free seat to a person or a bot."""
        others = [each for index, each in enumerate(self.record.seats) if index not in self.vacancies]
        index = self.vacancies[0]
        self.record.seats[index] = distinct([*others, seat])[-1]
        if seat.bot is None:
            self.away[index] = time.monotonic()  # until they sit down
        self.keep(Moved())

    def give_up(self, seat: int) -> None:
        """Free the seat if the game has not begun, or nobody else is here. Otherwise leave it to a bot."""
        self.away.pop(seat, None)
        self.stand_ins.pop(seat, None)
        if self.begun and self.record.people != [seat]:
            self.record.seats[seat] = replace(self.record.seats[seat], bot=built_in()[STAND_IN], left=True)
        else:
            self.record.seats[seat] = Seat(VACANT)
        self.keep(Moved())

    def let_bots_stand_in(self) -> None:
        self.stand_ins |= dict.fromkeys(self.overdue, "")
        self.tell()

    def arrive(self, fingerprint: str) -> None:
        for seat in self.seats_of(fingerprint):
            self.away.pop(seat, None)
            self.stand_ins.pop(seat, None)
        self.tell()

    def depart(self, fingerprint: str) -> None:
        self.away |= dict.fromkeys(self.seats_of(fingerprint), time.monotonic())
        if all(seat in self.away for seat in self.record.people):
            self.stand_ins.clear()  # nobody is waiting any more, so the game waits for its people
        self.tell()
