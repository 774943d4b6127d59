"""Gets a chore done: by the running server if there is one, and otherwise in this process."""

import asyncio
from pathlib import Path

import filelock

from dragonwood_tui.config.settings import Config
from dragonwood_tui.ssh import requests
from dragonwood_tui.ssh.chores import Chores
from dragonwood_tui.ssh.data_folder import folder_lock, give_all_to_owner, logging_to
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.reconciling import open_folder
from dragonwood_tui.ssh.lobby.shared_tables import GameLog, Lobby
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.errors import BadInput, cause

_SIGNS_OF_A_SERVER = ("host_key", "invitations.toml", "people.toml", "tables")
_LOCK_SECONDS = 0.3  # long enough to take the lock from a server that has just died


def do_chore(folder: Path, chore: str, arguments: list[str]) -> str:
    """Carry out a chore in a data folder, and return what to print. Raises `Problem` if it cannot be done."""
    lock = folder_lock(folder, timeout=_LOCK_SECONDS)
    try:
        if not any((folder / name).exists() for name in _SIGNS_OF_A_SERVER):
            raise BadInput(f"No server has run from {folder}. Give the server's own --data-dir.")
        lock.acquire()
    except filelock.Timeout:
        return requests.ask(folder, requests.Request(chore, arguments))
    except OSError as error:
        raise BadInput(f"Cannot write in {folder}: {cause(error)}. For a service, use sudo.") from error
    try:
        if chore == "say":
            requests.send(folder, requests.Request(chore, arguments, awaited=False))
            return "The server is stopped. That will be in the lobby's talk when it starts."
        with logging_to(folder, stderr=False):
            return asyncio.run(_while_stopped(folder, chore, arguments))
    finally:
        give_all_to_owner(folder)
        lock.release()


async def _while_stopped(folder: Path, chore: str, arguments: list[str]) -> str:
    """Open the lobby for one chore. Its tables need an event loop, but no bot gets a turn on it."""
    lobby = Lobby(folder, Config(), Limits(), in_thread)
    try:
        open_folder(lobby)
        lobby.watchers.add(GameLog(lobby).notice)
        return Chores(lobby).carry_out(chore, arguments)
    finally:
        lobby.close()
