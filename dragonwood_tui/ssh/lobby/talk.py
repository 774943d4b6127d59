"""Who is online, what they have said, and who has muted whom."""

import time
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from dragonwood_tui.play.live_game import Notice
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import printable

KEPT = 50  # messages in a room
_MARKS_PER_LETTER = 3  # more can be stacked to write over the lines above and below


@dataclass(frozen=True)
class ChatMessage(Notice):
    """A line of talk, or of news about a guest. It is hidden from anyone who has muted that guest."""

    person_id: str
    text: str
    after: int = 0  # how many of the game's events came before it
    number: int = field(default_factory=count().__next__, compare=False)  # orders the messages of all rooms


class ChatRoom:
    """The lobby's talk, or one table's. A table keeps its own in its notes."""

    def __init__(self, tell: Callable[[ChatMessage], object], events: Callable[[], int] = lambda: 0) -> None:
        self.lines: deque[ChatMessage] = deque(maxlen=KEPT)
        self.tell = tell
        self.events = events

    def add(self, person_id: str, text: str) -> None:
        """Keep a message and announce it. The id is "" for news that cannot be muted."""
        self.lines.append(ChatMessage(person_id, text, self.events()))
        self.tell(self.lines[-1])


class OnlineGuests:
    """Who is online, whom each has muted, and how soon each may talk again."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.online: dict[str, str] = {}  # names, by id
        self.muted: defaultdict[str, set[str]] = defaultdict(set)
        self._refilled_at: dict[str, float] = {}  # when each guest may send a whole burst again

    def depart(self, person_id: str) -> None:
        """Mark a guest as offline. Their rate limit and their mutes outlast the login."""
        self.online.pop(person_id, None)
        self._refilled_at = {who: at for who, at in self._refilled_at.items() if at > time.monotonic()}

    def count_message(self, person_id: str) -> None:
        """Count one message or offer against the limit on their rate."""
        now, limits = time.monotonic(), self.limits
        refilled = max(now, self._refilled_at.get(person_id, now)) + limits.talk_seconds
        if refilled - now > limits.talk_burst * limits.talk_seconds:
            raise BadInput(
                f"Not sent: after {limits.talk_burst} at once, the limit is one in {limits.talk_seconds:g} s."
            )
        self._refilled_at[person_id] = refilled

    def say(self, room: ChatRoom, person_id: str, name: str, text: str) -> None:
        """Add a guest's message to a room. Raises `BadInput` if it is too long, or comes too soon."""
        if len(text := _tidied(text)) > self.limits.talk_length:
            raise BadInput(f"Not sent: the limit is {self.limits.talk_length} characters.")
        if text:
            self.count_message(person_id)
            room.add(person_id, f"{name} says: {text}")

    def toggle_mute(self, person_id: str, other: str) -> None:
        """Mute `other` for this guest, or unmute them."""
        self.muted[person_id] ^= {other}


def _tidied(text: str) -> str:
    """Reduce text to one printable line, with few combining marks on each letter."""
    kept, marks = [], 0
    for character in printable(" ".join(text.split())):
        marks = marks + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
        if marks <= _MARKS_PER_LETTER:
            kept.append(character)
    return "".join(kept)
