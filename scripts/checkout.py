"""Sets a checkout up: makes .venv, installs into it, and compiles, each only if it is out of date.

It may be stopped at any moment, and several copies may run at once. It needs only the standard library.
"""

import argparse
import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dragonwood_tui.support.version import LOCK_FILE, WAITING
from scripts import native
from scripts.native import PIP, PYTHON, ROOT, VENV

INSTALL_LOG, COMPILE_LOG = VENV / "install.log", VENV / "compile.log"
INCLUDES = {"bench": ["dev"]}  # the extras that come with another
NICENESS = 15


def say(text: str, end: str = "\n") -> None:
    """Print to standard error, since standard output belongs to the command that follows."""
    print(text, end=end, file=sys.stderr, flush=True)


def try_lock(file: IO[str]) -> bool:
    """Lock a file until it is closed, or return False if another process holds it."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # some network drives have no locks
        pass
    return True


@contextmanager
def locked(path: Path, waiting: str) -> Iterator[None]:
    """Hold the lock on a file. If that means a wait, say `waiting` first."""
    with path.open("a") as file:
        if not try_lock(file):
            say(waiting)
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def run_step(title: str, command: Sequence[str | Path], log: Path, **variables: str) -> bool:
    """Run a command with its output in `log`, printing a dot a second. Return whether it succeeded."""
    say(f"{title} ", end="")
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env=os.environ | variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process,
    ):
        while process.poll() is None:
            say(".", end="")
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    say(" failed." if process.returncode else " done.")
    return process.returncode == 0


def is_installed(extras: str) -> bool:
    """Whether these extras have been installed since the project's requirements last changed."""
    marker = VENV / f"installed-{extras}"
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "setup.py"))
    return marker.exists() and marker.stat().st_mtime >= changed


def install(extras: str) -> None:
    """Make .venv, and install the checkout there, uncompiled. Exits if that fails."""
    # Python compiles a module to bytecode when it is first imported, and most never are.
    command = [*PIP, "install", "--no-compile", "--editable", "." if extras == "game" else f".[{extras}]"]
    if not (VENV / "installed-game").exists():
        command.append("--ignore-installed")  # an interrupted install may have left half a library
    has_venv = (VENV / "bin" / "pip").exists() or run_step(
        "Making .venv", [sys.executable, "-m", "venv", VENV], INSTALL_LOG
    )
    if not has_venv or not run_step("Installing", command, INSTALL_LOG, DRAGONWOOD_COMPILE_LATER="1"):
        sys.exit(INSTALL_LOG.read_text(errors="replace"))
    for name in (extras, *INCLUDES.get(extras, []), "game"):
        (VENV / f"installed-{name}").touch()


def warn_of_zig() -> None:
    """Say so if the compile is going to fetch Zig."""
    if native.means() == ["headers"]:
        say("There is no C compiler, so this borrows Zig's from PyPI. DRAGONWOOD_NO_ZIG=1 declines that.")


def compile_now() -> None:
    """Compile, or wait for the compile that is under way, and say so if the build stays interpreted."""
    with locked(LOCK_FILE, WAITING):
        if native.is_due():
            warn_of_zig()
            if not run_step("Compiling the engine", [PYTHON, "-m", "scripts.native"], COMPILE_LOG):
                sys.exit(COMPILE_LOG.read_text(errors="replace"))
    if not native.is_in_place():
        subprocess.run([VENV / "bin" / "dragonwood", "--version"], stdout=sys.stderr, check=False)
        say("It plays the same games, but its bots are much slower. See docs/installing.md.")


def compile_in_background() -> None:
    """Start a compile that goes on after this process ends, unless one is under way."""
    with LOCK_FILE.open("a") as lock:
        if not try_lock(lock) or not native.is_due():
            return
        warn_of_zig()
        say("Compiling the engine in the background, for next time. You can play meanwhile.")
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # inherited, so that closing the terminal does no harm
        with COMPILE_LOG.open("w") as log:
            subprocess.Popen(
                ["nice", "-n", str(NICENESS), PYTHON, "-m", "scripts.native"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],  # it holds the lock from its first moment to its last
                # Out of Ctrl-C's reach. In a session of its own, Linux could ignore its low priority.
                process_group=0,
            )


def main() -> None:
    """Bring the checkout up to date, as the arguments ask."""
    parser = argparse.ArgumentParser("scripts/setup", description=__doc__)
    parser.add_argument("extras", nargs="?", default="game", help="dev, bench, or a list such as ssh,tune")
    parser.add_argument("--background", action="store_true", help="do not wait for the compile")
    options = parser.parse_args()
    VENV.mkdir(exist_ok=True)
    with locked(VENV / "install.lock", "Waiting for another copy, which is setting up."):
        if not is_installed(options.extras):
            install(options.extras)
            if options.background:
                say("Wherever the game or its manual says to type `dragonwood`, you can type scripts/play.")
    if os.environ.get("DRAGONWOOD_INTERPRETED"):
        return
    if options.background:
        compile_in_background()
    else:
        compile_now()


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        say("\nStopped. Run it again to go on.")
        sys.exit(130)
