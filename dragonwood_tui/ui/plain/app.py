"""The line-by-line game's menu, and its way from table to table."""

import shlex
from contextlib import suppress

from dragonwood_tui.play import flows
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.modes import controller_for
from dragonwood_tui.play.modes.daily import open_daily
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.modes.practice import open_practice
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.play.table.commands import Show, Sit
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import quoted
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.dialogue import Dialogue, PlayerLeft
from dragonwood_tui.ui.plain.table import PlainTable
from dragonwood_tui.words import cast
from dragonwood_tui.words.prompts import describe_listing, in_groups
from saves.record import Record
from saves.store import load

_HELP = """\
new: your usual game. Or name the seats, as in "new Ann Bob bot:easy short_game open_hands".
new friendly: games with free hints and take-backs, from now on. new rated: games that move your rating.
bots: the opponents. learn: a guided first game. rules. strategy: how to win. cards.
continue: the latest unfinished game. saves: list them. load NAME, review NAME, replay NAME, delete NAME.
rename NAME: give a save another name. play NAME 41: play on from just before that move of a save.
daily: today's deal. practice: your own mistakes. record, or record NAME: progress. settings."""
_PLAYERS_HELP = "player NAME: hand over to someone else. player: add, rename or remove people."
_TOURNAMENT_HELP = "tournament: how to let the bots play each other, or make a bot of your own."


class PlainApp:
    """The line-by-line game: a menu, and the tables that it opens."""

    help = _HELP

    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.account = dialogue.account
        self.controller: Controller | None = None  # whoever runs this must close its table at the end

    def sit_at(self, table: Table) -> PlainTable:
        """Make the line-by-line front end for a table."""
        return PlainTable(controller_for(table, self.account), self.dialogue)

    async def run(
        self, opening: Table | Record | None, *, stay_after_game: bool = False, at: int = 0
    ) -> None:
        """Play until the player quits, starting at `opening` or else at the menu.

        A record is only replayed, from the move at index `at`.
        Without `stay_after_game`, this returns when the opening table's game ends.
        """
        if isinstance(opening, Record):
            await pages.replay(self.dialogue, opening, at=at)
            return
        with suppress(PlayerLeft):
            while True:
                stay_after_game = stay_after_game or opening is None
                place = self.sit_at(opening or await self.menu())
                self.controller = place.controller
                if (where := await place.play(stay_after_game=stay_after_game)) is Show.EXIT:
                    return
                place.controller.close()
                self.controller, opening = None, where.table if isinstance(where, Sit) else None

    def menu_prompt(self) -> str:
        """Return the line that lists the menu's main commands."""
        key, more = self.dialogue.key, "continue, " if self.account.store.latest() else ""
        usual = f"Dragonwood. Type new, {more}learn, {key('help')} for more, or {key('quit')} to quit."
        if self.account.players()[1:]:
            usual = f"{usual} Playing: {self.account.player}."
        return f"{usual} New here? Start with learn." if self.account.is_new else usual

    async def menu(self) -> Table:
        """Take menu commands until one opens a table, and return that table."""
        while True:
            word, _, rest = (await self.dialogue.ask(self.menu_prompt())).partition(" ")
            try:
                if table := await self.obey(self.dialogue.command_in(word), rest.strip()):
                    return table
            except (Problem, OSError) as problem:
                self.dialogue.say(self.account.explain(problem))

    async def obey(self, word: str, rest: str) -> Table | None:
        """Carry out one menu command. Returns the table that it opens, if any."""
        account, dialogue, store = self.account, self.dialogue, self.account.store
        match word:
            case "quit":
                raise PlayerLeft
            case "new":
                return NewGame.from_words(account, words_in(rest)).start()
            case "continue" if latest := store.latest():
                return await flows.open_save(account, dialogue, latest.path)
            case "load":
                return await flows.open_save(account, dialogue, store.find(rest))
            case "learn":
                return account.start(guided_game(account.player))
            case "daily":
                return open_daily(account)
            case "practice":
                return await open_practice(account, dialogue.say)
            case "record":
                pages.record(dialogue, rest)
            case "player" if not account.profile.owner:
                if rest:
                    await flows.play_as(account, dialogue, rest)
                else:
                    await flows.manage_players(account, dialogue)
                dialogue.say(f"Playing: {account.player}.")
            case "play":
                name, _, move = rest.rpartition(" ")
                record = load(store.find(name or rest))
                if move not in map(str, range(1, len(record.moves) + 1)):
                    raise BadInput(f"After the name, give a move from 1 to {len(record.moves)}.")
                return account.start(record.before(int(move) - 1))
            case "saves":
                groups = in_groups(store.entries())
                for heading, saves in groups.items():
                    lines = (f"  {save.label}: {account.explain(describe_listing(save))}" for save in saves)
                    dialogue.say(f"{heading}:", *lines)
                if not groups:
                    dialogue.say("None yet.")
            case "review":
                await pages.review(dialogue, load(store.find(rest)))
            case "replay":
                await pages.replay(dialogue, load(store.find(rest)))
            case "delete":
                await flows.delete_save(account, dialogue, store.find(rest))
            case "rename":
                if path := await flows.rename_save(account, dialogue, store.find(rest)):
                    dialogue.say(f"It is now called {quoted(path.stem)}.")
            case "bots":
                dialogue.say(*(f"bot:{bot.name}: {cast.describe(bot)}" for bot in account.opponents()))
            case "settings":
                await pages.settings(dialogue)
            case "help":
                dialogue.say(self.help)
                if not account.profile.owner:
                    dialogue.say(_PLAYERS_HELP)
                if account.may_run_tournaments:
                    dialogue.say(_TOURNAMENT_HELP)
            case "tournament" if account.may_run_tournaments:
                from dragonwood_tui.lab.store import RunStore  # late, as it loads the runner

                dialogue.say(*RunStore(account).commands())
            case _ if word and not await pages.read_out(dialogue, word, account.config.deck):
                dialogue.say(f"There is no {quoted(word)} here.")
        return None


def words_in(text: str) -> list[str]:
    """Split a line into words. A name with a space in it goes in double quotes."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.quotes, words.commenters, words.escape = True, '"', "", ""
    try:
        return list(words)
    except ValueError:
        raise BadInput("A quotation mark is not closed.") from None
