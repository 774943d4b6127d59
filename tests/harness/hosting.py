"""A server on loopback with real OpenSSH clients, for the benchmarks and the tests."""

import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from tests.harness.terminal import DOWN, DRAGONWOOD, ENTER, RIGHT, Pty


class Server(ExitStack):
    def __init__(self, folder: Path, *flags: str | Path, program: list[str] = DRAGONWOOD) -> None:
        super().__init__()
        self.folder = folder
        self.port = "0"
        (folder / "host.toml").write_text('[ui]\nspeed = "instant"\n')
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

    def key(self, owner: str) -> Path:
        path = self.folder / f"{owner}.key"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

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

    def refused(self, owner: str, *flags: str, command: Sequence[str | Path] = (), name: str = "") -> str:
        """All that ssh prints when it has no terminal of its own, and does not get to play."""
        line = ["ssh", *self.options(owner), *flags, "-l", name or owner, "127.0.0.1", *command]
        done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
        assert done.returncode != 0
        return done.stdout + done.stderr

    def connect(
        self,
        owner: str,
        name: str = "",
        env: Mapping[str, str] | None = None,
        size: tuple[int, int] = (80, 24),
    ) -> Pty:
        return self.enter_context(
            Pty(["ssh", *self.options(owner), "-l", name or owner, "127.0.0.1"], env, size)
        )


def open_table(guest: Pty, with_bot: bool = False) -> None:
    """From the lobby, open a table for two people, which this guest starts."""
    guest.click("Open a new table")
    guest.wait_for("Who starts")
    guest.send(DOWN + RIGHT * 2 * with_bot + DOWN * 2 + RIGHT)
    guest.wait_for("seat 1")
    guest.press(ENTER, "Waiting for 1 more")


def join_table(guest: Pty) -> None:
    guest.click("Join")
    guest.wait_for("Watch *│")
    guest.press(ENTER, "to play")
