"""What screens ask of the app."""

from dataclasses import dataclass
from pathlib import Path

from textual.message import Message

from dragonwood_tui.play.commands import Command, Reply


@dataclass
class Replied(Message):
    """Act on a controller's reply. A screen with no controller may make one up, to sit at a table or quit."""

    reply: Reply | None


@dataclass
class Commanded(Message):
    """Pass this to the controller of the table in play."""

    command: Command


class Quit(Message):
    pass


@dataclass
class OpenSave(Message):
    path: Path


@dataclass
class SettingChanged(Message):
    name: str
