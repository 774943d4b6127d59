"""The line-by-line game's menu, and its way from table to table."""

from contextlib import suppress

from dragonwood_tui.play.commands import Show, Sit
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.table import Table
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.dialogue import Dialogue, Gone
from dragonwood_tui.ui.plain.table import PlainTable
from dragonwood_tui.words import lessons
from saves.record import Record


class Plain:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.account = dialogue.account
        self.table: Table | None = None  # the one in play, which whoever ran this must see to at the end

    async def run(self, opening: Table | Record | None) -> None:
        if isinstance(opening, Record):
            pages.replay(self.dialogue, opening)
            return
        with suppress(Gone):
            while True:
                self.table = opening or await self.menu()
                controller = Controller(self.table, self.account)
                where = await PlainTable(controller, self.dialogue).play()
                if where in (Show.EXIT, Show.RESULT):
                    return
                controller.close()
                self.table, opening = None, where.table if isinstance(where, Sit) else None

    async def menu(self) -> Table:
        account, dialogue, usual = self.account, self.dialogue, self.account.config.game
        while True:
            latest, quit_key = account.latest(), account.config.keys["quit"][0]
            choices = f"new, {'continue, ' * bool(latest)}load NAME, saves, learn, rules, cards or {quit_key}"
            typed = await dialogue.ask(
                f"Dragonwood. Type {choices}. For other seats, see 'dragonwood play --help'."
            )
            word, _, name = dialogue.command_in(typed).partition(" ")
            try:
                if word == "quit":
                    raise Gone
                if word == "new":
                    return account.start(
                        Record.deal(account.seats(usual.seats), None, usual.first - 1, usual.variants)
                    )
                if word == "continue" and latest:
                    return account.resume(latest.path)
                if word == "load":
                    return account.resume(account.store.find(name.strip()))
                if word == "learn":
                    return account.start(lessons.guided_game(account.player))
                if word == "saves":
                    dialogue.say(
                        *[f"{e.label}: {e.describe()}" for e in account.store.entries()] or ["None yet."]
                    )
                pages.read_out(dialogue, word)
            except Problem as problem:
                dialogue.say(str(problem))
