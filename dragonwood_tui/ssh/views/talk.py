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
from dragonwood_tui.ssh.lobby.guest import GuestAccount
from dragonwood_tui.ssh.lobby.talk import Room
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.dialogs import Dialog
from dragonwood_tui.ui.tui.widgets.button import ActionButton, text_field

HOLD = 0.4  # seconds for which a costly key waits, in case it begins a word
_AFTER_A_STRAY = 2.0  # a letter that does nothing is stronger evidence, so the next may come later
_COSTLY = ("reload", "undo", "quit", "accept", "decline", "stand_in")
_EARLIER_LINES = 3


class Intent(Enum):
    OBEY = auto()
    HOLD = auto()
    TALK = auto()


class Typing:
    """Tells commands from the first letters of a sentence, by how closely another letter follows."""

    def __init__(self) -> None:
        self.text = ""
        self.until = 0.0  # a letter before then carries on from `text`
        self.wary = False  # whether a space would carry on too
        self.last_at = 0.0

    def judge(self, character: str, command: str, at: float) -> Intent:
        """`command` is the one that the key is bound to, if any."""
        follows = at < self.until and (character.isalpha() or (character == " " and self.wary))
        recent, self.last_at = at - self.last_at < _AFTER_A_STRAY, at
        if follows and not (command and character == self.text[-1]):  # a key pressed twice is no word
            self.text, self.until = self.text + character, 0.0
            return Intent.TALK
        if not character.isalpha():
            self.text, self.until = "", 0.0
            return Intent.OBEY
        self.text = (self.text if recent and not command else "") + character
        self.wary = not command or command in _COSTLY
        self.until = at + (HOLD if command else _AFTER_A_STRAY)
        return Intent.HOLD if command in _COSTLY else Intent.OBEY


class TalkScreen(Dialog[None]):
    """It covers only the bottom of the screen behind."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bound("confirm", "send"),
        *(bound(name, f"phrase({name!r})") for name in PHRASES),
    ]
    AUTO_FOCUS = "Input"

    account: GuestAccount

    def __init__(self, account: GuestAccount, room: Room, speaker: str, typed: str) -> None:
        super().__init__(account, "")
        self.remove_class("dialog")
        self.room = room
        self.speaker = speaker
        self.field = text_field(typed, "say", account.lobby.limits.talk_length)
        self.field.select_on_focus = False
        self.field.placeholder = "Say something"

    def body(self) -> Iterable[Widget]:
        keys = self.account.config.keys
        earlier = "\n".join(said.text for said in self.account.heard(self.room)[-_EARLIER_LINES:])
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
        try:
            self.account.say(self.room, self.speaker, text)
        except BadInput as error:
            self.show_flash(str(error))
        else:
            self.dismiss(None)
