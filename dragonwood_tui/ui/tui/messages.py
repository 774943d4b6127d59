"""What screens ask of the app."""

from dataclasses import dataclass

from textual.message import Message

from dragonwood_tui.play.table.commands import Command, Reply


@dataclass
class Replied(Message):
    """Act on a controller's reply. A screen with no controller may make one up, to sit at a table or quit."""

    reply: Reply | None


@dataclass
class Commanded(Message):
    """Pass this to the controller of the table in play."""

    command: Command


class Quit(Message):
    """Leave the game, saving any table in play."""


@dataclass
class SettingChanged(Message):
    """Apply the display setting of this name, which the player has just changed."""

    name: str
