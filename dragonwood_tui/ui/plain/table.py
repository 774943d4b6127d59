"""A table, line by line: it passes typed lines to the controller, and says what has changed."""

import asyncio

from dragonwood_tui.config.keys import AIMS
from dragonwood_tui.engine.actions import Capture, Give
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import ATTACKS, card
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.commands import (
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
from dragonwood_tui.play.selection import hand_row
from dragonwood_tui.play.sight import Sight, Stage
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words import aiming, narration, position

_HELP = """\
Type one of these, then Enter.
  {reload}: Reload.
  {aim_1} to {aim_5}: hear your attacks on that card, and select the best.
  Enter alone: confirm what is selected.
  strike, stomp, scream or spell: select that attack instead.
  A whole attack, like "stomp 2 R3 B3 +bolt": make it. The number is the Landscape card's.
  A card, like "R3": give it up, when one is owed.
  {hint}: a hint. {discards}: the discards. {log}: the log. {sort}: sort the hand. table: the table again.
  rules. cards. {quit}: save and quit."""
_COMMANDS = {command.value: command for command in Do}


class PlainTable:
    def __init__(self, controller: Controller, dialogue: Dialogue) -> None:
        self.controller = controller
        self.dialogue = dialogue
        self.say = dialogue.say
        self.key = {command: keys[0] for command, keys in controller.account.config.keys.items()}
        self.changed = asyncio.Event()
        self.described: Sight | None = None
        self.told = len(controller.sight.events)
        self.warned = ""

    async def play(self) -> Sit | Show:
        """Until the game is over, or the player goes elsewhere."""
        controller = self.controller
        controller.on_change = self.changed.set
        controller.table.speed = "instant"
        running = asyncio.create_task(controller.run())
        running.add_done_callback(lambda _: self.changed.set())
        self.say(f"Dragonwood: {', '.join(controller.sight.names)}. Type {self.key['help']} for help.")
        try:
            while not running.done():
                self.changed.clear()
                self.catch_up()
                if controller.sight.stage is Stage.OVER:
                    self.say(*position.describe_result(controller.table.record, controller.sight.names))
                    return Show.RESULT
                if controller.sight.stage is Stage.WATCHING:
                    await self.changed.wait()
                elif away := await self.obey(await self.ask()):
                    return away
            await running
            return Show.EXIT
        finally:
            running.cancel()

    def catch_up(self) -> None:
        controller = self.controller
        if controller.behind:
            controller.catch_up()
        sight = controller.sight
        for place, event in enumerate(sight.events[self.told :], self.told):
            self.say(*[narration.roll_in_words(event)] if isinstance(event, Attacked) else [])
            self.say(narration.narrate(event, sight.credits.get(place, sight.names)).text)
        self.told = len(sight.events)
        warning = controller.warning()
        if warning and (warning != self.warned or (controller.table.save_error and sight.selection)):
            self.say(f"WARNING: {warning}")
        self.warned = warning

    def describe(self) -> None:
        view, names = self.controller.sight.view, self.controller.sight.names
        if view.decision == "turn":
            self.say("", *position.describe_table(view, names))
        hand = " ".join(map(str, hand_row(view, self.controller.account.ui.sort, False))) or "empty"
        self.say(f"{names[view.seat]}, your hand: {hand}.")

    async def ask(self) -> str:
        controller, sight = self.controller, self.controller.sight
        if sight is not self.described:
            self.described = sight
            if sight.stage is Stage.HAND_OVER:
                self.say("\n" * 60 if self.dialogue.on_screen else "")  # scroll the last hand out of sight
            else:
                self.describe()
        if controller.safe_at > controller.clock():
            self.dialogue.console.drop_typed_ahead()
        if controller.remark:
            self.say(controller.remark.text)
        return await self.dialogue.ask(self.prompt())

    def prompt(self) -> str:
        controller, selection = self.controller, self.controller.sight.selection
        if selection is None:
            return f"{controller.scene().curtain}, then press Enter."
        if isinstance(selection.action, Capture):
            return f"Selected: {controller.prompt().text} Enter attacks."
        if selection.reloading:
            return "Selected: Reload. Enter draws a card."
        if selection.giving or controller.lesson:
            return controller.prompt().text
        return "Your turn: {reload} reloads, {aim_1} to {aim_5} aims at a card.".format_map(self.key)

    async def obey(self, typed: str) -> Sit | Show | None:
        word = self.dialogue.command_in(typed)
        self.controller.remark = None
        try:
            if word == "table":
                self.describe()
            elif not pages.read_out(self.dialogue, word):
                return await self.follow(self.do(self.command_for(word)))
        except IllegalAction as error:
            self.say(f"{error} Type {self.key['help']} for help.")
        except Problem as problem:
            self.say(self.controller.account.explain(problem))
        return None

    def command_for(self, word: str) -> Command:
        selection = self.controller.sight.selection
        if word in _COMMANDS:
            return _COMMANDS[word]
        if not word or selection is None:
            return Do.CONFIRM
        if selection.giving:
            return Do.RELOAD if word in AIMS else Make(Give(card(word.split()[-1])))
        if word in AIMS:
            return Aim(AIMS.index(word))
        if word in ATTACKS[: len(aiming.kinds(selection.view))]:
            return Switch(ATTACKS.index(word))
        return Make(read_move(selection.view.board, word))

    def do(self, command: Command | None) -> Reply | None:
        reply, selection = self.controller.do(command) if command else None, self.controller.sight.selection
        if isinstance(command, Aim) and selection and selection.target:
            tries = [
                aiming.best_of_kind(selection.view, selection.target, k) for k in aiming.kinds(selection.view)
            ]
            self.say(*[aiming.in_words(selection.view, each) for each in tries if each])
        elif command is Do.SORT:
            self.describe()
        return reply

    async def follow(self, reply: Reply | None) -> Sit | Show | None:
        dialogue, sight = self.dialogue, self.controller.sight
        match reply:
            case Question(text, verb, yes):
                return await self.follow(self.do(yes if await dialogue.agrees(text, verb) else None))
            case Menu(title, entries):
                return await self.follow(self.do(await dialogue.choose(title, entries)))
            case Request(text, _, limit, then):
                return await self.follow(self.do(then((await dialogue.ask(text))[:limit])))
            case Work(result):
                return await self.follow(await result())
            case Show.LOG:
                self.say(*(line.text for line in sight.log))
            case Show.DISCARDS:
                self.say(
                    *(f"{head}: {text}." for head, text in position.describe_piles(sight.view, sight.names))
                )
            case Show.HELP:
                patterns = [
                    f"{ATTACKS[kind].title()}: {PATTERNS[kind]}." for kind in aiming.kinds(sight.view)
                ]
                self.say(_HELP.format_map(self.key), *patterns)
            case Sit() | Show.MAIN_MENU | Show.EXIT:
                return reply
        return None
