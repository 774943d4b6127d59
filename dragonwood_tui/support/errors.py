"""Problems that a user is told of in one line, with no traceback. One is an extra that is not installed."""

import importlib
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from dragonwood_tui.support.text import printable, shell_words

LIBRARIES = {"ssh": "asyncssh", "tune": "cma", "cluster": "distributed", "rl": "pettingzoo"}
_NAME = "dragonwood-tui"


class Problem(Exception):
    """The work could not be done."""

    exit_code = 1

    def __str__(self) -> str:
        return printable(super().__str__())


class BadInput(Problem):
    """A flag, a name or a file is at fault."""

    exit_code = 2


def cause(error: Exception | str) -> str:
    """Return an error's message. That of an OSError is only its reason, in lower case."""
    return (error.strerror or str(error)).lower() if isinstance(error, OSError) else str(error)


@contextmanager
def trying_to(task: str) -> Iterator[None]:
    """Turn an OSError in the block into a `Problem`, such as "Cannot write a.toml: permission denied."."""
    try:
        yield
    except OSError as error:
        raise Problem(f"Cannot {task}: {cause(error)}.") from error


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library that comes with one of our extras, or say how to get it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # asyncssh warns of old ciphers, and cma of having no plots
            return importlib.import_module(module)
    except ImportError as error:
        raise Problem(missing_extra(extra)) from error


def missing_extra(extra: str) -> str:
    """Return the message that says how to install an extra.

    Its command also names the extras that are here already, since uv and pipx would remove them.
    """
    extras = ",".join(name for name, library in LIBRARIES.items() if name == extra or find_spec(library))
    installer, source, editable = _origin()
    home, python = Path(sys.prefix), shell_words(sys.executable)
    if (home / "uv-receipt.toml").exists():
        command = "uv tool install --force"
    elif (home / "pipx_metadata.json").exists():
        command = "pipx install --force"
    else:
        command = f"uv pip install --python {python}" if installer == "uv" else f"{python} -m pip install"
    target = f"{_NAME}[{extras}] @ {source}" if source.startswith("git+") else f"{source or '.'}[{extras}]"
    where = "Run" if source else "In the Dragonwood source folder, run"
    if editable:
        command += " --editable"
    return f"This needs the '{extra}' extra. {where}: {command} {shell_words(target)}"


def _origin() -> tuple[str, str, bool]:
    """Return which program installed us, from which folder, file or repository, and whether editably."""
    from importlib import metadata  # slow to import, and seldom needed
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    # Look only in site-packages: a checkout's own metadata does not say how it was installed.
    folders = [folder for folder in sys.path if folder.endswith("-packages")]
    for package in metadata.distributions(name=_NAME, path=folders):
        installer = (package.read_text("INSTALLER") or "").strip()
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        url = urlsplit(origin.get("url", ""))
        if "vcs_info" in origin:
            revision = origin["vcs_info"].get("requested_revision")
            return installer, f"git+{origin['url']}{f'@{revision}' if revision else ''}", False
        if url.scheme == "file" and Path(path := url2pathname(url.path)).exists():
            return installer, path, origin.get("dir_info", {}).get("editable", False)
        return installer, "", False
    return "", "", False
