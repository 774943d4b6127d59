"""What a guest can reach: their own saves, and the lobby. Nothing of the host's."""

import os
from dataclasses import replace
from typing import Any

from dragonwood_tui.config.settings import GameSettings
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table import Table
from dragonwood_tui.ssh.lobby import Lobby
from dragonwood_tui.support.errors import BadInput, cause
from saves.record import Record


class GuestAccount(Account):
    """A guest is their key. The name that they typed is only a label."""

    def __init__(self, lobby: Lobby, fingerprint: str, name: str, flags: dict[str, Any]) -> None:
        config = replace(lobby.config.for_guests(), game=GameSettings(variants=lobby.config.game.variants))
        super().__init__(config, lobby.store_of(fingerprint), flags)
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

    def explain(self, problem: Exception | str) -> str:
        text = cause(problem) if isinstance(problem, OSError) else str(problem)
        for folder in (self.store.folder, self.lobby.store.folder):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), "this server")
        return text
