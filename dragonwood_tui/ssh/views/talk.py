"""The line for talking, and the guard that keeps talk from being taken for commands."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Grid, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from dragonwood_tui.config.keys import PHRASES, key_for
from dragonwood_tui.play.scene import Control
from dragonwood_tui.ssh.lobby.account import GuestAccount
from dragonwood_tui.ssh.lobby.talk import ChatRoom
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.dialogs import Dialog
from dragonwood_tui.ui.tui.widgets.button import ActionButton, text_field

HOLD = 0.4  # seconds for which a costly key waits, in case it begins a word
_AFTER_UNBOUND_KEY = 2.0  # seconds; an unbound letter more surely begins a word, so wait longer for the next
_COSTLY = ("reload", "undo", "quit", "accept", "decline", "stand_in")  # harmful if typed by mistake
_EARLIER_LINES = 3


class Intent(Enum):
    """What to do with a key: obey it as a command, hold it for a moment, or start talking."""

    OBEY = auto()
    HOLD = auto()
    TALK = auto()


class TypingDetector:
    """Tells commands from the first letters of a sentence, by how closely another letter follows."""

    def __init__(self) -> None:
        self.text = ""
        self.until = 0.0  # a letter before then carries on from `text`
        self.space_continues = False  # whether a space would carry on from it too
        self.last_at = 0.0

    def judge(self, character: str, command: str, at: float) -> Intent:
        """Decide what to do with a key pressed at the time `at`, which is bound to `command`, if any."""
        follows = at < self.until and (character.isalpha() or (character == " " and self.space_continues))
        recent, self.last_at = at - self.last_at < _AFTER_UNBOUND_KEY, at
        if follows and not (command and character == self.text[-1]):  # a key pressed twice is no word
            self.text, self.until = self.text + character, 0.0
            return Intent.TALK
        if not character.isalpha():
            self.text, self.until = "", 0.0
            return Intent.OBEY
        self.text = (self.text if recent and not command else "") + character
        self.space_continues = not command or command in _COSTLY
        self.until = at + (HOLD if command else _AFTER_UNBOUND_KEY)
        return Intent.HOLD if command in _COSTLY else Intent.OBEY


class TalkScreen(Dialog[None]):
    """The line for talking, with the ready-made phrases. It covers only the bottom of the screen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bound("confirm", "send"),
        *(bound(name, f"phrase({name!r})") for name in PHRASES),
    ]
    AUTO_FOCUS = "Input"

    account: GuestAccount

    def __init__(self, account: GuestAccount, room: ChatRoom, speaker: str, typed: str) -> None:
        super().__init__(account, "")
        self.remove_class("dialog")
        self.room = room
        self.speaker = speaker
        self.field = text_field(typed, "say", account.lobby.limits.talk_length)
        self.field.select_on_focus = False
        self.field.placeholder = "Say something"

    def body(self) -> Iterable[Widget]:
        keys = self.account.config.keys
        earlier = "\n".join(message.text for message in self.account.heard(self.room)[-_EARLIER_LINES:])
        phrases = [
            ActionButton(f"{key_for(keys, name)} {words}", partial(self.action_phrase, name))
            for name, words in PHRASES.items()
        ]
        lines = [Static(Content(earlier), id="earlier")] if earlier else []
        yield Vertical(*lines, Grid(*phrases, id="phrases", classes="squeezes"), self.field, id="talk")

    def controls(self) -> list[Control]:
        return [("send", "confirm"), ("cancel", "back")]

    def on_input_submitted(self, _: Input.Submitted) -> None:
        if self.is_active:
            self.action_send()

    def action_send(self) -> None:
        self.send(self.field.value)

    def action_phrase(self, name: str) -> None:
        self.send(PHRASES[name])

    def send(self, text: str) -> None:
        """Send the text and close, or stay open and show why it was not sent."""
        try:
            self.account.say(self.room, self.speaker, text)
        except BadInput as error:
            self.show_flash(str(error))
        else:
            self.dismiss(None)
