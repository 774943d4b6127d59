"""A table, line by line: it passes typed lines to the controller, and says what has changed."""

import asyncio

from dragonwood_tui.config.keys import AIMS
from dragonwood_tui.engine.actions import Capture, Give
from dragonwood_tui.engine.cards import ATTACKS, card
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.commands import (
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
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.snapshot import Stage
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.ui.plain.telling import Teller
from dragonwood_tui.words import aiming
from dragonwood_tui.words.cards import in_notation


class PlainTable:
    def __init__(self, controller: Controller, dialogue: Dialogue, lingers: bool) -> None:
        """With `lingers` it stays after the game, for a review or a rematch."""
        self.controller = controller
        self.dialogue = dialogue
        self.lingers = lingers
        self.teller = Teller(controller, dialogue)
        self.changed = asyncio.Event()
        controller.on_change = self.changed.set
        controller.covers_hands = False  # what was drawn has been said, and stays in sight until Enter
        if controller.allows(Do.FASTER):
            controller.table.speed = "instant"

    async def play(self) -> Sit | Show:
        """Until the player goes elsewhere."""
        controller = self.controller
        running = asyncio.create_task(controller.run())
        running.add_done_callback(lambda _: self.changed.set())
        self.teller.greet()
        try:
            while not running.done():
                self.changed.clear()
                if controller.behind:
                    controller.catch_up()
                self.teller.tell()
                if controller.pending_reply:
                    if away := await self.follow(controller.take_pending_reply()):
                        return away
                    continue
                if controller.snapshot.stage is Stage.OVER and not self.lingers:
                    return Show.EXIT
                if (typed := await self.listen()) is not None and (away := await self.obey(typed)):
                    return away
            await running
            return Show.EXIT
        finally:
            running.cancel()

    async def listen(self) -> str | None:
        """A typed line, or None if the table changed first."""
        controller = self.controller
        if controller.snapshot.stage is Stage.WATCHING:
            await self.changed.wait()
            return None
        if (
            controller.snapshot.stage is Stage.HAND_OVER
            and self.teller.hand_in_sight
            and self.dialogue.on_screen
        ):
            await self.dialogue.ask("Press Enter to hide your hand.", careful=True)
            self.dialogue.say("\n" * 60)
            controller.guard.hold_enter()
        self.teller.hand_in_sight = controller.snapshot.stage is Stage.DECIDING
        return await self.dialogue.ask(self.teller.prompt(), careful=controller.guard.holding_enter)

    async def obey(self, typed: str) -> Sit | Show | None:
        try:
            return await self.carry_out(typed)
        except IllegalAction as error:
            self.dialogue.say(f"{self.controller.voice(str(error))} {self.advice()}")
        except Problem as problem:
            self.dialogue.say(self.controller.account.explain(problem))
        return None

    async def carry_out(self, typed: str) -> Sit | Show | None:
        word = self.dialogue.command_in(typed)
        if self.teller.answer(word) or await pages.read_out(self.dialogue, word):
            return None
        return await self.follow(self.do(self.command_for(word)))

    def advice(self) -> str:
        return f"Type {self.dialogue.key('help')} for help."

    def command_for(self, word: str) -> Command:
        selection = self.controller.snapshot.selection
        if command := BY_NAME.get(word):
            if not self.controller.allows(command):
                raise IllegalAction("That does nothing just now.")
            return command
        if not word:
            return Do.CONFIRM
        if word in AIMS:
            return Aim(AIMS.index(word))
        if selection is None:
            raise IllegalAction("That does nothing just now.")
        if word in ATTACKS[: len(aiming.kinds(selection.view))]:
            return Switch(ATTACKS.index(word))
        move = in_notation(word)
        return Make(
            Give(card(move.removeprefix("give ").strip()))
            if selection.giving
            else read_move(selection.view.board, move)
        )

    def do(self, command: Command | None) -> Reply | None:
        reply, selection = (
            self.controller.do(command) if command else None,
            self.controller.snapshot.selection,
        )
        if isinstance(command, Aim) and selection and isinstance(selection.action, Capture):
            self.teller.attacks(selection)
        elif command is Do.SORT:
            self.teller.answer("hand")
        return reply

    async def follow(self, reply: Reply | None) -> Sit | Show | None:
        dialogue, controller = self.dialogue, self.controller
        match reply:
            case Question(text, verb, yes):
                return await self.follow(self.do(yes if await dialogue.agrees(text, verb) else None))
            case Menu(title, entries):
                return await self.follow(self.do(await dialogue.choose(title, entries)))
            case Request(text, _, limit, then):
                return await self.follow(self.do(then((await dialogue.ask(text))[:limit])))
            case Work(result):
                return await self.follow(await result())
            case Show.SETTINGS:
                controller.settings_changed(await pages.settings(dialogue))
            case Show.REVIEW:
                await pages.review(dialogue, controller.table.record, controller.private_seats)
            case Show.REPLAY:
                await pages.replay(dialogue, controller.table.record, controller.private_seats)
            case Sit() | Show.MAIN_MENU | Show.EXIT:
                return reply
            case Show():
                self.teller.show(reply)
        return None
