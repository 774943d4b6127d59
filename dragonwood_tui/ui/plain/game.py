"""The game line by line, with no escape codes: for screen readers, dumb terminals and pipes."""

import asyncio
import io
import sys
import time
from contextlib import suppress

from rich.console import Console, RenderableType

from ai.coach.hints import hint
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import ATTACKS, card
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.selection import Selection, hand_row
from dragonwood_tui.play.table import STAND_IN, Table
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.support.text import printable
from dragonwood_tui.words import aiming, lessons, narration, pages, position
from dragonwood_tui.words.replay import frames
from saves.record import Record

_PAUSE = 0.4  # seconds in which a doubled Enter can arrive, and be thrown away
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


class _Quit(Exception):
    pass


class Plain:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.table: Table | None = None
        self.key = {command: keys[0] for command, keys in account.config.keys.items()}
        self.commands = {key: command for command, keys in account.config.keys.items() for key in keys}

    def say(self, *lines: str) -> None:
        for line in lines:
            text = "\n".join(map(printable, line.split("\n")))
            print(to_ascii(text) if self.account.ui.ascii else text, flush=True)

    def show(self, renderable: RenderableType) -> None:
        Console(file=(text := io.StringIO()), width=78, color_system=None, force_terminal=False).print(
            renderable
        )
        self.say(*(line.rstrip() for line in text.getvalue().splitlines()))

    def ask(self, prompt: str, careful: bool = False) -> str:
        """With `careful`, whatever was typed ahead at a terminal is dropped."""
        if careful and sys.stdin.isatty() and sys.platform != "win32":
            import termios

            time.sleep(_PAUSE)
            with suppress(termios.error):
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
        self.say(prompt)
        print("> ", end="", flush=True)
        try:
            line = sys.stdin.readline(1000)
        except OSError:  # the terminal has gone
            line = ""
        if not (line and sys.stdin.isatty()):  # no Enter was echoed
            with suppress(OSError):
                print()
        answer = line.lstrip("\ufeff").strip().lower()
        if not line or answer == "quit" or self.commands.get(answer) == "quit":
            raise _Quit
        return answer

    def run(self, opening: Table | Record | None) -> None:
        if isinstance(opening, Record):
            self.replay(opening)
            return
        with suppress(_Quit):
            self.table = opening or self.menu()
            self.play(self.table)

    def menu(self) -> Table:
        account, usual = self.account, self.account.config.game
        while True:
            latest = account.latest()
            choices = (
                "new, "
                + "continue, " * bool(latest)
                + f"load NAME, saves, learn, rules, cards or {self.key['quit']}"
            )
            word, _, name = self.ask(
                f"Dragonwood. Type {choices}. For other seats, see 'dragonwood play --help'."
            ).partition(" ")
            try:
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
                    self.say(
                        *[f"{entry.label}: {entry.describe()}" for entry in account.store.entries()]
                        or ["None yet."]
                    )
                self.read_out(word)
            except Problem as problem:
                self.say(str(problem))

    def read_out(self, word: str) -> bool:
        if word == "rules":
            self.say(pages.rules_text())
        elif word == "cards":
            self.show(pages.cards_page())
        return word in ("rules", "cards")

    def replay(self, record: Record) -> None:
        """The whole game at once, since a pager or a screen reader can step through lines."""
        told = 0
        for frame in frames(record, record.game.over):
            self.say(*(f"  {narration.narrate(event, record.names).text}" for event in frame.events[told:]))
            told = len(frame.events)
            self.say(
                frame.text + (f" Hand: {' '.join(map(str, frame.view.hand))}." if frame.view.hand else "")
            )

    def play(self, table: Table) -> None:
        game, names, people = table.game, table.record.names, table.record.people
        watcher = people[0] if len(people) == 1 else SPECTATOR
        viewer, told, troubles = watcher, len(game.events(watcher)), set[int]()
        self.say(f"Dragonwood: {', '.join(names)}. Type {self.key['help']} for help.")
        while True:
            for event in game.events(watcher, told):
                told += 1
                self.say(*[narration.roll_in_words(event)] if isinstance(event, Attacked) else [])
                self.say(narration.narrate(event, names).text)
            self.say(
                *(
                    f"'{STAND_IN}' plays for {names[s]}: {table.stand_ins[s]}"
                    for s in table.stand_ins.keys() - troubles
                )
            )
            troubles.update(table.stand_ins)
            if game.over:
                break
            if bot := table.bot_to_move():
                asyncio.run(table.play_bot(bot))
                continue
            if table.save_error:
                self.say(f"WARNING: NOT SAVED: {table.save_error}. Each move tries again.")
            if viewer != game.actor:
                self.say("\n" * 60 if sys.stdout.isatty() else "")  # scroll the last hand out of sight
                self.ask(f"Pass the keyboard to {names[game.actor]}, then press Enter.", careful=True)
                viewer = game.actor
            table.act(viewer, game.board.step, self.decide(table, game.view(viewer)))
        self.say(*position.describe_result(game.view(SPECTATOR), names))

    def describe(self, table: Table, view: View) -> None:
        names = table.record.names
        if view.decision == "turn":
            self.say("", *position.describe_table(view, names))
        hand = " ".join(map(str, hand_row(view, self.account.ui.sort, False))) or "empty"
        self.say(f"{names[view.seat]}, your hand: {hand}.")

    def decide(self, table: Table, view: View) -> Action:
        selection, names, events = (
            Selection(view, self.account.ui.sort),
            table.record.names,
            table.game.events(view.seat),
        )
        lesson = lessons.lesson(view, events, self.account.config.keys) if table.record.terms.guided else None
        self.describe(table, view)
        self.say(*[lesson.text] if lesson and not selection.giving else [])
        careful = selection.giving
        while True:
            answer, careful = self.ask(self.prompt(selection, names), careful), False
            command = self.commands.get(answer, answer)
            try:
                if action := self.interpret(selection, command, answer, lesson.attack if lesson else None):
                    if self.approved(selection, action):
                        return action
                    careful = True
                elif command in ("log", "discards", "table", "sort"):
                    self.inform(table, view, command)
            except IllegalAction as error:
                self.say(f"{error} Type {self.key['help']} for help.")

    def prompt(self, selection: Selection, names: list[str]) -> str:
        action, view = selection.action, selection.view
        if isinstance(action, Give):
            verb = "pass" if view.decision == "pass" else "discard"
            return f"{position.owed(view, names)} Type a card to {verb}, or Enter for {action.card}."
        if isinstance(action, Capture) and not aiming.refusal(view, action):
            return f"Selected: {aiming.in_words(view, action)} Enter attacks."
        if selection.reloading:
            return "Selected: Reload. Enter draws a card."
        return "Your turn: {reload} reloads, {aim_1} to {aim_5} aims at a card.".format_map(self.key)

    def interpret(
        self, selection: Selection, command: str, answer: str, taught: Capture | None
    ) -> Action | None:
        """The action that an answer commits to, if it does."""
        view = selection.view
        if not answer:
            return selection.action
        if command == "help":
            self.say(
                _HELP.format_map(self.key),
                *(f"{ATTACKS[k].title()}: {PATTERNS[k]}." for k in aiming.kinds(view)),
            )
        elif command == "hint":
            move, sentence = hint(packing.pack(view))
            selection.adopt(read_move(view.board, move))
            self.say(f"Hint: {sentence}")
        elif command in ("log", "discards", "table", "sort") or self.read_out(answer):
            pass
        elif selection.giving:
            if command == "reload" or command.startswith("aim_"):
                raise IllegalAction("A card is owed first.")
            return Give(card(answer.split()[-1]))
        elif command.startswith("aim_") and (target := view.board.at(int(command[-1]) - 1)):
            selection.aim(target, taught)
            tries = [aiming.best_of_kind(view, target, kind) for kind in aiming.kinds(view)]
            self.say(
                *[aiming.in_words(view, each) for each in tries if each]
                or ["You have no cards to attack with."]
            )
        elif answer in ATTACKS[: len(aiming.kinds(view))] and selection.target:
            selection.switch(ATTACKS.index(answer))
        else:
            return RELOAD if command == "reload" else read_move(view.board, answer)
        return None

    def approved(self, selection: Selection, action: Action) -> bool:
        view = selection.view
        if isinstance(action, Give) and not (selection.giving and action.card in view.hand):
            raise IllegalAction(f"You do not hold {action.card}." if selection.giving else "No card is owed.")
        if not isinstance(action, Capture):
            return True
        if reason := aiming.refusal(view, action):
            self.say(reason)
            selection.adopt(aiming.way_out(view, action))
            return False
        warning = aiming.warning(view, action)
        return not warning or self.ask(f"{warning} Type yes to attack anyway.") in ("y", "yes")

    def inform(self, table: Table, view: View, command: str) -> None:
        names = table.record.names
        if command == "log":
            self.say(*(line.text for line in narration.story(table.game.events(view.seat), names)))
        elif command == "discards":
            self.say(*(f"{heading}: {text}." for heading, text in position.describe_piles(view, names)))
        else:
            if command == "sort":
                self.account.choose(sort="colour" if self.account.ui.sort == "number" else "number")
            self.describe(table, view)
