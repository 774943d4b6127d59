"""A guest's place at a hosted table."""

import asyncio

from dragonwood_tui.play.commands import Do, Reply, Show, Sit
from dragonwood_tui.play.controller import Controller, Handler
from dragonwood_tui.play.presenter import Remark
from dragonwood_tui.play.scene import Control
from dragonwood_tui.play.sight import Stage
from dragonwood_tui.play.table import Table
from dragonwood_tui.ssh.guest import GuestAccount
from dragonwood_tui.ssh.table import HostedTable
from dragonwood_tui.support.text import plural


class HostedController(Controller):
    table: HostedTable
    account: GuestAccount

    def __init__(self, table: HostedTable, account: GuestAccount) -> None:
        table.arrive(account.fingerprint)
        super().__init__(table, account)

    @property
    def mine(self) -> list[int]:
        return self.table.seats_of(self.account.fingerprint)

    @property
    def private(self) -> list[int]:
        return self.mine

    async def run(self) -> None:
        """The lobby runs the bots. Here only time passes."""
        while True:
            await asyncio.sleep(1)
            if self.table.away:  # a bot may be about to be allowed
                self.on_change()

    def pause(self, paused: bool) -> bool:
        return False

    def close(self) -> None:
        self.table.watchers.discard(self.notice)
        self.table.depart(self.account.fingerprint)

    def leave(self, where: Show) -> Reply:
        return where  # the server keeps the game, saved or not

    def handlers(self) -> dict[Do, Handler]:
        own = super().handlers()
        for command in (Do.FASTER, Do.SLOWER, Do.SAVE_AS):
            del own[command]
        if self.mine and self.table.overdue:
            own[Do.STAND_IN] = self.table.let_bots_stand_in
        return own

    def afterwards(self) -> dict[Do, Handler]:
        return super().afterwards() if self.mine else {Do.REPLAY: lambda: Show.REPLAY}

    def rematch(self) -> Reply | None:
        return Sit(self.account.lobby.rematch(self.table, self.account.fingerprint))

    def notes(self) -> dict[int, str]:
        return dict.fromkeys(self.table.away, "away") | super().notes()

    def prompt(self) -> Remark:
        table, actor = self.table, self.sight.actor
        if self.sight.stage is Stage.WAITING:
            text = f"Waiting for {plural(len(table.vacancies), 'more player')} to join from the lobby."
        elif self.sight.stage is not Stage.WATCHING or actor not in table.away or actor in table.stand_ins:
            return super().prompt()
        elif self.mine and actor in table.overdue:
            text = f"{self.sight.names[actor]} is away. "
            text += f"{self.key(Do.STAND_IN)} lets a bot play until they return."
        else:
            text = f"{self.sight.names[actor]} is away. After {table.patience:g} s a bot may play for them."
        return Remark(text, "text")

    def controls(self) -> list[Control]:
        return [("bot stands in", "stand_in"), *super().controls()]


def controller_for(table: Table, account: GuestAccount) -> Controller:
    return HostedController(table, account) if isinstance(table, HostedTable) else Controller(table, account)
