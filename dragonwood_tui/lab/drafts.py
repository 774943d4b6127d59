"""The bots in the editor: where one starts from, the file that holds what is typed, and keeping it.

Each draft is a config file of its own, which is written as it is typed. It stays once its bot is kept, so
that the bot opens again as its owner wrote it, comments and all.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import tomli

from ai import specs
from ai.rules import example_config
from ai.specs import STAND_IN, BotSpec
from dragonwood_tui.config.printing import as_text, differences
from dragonwood_tui.config.settings import kept_path
from dragonwood_tui.lab.bot_text import BotText, is_editable
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.flows import Asker
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.support.errors import BadInput, trying_to
from dragonwood_tui.support.files.reading import read_text
from dragonwood_tui.support.files.schema import MAX_NAME, Toml
from dragonwood_tui.support.files.writing import create_numbered, write_atomically
from dragonwood_tui.support.text import capitalised, fold, numbered, printable, quoted

_YARDSTICKS = (STAND_IN, "champion")  # the bots that any draft can be tried against


def drafts_folder() -> Path:
    """Return where the drafts are, which is beside the kept bots."""
    return kept_path().with_name("bot-drafts")


@cache
def examples() -> list[BotSpec]:
    """Return the example strategies."""
    tables = tomli.loads(example_config())["bots"]
    bots = specs.resolve(tables)
    return [bots[name] for name in tables]


class Draft:
    """A bot's text as it now stands. `origin` is the bot that it started from, if that is known."""

    def __init__(self, account: Account, text: str, path: Path | None, origin: BotSpec | None = None) -> None:
        self.account = account
        self.path = path  # None until something is typed
        self.origin = origin
        self.seats = account.config.tournament.players
        self.reading = BotText(text, account.config, self.seats)
        self._saved = text

    @classmethod
    def of(cls, account: Account, bot: BotSpec, taken: Iterable[str] = ()) -> "Draft":
        """Start from a bot, with only what it changes. Any but a kept one gets a name that is not `taken`."""
        config, name, about = account.config, bot.name, bot.about
        if name not in config.kept:
            stem, used = f"my-{name}"[: MAX_NAME - 4], set(map(fold, [*config.bots, *taken]))
            name = next(each for each in numbered(stem) if fold(each) not in used)
            about = about if about and bot != specs.built_in().get(bot.name) else f"My own {bot.name}."

        def starting_with(table: Toml) -> "Draft":
            first = {"extends": table["extends"], "about": about, "params": table.get("params")}
            rules: Toml = {"rules": []} if bot.takes_rules else {}
            rest = {key: value for key, value in table.items() if key not in first}
            table = {key: value for key, value in first.items() if value} | rules | rest
            return cls(account, as_text(name, table), None, bot)

        tables = [] if name == bot.name else [{"extends": bot.name}]
        if bot.base:
            tables.insert(0, {"extends": bot.base.name} | differences(bot))
        # The config may mean another bot by the name that this one extends.
        sound = (draft for draft in map(starting_with, tables) if draft.plays_as(bot))
        return next(sound, None) or starting_with(config.table_of(bot))

    def change(self, text: str) -> None:
        """Read the text as it is now."""
        self.reading = BotText(text, self.account.config, self.seats)

    def bot(self) -> BotSpec:
        """Return the bot, or raise `BadInput` with its first mistake."""
        if self.reading.bot is None:
            line, advice = self.reading.mistakes[0]
            raise BadInput(f"Mend line {line} first. {advice}")
        return self.reading.bot

    def plays_as(self, other: BotSpec) -> bool:
        """Whether the bot is sound, and differs from another only in its name and its `about`."""
        bot = self.reading.bot
        return bot is not None and replace(bot, name=other.name, about=other.about) == other

    @property
    def kept_bot(self) -> BotSpec | None:
        """The kept bot that has this draft's name."""
        return self.account.config.kept_bot(self.reading.name)

    @property
    def state(self) -> str:
        """Whether the bot is kept as it stands, in a few words."""
        if not (kept := self.kept_bot):
            return "not kept yet"
        return "kept" if self.plays_as(kept) and self.bot().about == kept.about else "changed, not kept"

    def rivals(self) -> list[BotSpec]:
        """List the bots to try this one against, the nearest first, and none that plays as it does."""
        bot, known = self.bot(), {each.name: each for each in examples()} | dict(self.account.config.bots)
        origin = self.origin or known.get(re.sub(r"^my-|-\d+$", "", bot.name))
        rivals: dict[str, BotSpec] = {}
        for rival in filter(None, (self.kept_bot, origin, bot.base, *map(known.get, _YARDSTICKS))):
            if is_editable(rival) and (rival.weights or rival.rules) and not self.plays_as(rival):
                rivals.setdefault(rival.name, rival)
        return list(rivals.values())

    def save(self) -> None:
        """Write any new text. If another copy of the game has changed the file, this draft gets its own."""
        text = self.reading.text
        if text == self._saved or (not self.path and text.split() == self._saved.split()):  # a stray Enter
            return
        with trying_to("save what you have typed"):
            if not (self.path and _text_in(self.path) == self._saved):
                self.path, self._saved = create_numbered(drafts_folder(), "draft-{}.toml"), ""
            write_atomically(self.path, text)
        self._saved = text

    def discard(self) -> None:
        """Delete the draft's file. A kept bot stays."""
        if self.path:
            self.path.unlink(missing_ok=True)
        self.path, self._saved = None, self.reading.text


def _text_in(path: Path) -> str | None:
    with suppress(BadInput):
        return "\n".join(map(printable, read_text(path).expandtabs(4).split("\n")))
    return None


def own_drafts(account: Account) -> list[Draft]:
    """Return the player's drafts, the latest first, and then one for each kept bot that has none."""
    account.config = account.config.with_latest_kept()
    paths = sorted(drafts_folder().glob("*.toml"), key=lambda path: -path.stat().st_mtime)
    drafts = [Draft(account, text, path) for path in paths if (text := _text_in(path))]
    rest = account.config.kept - {kept.name for draft in drafts if (kept := draft.kept_bot)}
    kept_bots = [account.config.bots[name] for name in sorted(rest)]
    return drafts + [Draft.of(account, bot) for bot in kept_bots if is_editable(bot)]


async def keep_bot(account: Account, ask: Asker, bot: BotSpec, editing: BotSpec | None = None) -> str | None:
    """Ask for a name, and keep a bot under it as an opponent. Returns the name, unless the player backs out.

    It asks before it replaces any kept bot but the one that the player is `editing`.
    """
    name, problem = bot.name, ""
    while typed := await ask.text(f"{problem}What shall your bot be called?", printable(name)):
        name, account.config = typed.strip(), account.config.with_latest_kept()
        try:
            name = account.config.check_keepable(name)
        except BadInput as refusal:
            problem = f"{capitalised(str(refusal))}\n\n"
            continue
        replaces_another = account.config.kept_bot(name) not in (None, editing)
        question = f"You already have a bot called {quoted(name)}."
        if not replaces_another or await ask.confirm(question, "Replace it"):
            account.config = account.config.keep(name, bot)
            return name
    return None


async def offer_a_game(account: Account, ask: Asker, name: str) -> Table | None:
    """Say that a bot is kept, and start a game against it if the player wants one."""
    news = f"{quoted(name)} is kept. You will find it in New game, and in every tournament's list."
    wanted = await ask.choose(news, {False: "OK", True: "Play against it now"})
    return NewGame.against(account, name).start() if wanted else None
