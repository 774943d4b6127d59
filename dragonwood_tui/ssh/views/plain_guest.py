"""A guest's line-by-line game: the local one, with a lobby and talk."""

import asyncio
from collections import deque
from collections.abc import Callable

from dragonwood_tui.config.keys import PHRASES
from dragonwood_tui.play.live_game import Notice, Table
from dragonwood_tui.play.table.commands import Do, Show, Sit
from dragonwood_tui.play.table.snapshot import Stage
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount, Room
from dragonwood_tui.ssh.lobby.hosted_controller import HostedController
from dragonwood_tui.ssh.lobby.hosted_table import TALK_KEPT, HostedTable, Talked
from dragonwood_tui.ssh.views import lobbying
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, plural, quoted, suggest
from dragonwood_tui.ui.plain.app import PlainApp, words_in
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.ui.plain.table import PlainTable
from dragonwood_tui.words.narration import first_new

_PHRASES = {str(number): phrase for number, phrase in enumerate(PHRASES.values(), 1)}
_EARLIER_TALK = 10  # messages that someone who sits down is told
_TALK = "say TEXT: talk. " + " ".join(f"say {number}: {phrase}" for number, phrase in _PHRASES.items())
_TALK += "\nwho: who is here. mute NAME, unmute NAME."
_LOBBY = f"""\
tables: list the shared tables. join, or join TABLE: sit down. watch TABLE. giveup TABLE. leaders.
next: go to a game that waits for you.
open: a table for you and one more. Or say more, as in "open person bot:easy hints clock=60 short_game".
"open slow for:ann" keeps a seat for ann, at a table that waits days for each move.
{_TALK}
Private games against bots:
"""
_TABLE = f"""{_TALK}
accept or decline an offer. nudge. stand_in: let a bot play for someone away. leave: go to the lobby.
keep_reloading: at a slow table, reload for me until something changes. Type it again to stop.
next: go to the next game that waits for you. leaders: the leaderboard."""
_WAY_TO_NEXT = "Type next to go there."


async def obey_anywhere(
    dialogue: Dialogue, account: GuestAccount, room: Room, speaker: str, word: str, rest: str
) -> bool:
    """Carry out a command that works both in the lobby and at a table. Returns False for any other."""
    match word:
        case "say" | "talk":
            text = rest or await dialogue.ask("Say what?")
            account.say(room, speaker, _PHRASES.get(text, text))
        case "mute" | "unmute":
            others = {name: who for who, name in account.lobby.online.items() if who != account.person_id}
            if not (name := next((name for name in others if fold(name) == fold(rest)), "")):
                advice = suggest(rest, others) if others else ""
                raise BadInput(f"Nobody else online is called {quoted(rest)}. {advice}")
            (account.muted.add if word == "mute" else account.muted.discard)(others[name])
            dialogue.say(f"{name} is {'now' if word == 'mute' else 'not'} muted.")
        case "leaders" | "leaderboard":
            for row in account.lobby.leaderboard.rows(account.person_id):
                about = f"{row.wins} won of {plural(row.games, 'game')}" if row.games else "a bot"
                dialogue.say(f"{row.name}: {row.rating}, {about}.")
            dialogue.say(lobbying.ABOUT_RATINGS)
        case _:
            return False
    return True


class HostedPlainTable(PlainTable):
    """A shared table, line by line. Others may move or talk while this guest is typing."""

    controller: HostedController

    def __init__(self, controller: HostedController, dialogue: Dialogue) -> None:
        super().__init__(controller, dialogue)
        self.prompted: tuple[int, str] | None = None
        self.unsaid = deque(controller.account.heard(controller.talk)[-_EARLIER_TALK:], maxlen=TALK_KEPT)
        controller.on_talk = self.unsaid.append
        self.announcer.more_help = _TABLE
        controller.way_to_next = _WAY_TO_NEXT

    async def play(self, *, stay_after_game: bool) -> Sit | Show:
        """Say what happened while the guest was away, and then play until they leave the table."""
        controller = self.controller
        self.dialogue.say(*controller.played_for_me)
        for seat in controller.own_seats:
            log = controller.snapshot.log
            if start := first_new(log, seat):
                self.dialogue.say(*(line.text for line in log[start:]))
        return await super().play(stay_after_game=stay_after_game)

    async def listen(self) -> str | None:
        """Print new talk and any new prompt, then return a typed line, or None if the table changes first."""
        controller, table, dialogue = self.controller, self.controller.table, self.dialogue
        dialogue.say(*(said.text for said in controller.account.heard(self.unsaid)))
        self.unsaid.clear()
        watching = controller.snapshot.stage is Stage.WATCHING
        for_a_bot = watching and table.game.actor not in table.record.people
        prompt = (controller.snapshot.asked, self.announcer.prompt())
        if prompt != self.prompted and not for_a_bot:
            self.prompted, left = prompt, table.seconds_left if controller.snapshot.selection else None
            if controller.snapshot.selection and controller.guard.holding_enter:
                await dialogue.drop_typed_ahead()
            dialogue.say(prompt[1] + ("" if left is None else f" You have {left:.0f} seconds."))
        dialogue.console.prompt()
        reading, waiting = asyncio.create_task(dialogue.read()), asyncio.create_task(self.changed.wait())
        try:
            await asyncio.wait([reading, waiting], return_when=asyncio.FIRST_COMPLETED)
            return reading.result() if reading.done() else None
        finally:
            reading.cancel()
            waiting.cancel()

    async def carry_out(self, typed: str) -> Sit | Show | None:
        """Carry out a typed line, which may be talk as well as a command of the game."""
        controller, (word, _, rest) = self.controller, typed.partition(" ")
        account, word = controller.account, self.dialogue.command_in(word)
        if await obey_anywhere(self.dialogue, account, controller.table, controller.name, word, rest.strip()):
            return None
        self.prompted = None
        if typed.lower() == "who":
            self.dialogue.say(controller.who_is_here())
            return None
        return await super().carry_out(Do.NEXT_TABLE.value if typed.lower() == "next" else typed)

    def advice(self) -> str:
        return f'To talk, begin with "say". {super().advice()}'


