"""How `dragonwood host` reaches a running server: through files in the data folder, and no network port.

The command writes `.request-ID`. The server takes it by deleting it, and writes `.answer-ID`.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import msgspec

from dragonwood_tui.ssh.data_folder import give_to_owner
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.writing import write_atomically

log = logging.getLogger("dragonwood")
POLL_SECONDS = 0.25
ANSWER_SECONDS = 15


class Request(msgspec.Struct):
    """A chore and its arguments. If nobody waits for the answer, it keeps until a server starts."""

    chore: str
    arguments: list[str]
    awaited: bool = True


class Answer(msgspec.Struct):
    """What the command prints, and its exit status."""

    text: str
    status: int = 0


def send(folder: Path, request: Request) -> Path:
    """Leave a request for the server, and return its path. Requests are taken in the order of their names."""
    path = folder / f".request-{time.time_ns()}-{token_hex(4)}"
    write_atomically(path, msgspec.json.encode(request))
    give_to_owner(path)
    return path


def _answer_path(request: Path) -> Path:
    return request.with_name(request.name.replace(".request-", ".answer-"))


def ask(folder: Path, request: Request) -> str:
    """Have the running server carry out a request, and return what to print. Raises `Problem` if it fails."""
    path, deadline = send(folder, request), time.monotonic() + ANSWER_SECONDS
    answer_path = _answer_path(path)
    try:
        while not answer_path.exists() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 5)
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


def _take(path: Path) -> bool:
    """Delete a request, and return whether it was still there. Only one of two processes can succeed."""
    with suppress(FileNotFoundError):
        path.unlink()
        return True
    return False


def discard_stale(folder: Path) -> None:
    """Delete what a killed command left behind, so that a server does not act on it days later."""
    for path in [*folder.glob(".answer-*"), *folder.glob(".request-*")]:
        with suppress(OSError, msgspec.DecodeError):
            old = time.time() - path.stat().st_mtime > ANSWER_SECONDS
            if old and msgspec.json.decode(path.read_bytes()).get("awaited", True):
                path.unlink()


def answer_all(folder: Path, carry_out: Callable[[str, list[str]], str]) -> None:
    """Carry out and answer every request that is waiting."""
    for path in sorted(folder.glob(".request-*")):
        with suppress(OSError, msgspec.DecodeError):  # the command then says that it got no answer
            data = path.read_bytes()
            if _take(path):
                request = msgspec.json.decode(data, type=Request)
                answer = _answer(request, carry_out)
                if request.awaited:
                    write_atomically(_answer_path(path), msgspec.json.encode(answer), durable=False)


def _answer(request: Request, carry_out: Callable[[str, list[str]], str]) -> Answer:
    try:
        return Answer(carry_out(request.chore, request.arguments))
    except Problem as error:
        return Answer(str(error), error.exit_code)
    except Exception:  # a fault in one chore must not stop the server from answering the next
        log.exception("The host's %s failed.", request.chore)
        return Answer("That failed. The server's log says why.", Problem.exit_code)
