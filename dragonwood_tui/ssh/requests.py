"""How `dragonwood host` and `dragonwood invite` get a chore done: through files, and no network port.

The command writes `.request-ID` in the data folder. Whoever holds the folder's lock takes it by deleting it,
and writes `.answer-ID`. That is the server or, while it is stopped, the command itself.
"""

import asyncio
import time
from contextlib import closing, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

import filelock
import msgspec

from dragonwood_tui.config.settings import Config
from dragonwood_tui.ssh import log
from dragonwood_tui.ssh.chores import Chores
from dragonwood_tui.ssh.data_folder import folder_lock, give_to_owner, logging_to
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.upgrade import upgrade_folder
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.text import quoted

POLL_SECONDS = 0.25
ANSWER_SECONDS = 15


class Request(msgspec.Struct):
    """A chore and its arguments. If nobody waits for the answer, it keeps until a server starts."""

    chore: str
    arguments: list[Any]
    awaited: bool = True


class Answer(msgspec.Struct):
    """What the chore returned or, with an exit status, what went wrong."""

    text: str
    status: int = 0


def ask(folder: Path, chore: str, *arguments: object) -> str:
    """Have a chore carried out, and return its answer. Raises `Problem` if it fails."""
    try:
        path = send(folder, Request(chore, list(arguments)))
    except OSError as error:
        raise BadInput(f"Cannot write in {folder}: {cause(error)}. For a service, use sudo.") from error
    answer_path, deadline = _answer_path(path), time.monotonic() + ANSWER_SECONDS
    try:
        while not answer_path.exists() and time.monotonic() < deadline:
            _answer_if_stopped(folder)
    finally:
        taken = not _take(path)
    if not answer_path.exists():
        outcome = "Its log says whether it acted." if taken else "Nothing was changed."
        raise Problem(
            f"The server did not answer in {ANSWER_SECONDS} s. {outcome} After an upgrade, restart it."
        )
    answer = msgspec.json.decode(answer_path.read_bytes(), type=Answer)
    answer_path.unlink()
    if answer.status:
        raise (BadInput if answer.status == BadInput.exit_code else Problem)(answer.text)
    return answer.text


def send(folder: Path, request: Request) -> Path:
    """Leave a request, and return its path. Requests are taken in the order of their names."""
    path = folder / f".request-{time.time_ns()}-{token_hex(4)}"
    write_atomically(path, msgspec.json.encode(request))
    give_to_owner(folder)
    return path


def _answer_if_stopped(folder: Path) -> None:
    """Wait a moment for the folder's lock and, if it is free, answer the requests in this process."""

    async def answer() -> None:  # the tables need an event loop, but no bot gets a turn on it
        upgrade_folder(folder)
        with closing(Lobby(folder, Config(), Limits(), in_thread)) as lobby:
            lobby.reopen()
            answer_all(Chores(lobby))

    with suppress(filelock.Timeout), folder_lock(folder, timeout=POLL_SECONDS / 5):
        try:
            with logging_to(folder, stderr=False):
                asyncio.run(answer())
        finally:
            give_to_owner(folder)


def answer_all(chores: Chores) -> None:
    """Carry out and answer every request that is waiting."""
    folder = chores.lobby.folder
    for path in sorted(folder.glob(".request-*")):
        with suppress(OSError, msgspec.DecodeError):  # the command then says that it got no answer
            request = msgspec.json.decode(path.read_bytes(), type=Request)
            if request.awaited and _is_stale(path):  # its command was killed, perhaps days ago
                _take(path)
            elif (request.awaited or chores.running) and _take(path):
                answer = _answer(request, chores)
                if request.awaited:
                    write_atomically(_answer_path(path), msgspec.json.encode(answer), durable=False)
    for path in folder.glob(".answer-*"):
        with suppress(OSError):
            if _is_stale(path):
                path.unlink()


def _answer(request: Request, chores: Chores) -> Answer:
    if request.chore.startswith("_") or request.chore not in vars(Chores):
        return Answer(f"The running server does not know {quoted(request.chore)}. Restart it.", status=1)
    try:
        if request.chore == "say" and not chores.running:
            send(chores.lobby.folder, Request(request.chore, request.arguments, awaited=False))
            return Answer("The server is stopped. That will be in the lobby's talk when it starts.")
        return Answer(getattr(chores, request.chore)(*request.arguments))
    except Problem as error:
        return Answer(str(error), error.exit_code)
    except Exception:  # a fault in one chore must not stop the server from answering the next
        log.exception("The host's %s failed.", request.chore)
        return Answer("That failed. The server's log says why.", status=1)


def _answer_path(request: Path) -> Path:
    return request.with_name(request.name.replace(".request-", ".answer-"))


def _is_stale(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > 4 * ANSWER_SECONDS


def _take(path: Path) -> bool:
    """Delete a request, and return whether it was still there. Only one of two processes can succeed."""
    with suppress(FileNotFoundError):
        path.unlink()
        return True
    return False
