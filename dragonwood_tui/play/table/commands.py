"""What a front end can tell a controller, and what it may be told to do in return."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from dragonwood_tui.engine.actions import Action
from dragonwood_tui.play.live_game import Table


class Do(Enum):
    """A command that needs no detail. Its value is its name in `[keys]`, and in the line-by-line game."""

    RELOAD = "reload"
    CONFIRM = "confirm"
    TOGGLE = "toggle"
    BACK = "back"
    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"
    COUNT = "count"
    HINT = "hint"
    UNDO = "undo"
    RESIGN = "resign"
    SORT = "sort"
    LOG = "log"
    DISCARDS = "discards"
    FASTER = "faster"
    SLOWER = "slower"
    SAVE_AS = "save_as"
    STAND_IN = "stand_in"
    TALK = "talk"
    PEOPLE = "people"
    ACCEPT = "accept"
    DECLINE = "decline"
    NUDGE = "nudge"
    FILL = "fill"
    NEXT_TABLE = "next_table"
    KEEP_RELOADING = "keep_reloading"
    LEAVE_TO_BOT = "leave_to_bot"
    HELP = "help"
    MENU = "menu"
    SETTINGS = "settings"
    REMATCH = "rematch"
    REVIEW = "review"
    REPLAY = "replay"
    LEAVE = "leave"
    QUIT = "quit"


BY_NAME = {command.value: command for command in Do}


@dataclass(frozen=True)
class Aim:
    """Aim at a Landscape card."""

    place: int  # in the Landscape, from 0


@dataclass(frozen=True)
class Pick:
    """Add a card or a one-use enhancement to the selection, or take it out."""

    index: int  # in the hand's row


@dataclass(frozen=True)
class Switch:
    """Select another kind of attack on the same target."""

    kind: int  # of attack


@dataclass(frozen=True)
class Make:
    """Make a whole move, without selecting it first."""

    action: Action


@dataclass(frozen=True)
class Answer:
    """A player's yes to a `Question`, or their pick from a `Menu`. It holds what the controller then does."""

    act: Callable[[], "Reply | None"]


Command = Do | Aim | Pick | Switch | Make | Answer
NOTHING = Answer(lambda: None)


@dataclass(frozen=True)
class Question:
    """Ask the player yes or no, with no as the default."""

    text: str
    verb: str
    yes: Command


@dataclass(frozen=True)
class Menu:
    """Let the player pick one of these commands."""

    title: str
    entries: Mapping[Command, str]


@dataclass(frozen=True)
class Request:
    """Ask the player for a line of text."""

    text: str
    value: str
    limit: int
    then: Callable[[str], Command]


@dataclass(frozen=True)
class Work:
    """Await this, without holding up other commands. It gives the next reply."""

    result: Callable[[], Awaitable["Reply | None"]]


@dataclass(frozen=True)
class Sit:
    """Leave this table for another."""

    table: Table


class Show(Enum):
    """Open a page or another screen."""

    LOG = auto()
    DISCARDS = auto()
    HELP = auto()
    TALK = auto()
    TABLE = auto()
    SETTINGS = auto()
    RESULT = auto()
    REVIEW = auto()
    REPLAY = auto()
    MAIN_MENU = auto()
    EXIT = auto()


Reply = Question | Menu | Request | Work | Sit | Show
Handler = Callable[[], Reply | None]
