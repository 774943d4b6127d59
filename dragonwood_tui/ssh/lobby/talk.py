"""Who is online, what they have said, and who has muted whom."""

import time
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from dragonwood_tui.play.table import Notice
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, printable

KEPT = 50  # lines in a room
_MARKS_A_LETTER = 3  # more can be stacked to write over the lines above and below


@dataclass(frozen=True)
class Said(Notice):
    """A line of talk, or of news about a guest. Whoever has muted that guest hears neither."""

    fingerprint: str
    text: str
    after: int = 0  # how many of the game's events came before it


class Room:
    """The lobby's talk, or one table's. It is not saved."""

    def __init__(self, tell: Callable[[Said], object], events: Callable[[], int] = lambda: 0) -> None:
        self.lines: deque[Said] = deque(maxlen=KEPT)
        self.tell = tell
        self.events = events

    def add(self, fingerprint: str, text: str) -> None:
        self.lines.append(Said(fingerprint, text, self.events()))
        self.tell(self.lines[-1])


class Guests:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.online: dict[str, str] = {}  # names, by fingerprint
        self.muted: defaultdict[str, set[str]] = defaultdict(set)
        self._rested_at: dict[str, float] = {}  # when each will have a whole burst in hand again

    def arrive(self, fingerprint: str, name: str) -> str:
        """Returns the name to go by, which nobody else online has."""
        taken = {fold(each) for other, each in self.online.items() if other != fingerprint}
        names = (name if n == 1 else f"{name} {n}" for n in count(1))
        self.online[fingerprint] = next(each for each in names if fold(each) not in taken)
        return self.online[fingerprint]

    def depart(self, fingerprint: str) -> None:
        self.online.pop(fingerprint, None)
        self._rested_at = {who: at for who, at in self._rested_at.items() if at > time.monotonic()}

    def spend(self, fingerprint: str) -> None:
        """Count one message or offer against the limit on their rate."""
        now, limits = time.monotonic(), self.limits
        rested = max(now, self._rested_at.get(fingerprint, now)) + limits.talk_seconds
        if rested - now > limits.talk_burst * limits.talk_seconds:
            raise BadInput(
                f"Not sent: after {limits.talk_burst} at once, the limit is one in {limits.talk_seconds:g} s."
            )
        self._rested_at[fingerprint] = rested

    def say(self, room: Room, fingerprint: str, name: str, text: str) -> None:
        if len(text := _tidied(text)) > self.limits.talk_length:
            raise BadInput(f"Not sent: the limit is {self.limits.talk_length} characters.")
        if text:
            self.spend(fingerprint)
            room.add(fingerprint, f"{name} says: {text}")

    def hears(self, fingerprint: str, line: Said) -> bool:
        return line.fingerprint not in self.muted.get(fingerprint, ())

    def toggle_mute(self, fingerprint: str, other: str) -> None:
        self.muted[fingerprint] ^= {other}


def _tidied(text: str) -> str:
    kept, marks = [], 0
    for character in printable(" ".join(text.split())):
        marks = marks + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
        kept += [character] * (marks <= _MARKS_A_LETTER)
    return "".join(kept)
