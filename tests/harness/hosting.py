"""A server on loopback with real OpenSSH clients, for the benchmarks and the tests."""

import json
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from tests.harness.terminal import DOWN, DRAGONWOOD, ENTER, RIGHT, Pty


def rigged(*rigs: Callable[[], None], **limits: float) -> list[str]:
    """Return a command that runs the program with these functions of `rigged_server`, and these limits."""
    script = Path(__file__).with_name("rigged_server.py")
    names = [rig.__name__ for rig in rigs]
    return [sys.executable, "-P", str(script), json.dumps(names), json.dumps(limits)]


def wait_until(condition: Callable[[], object], timeout: float = 30) -> None:
    """Poll until the condition holds, or raise `TimeoutError`."""
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition did not hold within {timeout} seconds.")
        time.sleep(0.02)


class Server(ExitStack):
    """A running `dragonwood serve`. Leaving its block kills it, and every client that it connected."""

    def __init__(
        self, folder: Path, *flags: str | Path, program: list[str] = DRAGONWOOD, speed: str = "instant"
    ) -> None:
        super().__init__()
        self.folder = folder
        self.port = "0"
        (folder / "host.toml").write_text(f'[ui]\nspeed = "{speed}"\n')
        self.command = [
            *program,
            "serve",
            "--data-dir",
            folder / "data",
            "--config",
            folder / "host.toml",
            *flags,
        ]
        self.start()
        self.callback(self.stop, signal.SIGKILL)

    def start(self) -> None:
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "--port", self.port], stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert self.process.stdout
        self.greeting = "".join(self.process.stdout.readline() for _ in range(3))
        found = re.search(r"ssh -p (\d+)", self.greeting)
        assert found, self.log
        self.port = found[1]

    def stop(self, how: signal.Signals) -> int:
        self.process.send_signal(how)
        self.process.communicate(timeout=20)
        return self.process.returncode

    @property
    def log(self) -> str:
        return (self.folder / "server.log").read_text()

    @property
    def complaints(self) -> str:
        """The log's warnings and errors, and anything else on stderr that is not routine."""
        return re.sub(r"(?m)^\S+ \S+ INFO .*\n", "", self.log)

    def key(self, owner: str) -> Path:
        path = self.folder / f"{owner}.key"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

    def public_key(self, owner: str) -> str:
        return self.key(owner).with_suffix(".key.pub").read_text()

    def invite(self, *arguments: str) -> str:
        """What `dragonwood invite` prints for this server."""
        line = [*DRAGONWOOD, "invite", "--data-dir", str(self.folder / "data"), *arguments]
        return subprocess.run(line, capture_output=True, text=True, check=True).stdout

    def connect_invited(self, owner: str, size: tuple[int, int] = (80, 24), *, plain: bool = False) -> Pty:
        """Invite a guest, who connects and types the code. The server needs --invite-only, or keys."""
        code = code_in(self.invite(owner))
        guest = self.connect(owner, size=size, plain=plain)
        guest.wait_for("(?m)^> ")
        guest.send(code + ENTER)
        guest.until(lambda: b"lets you in" in guest.output)
        return guest

    def options(self, owner: str) -> list[str]:
        settings = [
            f"Port={self.port}",
            f"IdentityFile={self.key(owner)}",
            f"UserKnownHostsFile={self.folder / 'known_hosts'}",
            *(
                "IdentitiesOnly=yes",
                "IdentityAgent=none",
                "BatchMode=yes",
                "StrictHostKeyChecking=accept-new",
            ),
            "SendEnv=LANG NO_COLOR COLORTERM",
        ]
        return ["-F", "/dev/null", *(word for setting in settings for word in ("-o", setting))]

    def refused(
        self, owner: str, *flags: str, command: Sequence[str | Path] = (), name: str = "", batch: bool = True
    ) -> str:
        """All that ssh prints when it has no terminal of its own, and does not get to play."""
        line = [
            "ssh",
            "-o",
            f"BatchMode={'yes' if batch else 'no'}",
            *self.options(owner),
            *flags,
            "-l",
            name or owner,
            "127.0.0.1",
            *command,
        ]
        done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
        assert done.returncode != 0
        return done.stdout + done.stderr

    def connect(
        self,
        owner: str,
        name: str = "",
        env: Mapping[str, str] | None = None,
        size: tuple[int, int] = (80, 24),
        *,
        plain: bool = False,
    ) -> Pty:
        line = ["ssh", "-t", *self.options(owner), "-l", name or owner, "127.0.0.1"]
        return self.enter_context(Pty([*line, "plain"] if plain else line, env, size))


def code_in(invitation: str) -> str:
    """Return the code in the message that `dragonwood invite` printed."""
    found = re.search(r"\b\w{4}(-\w{4}){3}\b", invitation)
    assert found, invitation
    return found[0]


def open_table(guest: Pty, *, with_bot: bool = False) -> None:
    """From the lobby, open a table for two people, which this guest starts."""
    guest.click("Open a new table")
    guest.wait_for("Who starts")
    guest.send(DOWN + (RIGHT * 2 if with_bot else "") + DOWN * 2 + RIGHT)
    guest.wait_for("seat 1")
    guest.press(ENTER, "Waiting for 1 more")


def join_table(guest: Pty) -> None:
    """From the lobby, join the first table that has a free seat."""
    guest.click("Join")
    guest.wait_for(r"\[ Watch \]")
    guest.press(ENTER, "to play")
