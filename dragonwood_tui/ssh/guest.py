"""What a guest can reach: their own saves, and the lobby. Nothing of the host's."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ai.specs import built_in
from dragonwood_tui.config.settings import GameSettings
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table import Table
from dragonwood_tui.ssh.lobby import Lobby
from dragonwood_tui.support.errors import BadInput, cause
from saves.record import Record
from saves.store import Store


class GuestAccount(Account):
    """A guest is their key. The name that they typed is only a label."""

    def __init__(
        self, lobby: Lobby, guests: Path, fingerprint: str, name: str, flags: dict[str, Any]
    ) -> None:
        bots = built_in() | {name: spec for name, spec in lobby.config.bots.items() if not spec.user_class}
        config = replace(
            lobby.config, path=None, bots=bots, game=GameSettings(variants=lobby.config.game.variants)
        )
        super().__init__(config, Store(guests / hashlib.sha256(fingerprint.encode()).hexdigest()[:32]), flags)
        self.lobby = lobby
        self.fingerprint = fingerprint
        self.player = name
        self.offload = lobby.offload

    def start(self, record: Record, name: str | None = None) -> Table:
        if len(self.store.names()) >= (limit := self.lobby.limits.saves_a_key):
            raise BadInput(f"You have {limit} saves here, which is the limit. Delete one under Load.")
        return super().start(record, name)

    def last_game(self) -> Table | None:
        """The unfinished game, shared or private, that this guest played in last."""
        shared = {table.file.path: table for table in self.lobby.unfinished(self.fingerprint)}
        private = self.latest()
        paths = [*shared, *([private.path] if private and private.summary else [])]
        path = max(paths, key=lambda path: path.stat().st_mtime if path.exists() else 0, default=None)
        return (shared.get(path) or self.resume(path)) if path else None

    def seats_at(self, table: Table) -> list[int]:
        return self.lobby.seats_of(self.fingerprint, table) if table.hosted else super().seats_at(table)

    def rematch(self, table: Table) -> Table:
        return self.lobby.rematch(table, self.fingerprint) if table.hosted else super().rematch(table)

    def leave(self, table: Table) -> None:
        if table.hosted:
            self.lobby.depart(table, self.fingerprint)
        else:
            super().leave(table)

    def explain(self, problem: Exception | str) -> str:
        text = cause(problem) if isinstance(problem, OSError) else str(problem)
        for folder in (self.store.folder, self.lobby.store.folder):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), "this server")
        return text