class PlainGuest(PlainApp):
    """One guest's line-by-line game. It adds the lobby and talk to the local one."""

    account: GuestAccount
    help = _LOBBY + PlainApp.help

    def __init__(self, dialogue: Dialogue, ring: Callable[[], object]) -> None:
        super().__init__(dialogue)
        self.ring = ring
        self.announced: set[str] = set()

    @property
    def shows_talk(self) -> bool:
        """Whether the guest is where talk appears: in the lobby, or at a shared table."""
        place = self.controller
        return place is None or (isinstance(place, HostedController) and not place.table.closed)

    async def visit(self) -> None:
        """Run the guest's whole visit, starting at a game that waits for them, or else their latest."""
        if summary := self.account.agenda_summary():
            self.dialogue.say(summary)
        opening = lobbying.first_table(self.account)
        try:
            await self.run(opening, stay_after_game=True)
        finally:
            if self.controller:
                self.controller.close()

    def sit_at(self, table: Table) -> PlainTable:
        if not isinstance(table, HostedTable):
            return super().sit_at(table)
        controller = HostedController(table, self.account)
        controller.ring = self.ring
        return HostedPlainTable(controller, self.dialogue)

    async def menu(self) -> Table:
        """Run the lobby until the guest has chosen a table, and return it."""
        lobby = self.account.lobby
        self.dialogue.say(f"Lobby. Welcome, {self.account.player}. {lobbying.who_is_online(self.account)}")
        self.list_tables()
        if summary := self.account.agenda_summary():
            self.dialogue.say(f"{summary} {_WAY_TO_NEXT}")
        lobby.watchers.add(self.notice)
        try:
            return await super().menu()
        finally:
            lobby.watchers.discard(self.notice)

    def menu_prompt(self) -> str:
        key = self.dialogue.key
        return f"Type open, join, tables, say TEXT, {key('help')} for more, or {key('quit')} to quit."

    def notice(self, notice: Notice) -> None:
        """Print new talk, and any new table that can be joined. Other changes do not interrupt the guest."""
        account = self.account
        if isinstance(notice, Talked) and account.heard([notice.said]):
            self.dialogue.say(notice.said.text)
        for table in account.lobby.tables:
            if table.record.id not in self.announced and lobbying.way_to_enter(table, account) == "Join":
                self.dialogue.say(f"New: {self.line(table)}")
        self.announced = {table.record.id for table in account.lobby.tables}

    def line(self, table: HostedTable) -> str:
        """Describe a table in one line, with the command that enters it."""
        way = "watch" if lobbying.way_to_enter(table, self.account) == "Watch" else "join"
        players = lobbying.players_of(table, self.account)
        state = lobbying.state_of(table, self.account)
        about = f"{players}; {state}. {lobbying.terms_of(table)}"
        return f'{table.name}: {about} Type "{way} {table.name}".'

    def list_tables(self) -> None:
        tables = lobbying.tables_for(self.account)
        self.announced = {table.record.id for table in self.account.lobby.tables}
        self.dialogue.say(*map(self.line, tables) if tables else ["There are no tables yet."])

    async def obey(self, word: str, rest: str) -> Table | None:
        """Carry out a command in the lobby. Returns the table to go to, if there is one."""
        account, lobby, say = self.account, self.account.lobby, self.dialogue.say
        match word:
            case "tables":
                self.list_tables()
            case "quit" if rest:
                raise BadInput('To talk, begin with "say". To quit, type quit alone.')
            case "next" | "next_table":
                if not (waiting := account.next_table()):
                    say(lobbying.NONE_WAITING)
                return waiting
            case "open":
                return lobbying.open_table(account, lobbying.table_from_words(account, words_in(rest)))
            case "join" | "return":
                table = lobby.find(rest) if rest else self.first("Return", "Join")
                return lobby.join(table, account.person_id, account.player)
            case "watch":
                return lobby.find(rest) if rest else self.first("Watch")
            case "giveup":
                await lobbying.give_up(account, self.dialogue, lobby.find(rest))
            case "who":
                say(lobbying.who_is_online(account))
            case _ if not await obey_anywhere(self.dialogue, account, lobby, account.player, word, rest):
                return await super().obey(word, rest)
        return None

    def first(self, *ways: str) -> HostedTable:
        """Return the first listed table that this guest can enter in one of these ways."""
        for table in lobbying.tables_for(self.account):
            if lobbying.way_to_enter(table, self.account) in ways:
                return table
        raise BadInput(f"There is no table to {ways[-1].lower()}.")
