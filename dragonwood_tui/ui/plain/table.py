"""A table, line by line: it passes typed lines to the controller, and says what has changed."""

import asyncio

from ai.coach import aiming
from dragonwood_tui.config.keys import AIMS
from dragonwood_tui.engine.actions import Give
from dragonwood_tui.engine.cards import ATTACKS, card
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.table.commands import (
    BY_NAME,
    Aim,
    Command,
    Do,
    Make,
    Menu,
    Question,
    Reply,
    Request,
    Show,
    Sit,
    Switch,
    Work,
)
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.snapshot import Stage
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.announcer import Announcer
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words.cards import in_notation

_LINES_TO_SCROLL_AWAY = 60  # enough to push a hand off the screen
_NOT_NOW = "That does nothing just now."


class PlainTable:
    """One table, played line by line."""

    def __init__(self, controller: Controller, dialogue: Dialogue) -> None:
        self.controller = controller
        self.dialogue = dialogue
        self.announcer = Announcer(controller, dialogue)
        self.hand_in_sight = False  # whether a hand is still on the screen, for the next player to see
        self.changed = asyncio.Event()
        controller.on_change = self.changed.set
        controller.covers_hands = False  # `listen` scrolls a hand away itself, after asking
        if controller.allows(Do.FASTER):
            controller.table.speed = "instant"

    async def play(self, *, stay_after_game: bool) -> Sit | Show:
        """Play until the player leaves the table or, unless it stays, the game ends. Returns where to go."""
        controller = self.controller
        running = asyncio.create_task(controller.run())
        running.add_done_callback(lambda _: self.changed.set())
        self.announcer.greet()
        try:
            while not running.done():
                self.changed.clear()
                if controller.behind:
                    controller.catch_up()
                self.announcer.announce_changes()
                if controller.pending_reply:
                    if destination := await self.follow(controller.take_pending_reply()):
                        return destination
                    continue
                if controller.snapshot.stage is Stage.OVER and not stay_after_game:
                    return Show.EXIT
                if (typed := await self.listen()) is not None and (
                    destination := await self.handle_line(typed)
                ):
                    return destination
            await running
            return Show.EXIT
        finally:
            running.cancel()

    async def listen(self) -> str | None:
        """Prompt for a line and return it, or return None if the table changes first."""
        controller = self.controller
        if controller.snapshot.stage is Stage.WATCHING:
            await self.changed.wait()
            return None
        if controller.snapshot.stage is Stage.HAND_OVER and self.hand_in_sight and self.dialogue.on_screen:
            await self.dialogue.ask("Press Enter to hide your hand.", ignore_typed_ahead=True)
            self.dialogue.say("\n" * _LINES_TO_SCROLL_AWAY)
            controller.guard.hold_enter()
        self.hand_in_sight = controller.snapshot.stage is Stage.DECIDING
        return await self.dialogue.ask(
            self.announcer.prompt(), ignore_typed_ahead=controller.guard.holding_enter
        )

    async def handle_line(self, typed: str) -> Sit | Show | None:
        """Carry out a typed line, and say what is wrong with it if that fails."""
        try:
            return await self.carry_out(typed)
        except IllegalAction as error:
            self.dialogue.say(f"{self.controller.voice(str(error))} {self.advice()}")
        except Problem as problem:
            self.dialogue.say(self.controller.account.explain(problem))
        return None

    async def carry_out(self, typed: str) -> Sit | Show | None:
        """Answer a typed question or pass on a command. Returns where to go, if it leaves the table."""
        word = self.dialogue.command_in(typed)
        deck = self.controller.table.game.board.rules.deck
        if self.announcer.answer(word) or await pages.read_out(self.dialogue, word, deck):
            return None
        return await self.follow(self.do(self.command_for(word)))

    def advice(self) -> str:
        """Return the sentence that follows a refusal."""
        return f"Type {self.dialogue.key('help')} for help."

    def command_for(self, word: str) -> Command:
        """Parse what was typed as a command or a move. Raises `IllegalAction` if it is neither."""
        selection = self.controller.snapshot.selection
        if command := BY_NAME.get(word):
            if not self.controller.allows(command):
                raise IllegalAction(_NOT_NOW)
            return command
        if not word:
            return Do.CONFIRM
        if word in AIMS:
            return Aim(AIMS.index(word))
        if selection is None:
            raise IllegalAction(_NOT_NOW)
        if word in ATTACKS[: len(aiming.kinds(selection.view))]:
            return Switch(ATTACKS.index(word))
        move = in_notation(word)
        return Make(
            Give(card(move.removeprefix("give ").strip()))
            if selection.giving
            else read_move(selection.view.board, move)
        )

    def do(self, command: Command | None) -> Reply | None:
        """Pass a command to the controller, say what a screen would have shown, and return the reply."""
        reply = self.controller.do(command) if command else None
        if command is Do.SORT:
            self.announcer.answer("hand")
        return reply

    async def follow(self, reply: Reply | None) -> Sit | Show | None:
        """Act on a controller's reply. Returns where to go, if it leaves the table."""
        dialogue, controller = self.dialogue, self.controller
        match reply:
            case Question(text, verb, yes):
                return await self.follow(self.do(yes if await dialogue.confirm(text, verb) else None))
            case Menu(title, entries):
                return await self.follow(self.do(await dialogue.choose(title, entries)))
            case Request(text, value, limit, then):
                typed = await dialogue.text(text, value, limit)
                return await self.follow(self.do(then(typed) if typed else None))
            case Work(result):
                return await self.follow(await result())
            case Show.SETTINGS:
                controller.settings_changed(await pages.settings(dialogue))
            case Show.RESULT if controller.table.record.terms.guided:
                return await self.follow(self.do(Do.REMATCH))
            case Show.REVIEW:
                await pages.review(dialogue, controller.table.record, controller.private_seats)
            case Show.REPLAY:
                await pages.replay(dialogue, controller.table.record, controller.private_seats)
            case Sit() | Show.MAIN_MENU | Show.EXIT:
                return reply
            case Show():
                self.announcer.show(reply)
        return None
