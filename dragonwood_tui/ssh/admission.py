"""Which keys may log in."""

import logging
from pathlib import Path

import asyncssh

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.reading import read_text
from dragonwood_tui.support.text import printable

log = logging.getLogger("dragonwood")

# Options that hold here: asyncssh checks `from`, and the server forwards nothing and runs nothing.
_HONOURED = {
    *("from", "pty", "restrict", "permitopen", "permitlisten", "no-user-rc", "user-rc"),
    *(f"{no}{kind}-forwarding" for no in ("", "no-") for kind in ("port", "agent", "x11")),
}


class Gate:
    """With no file, every key is admitted."""

    def __init__(self, path: Path | None) -> None:
        self.path = path

    def _lines(self) -> list[tuple[int, asyncssh.SSHAuthorizedKeys]]:
        """Read afresh, so that a key can be added or withdrawn while the server runs."""
        found = []
        for number, line in enumerate(read_text(self.path).split("\n") if self.path else [], 1):
            if line.strip() and not line.lstrip().startswith("#"):
                try:
                    found.append((number, asyncssh.import_authorized_keys(line)))
                except ValueError:
                    log.warning(
                        "%s, line %d: this is not a public key, so it admits nobody.", self.path, number
                    )
        return found

    def check(self) -> None:
        """Raise if the file cannot be read, and warn of what is wrong in it."""
        if self.path and not self._lines():
            log.warning("%s has no keys yet, so nobody can log in.", self.path)

    def refusal(self, key: asyncssh.SSHKey, address: str) -> str | None:
        """None if the key may log in. Otherwise what to tell its owner, which may be nothing."""
        if self.path is None:
            return None
        try:
            lines = self._lines()
        except BadInput as error:
            log.warning("%s Nobody can log in until that is mended.", error)
            return ""
        for number, line in lines:
            options = line.validate(key, address, address)
            if options is not None:
                # asyncssh enforces `from` only in lower case, so another spelling is not honoured.
                unmet = [
                    name
                    for name in options
                    if name.lower() not in _HONOURED or name.lower() == "from" != name
                ]
                names = {name.lower() for name in options}
                unmet += ["restrict, without pty"] if "restrict" in names and "pty" not in names else []
                if not unmet:
                    return None
                reason = printable(f"its line has the option '{unmet[0]}', which this game cannot honour")
                log.warning("%s, line %d: refused the key, since %s.", self.path, number, reason)
                return f"Your key is refused: {reason}."
        return ""
