"""Typed settings, and the search for the file that holds them."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os.path import exists, isfile  # which, unlike pathlib, do not raise for a folder that is closed to us
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import platformdirs
from msgspec import Meta, Struct

from ai import specs
from ai.external.bots import loaded
from ai.specs import BotSpec
from dragonwood_tui.config import naming
from dragonwood_tui.config.cards import changed_deck, changes_in
from dragonwood_tui.config.kept import change_kept, read_kept
from dragonwood_tui.config.keys import Keymap, keymap
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from dragonwood_tui.engine.cards import STANDARD_DECK, Deck
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.reading import decode, parse_toml, read_text
from dragonwood_tui.support.files.schema import Count, Toml, convert, pick
from dragonwood_tui.support.text import fold, listed, quoted

APP = "dragonwood"
MAX_JOBS = 256

Players = Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
TimeLimit = Annotated[float, Meta(ge=0.01, le=3600)]
GameTimeLimit = Annotated[float, Meta(ge=0, le=86_400)]


class GameSettings(Struct):
    """The `[game]` table."""

    seats: list[str] = msgspec.field(default_factory=lambda: ["You", "bot:normal"])
    first: Annotated[int, Meta(ge=0, le=MAX_PLAYERS)] = 0
    variants: list[str] = []


Speed = Literal["slow", "normal", "fast", "instant"]
SPEEDS: tuple[Speed, ...] = get_args(Speed)


class UiSettings(Struct):
    """The `[ui]` table."""

    theme: Literal["dark", "light"] = "dark"
    speed: Speed = "normal"
    animation: bool = True
    sort: Literal["number", "colour", "color"] = "number"
    mouse: bool = True
    art: bool = True
    percentages: bool = True
    ascii: bool = False
    plain: bool = False
    tutor: bool = False
    bell: bool = True
    title: bool = True


class Setting(NamedTuple):
    """A setting as the game offers it: its label, its explanation, and the name of each value."""

    label: str
    about: str
    values: Mapping[object, str]


_SWITCH: dict[object, str] = {False: "off", True: "on"}
OFFERED = {
    "theme": Setting("Theme", "", {"dark": "dark", "light": "light"}),
    "speed": Setting("Bot speed", "how long a bot waits before it moves", {speed: speed for speed in SPEEDS}),
    "animation": Setting("Animation", "rolls, dragons and chatter", _SWITCH),
    "sort": Setting("Sort hand", "", {"number": "number", "colour": "colour"}),
    "tutor": Setting("Tutor", "asks before you make a costly move", _SWITCH),
    "percentages": Setting("Percentages", "off shows chances as dots and words", _SWITCH),
    "art": Setting("Pictures", "colour pictures, where the terminal can show them", _SWITCH),
    "ascii": Setting("ASCII only", "for a terminal that garbles boxes", _SWITCH),
    "bell": Setting("Bell", "rings for your turn at a shared table", _SWITCH),
    "title": Setting("Window title", "shows your turn at a shared table", _SWITCH),
}


class TournamentSettings(Struct):
    """The `[tournament]` table."""

    bots: list[str] = msgspec.field(default_factory=lambda: [*specs.PERSONALITIES, "eager", "threshold"])
    players: Players = 2
    games: Annotated[int, Meta(ge=1)] = 200
    seed: Count = 1
    variants: list[str] = []
    jobs: Annotated[int, Meta(ge=0, le=MAX_JOBS)] = 0
    out: Annotated[str, Meta(min_length=1)] = "standings.toml"
    time_limit: TimeLimit = 2.0
    game_time_limit: GameTimeLimit = 0.0


class _File(Struct):
    game: GameSettings = msgspec.field(default_factory=GameSettings)
    ui: UiSettings = msgspec.field(default_factory=UiSettings)
    keys: Toml = {}
    tournament: TournamentSettings = msgspec.field(default_factory=TournamentSettings)
    cards: Toml = {}
    bots: Toml = {}


@dataclass(frozen=True)
class Config:
    """The settings in force, and the file that they came from, if any.

    A file that was only `found` in the current folder may have come with a download. Its code runs only once
    the user has asked for that bot, so call `bot` only with a name that they gave, picked or were told of.
    """

    path: Path | None = None
    game: GameSettings = field(default_factory=GameSettings)
    ui: UiSettings = field(default_factory=UiSettings)
    keys: Keymap = field(default_factory=lambda: keymap({}))
    tournament: TournamentSettings = field(default_factory=TournamentSettings)
    bots: dict[str, BotSpec] = field(default_factory=specs.built_in)
    kept: frozenset[str] = frozenset()  # those of `bots` that the program keeps
    names_only: bool = False  # whether bots must be named exactly, with no files and no changed weights
    deck: Deck = STANDARD_DECK  # with the changes of `[cards]`
    found: bool = False
    notice: str = ""  # for whoever starts a game: why its seats are not those that the file lists

    def bot(self, text: str) -> BotSpec:
        """Return a bot ready to be seated, however it is named. Only now is a user's code read and tried."""
        spec = specs.find(text, self.bots) if self.names_only else naming.named(text, self.bots)
        configured = self.path and naming.known_base(text, self.bots)[0]
        if self.found and spec.code:
            with suppress(OSError):
                self._consent_file(spec).parent.mkdir(parents=True, exist_ok=True)
                self._consent_file(spec).touch()
        return ready(spec, self.path.parent if self.path and configured else Path())

    def is_unasked(self, text: str) -> bool:
        """Whether this names code that a `found` config offers, and that the user has never asked for."""
        spec = naming.named(text, self.bots)
        return bool(self.found and spec.code) and not exists(self._consent_file(spec))  # noqa: PTH110

    def _consent_file(self, spec: BotSpec) -> Path:
        """Return the empty file that notes that the user has asked for this code, with this config."""
        assert self.path
        digest = hashlib.sha256(repr((str(self.path.resolve()), str(spec.code))).encode()).hexdigest()
        return user_config_path().with_name("asked-for") / digest[:32]

    def code_notice(self, texts: Iterable[str]) -> str:
        """Say which code a `found` config starts for these bots, or return "" if it starts none."""
        bots = [naming.named(text, self.bots) for text in texts] if self.found else []
        started = [f"{bot.name} ({bot.code})" for bot in bots if bot.code]
        return f"Starting the code that {self.path} lists: {listed(started)}." if started else ""

    def own_bot(self, name: str) -> BotSpec:
        """Return the user's bot that a save or standings name.

        The config must vouch for it, so that opening such a file never runs code by itself.
        """
        if not self._defines_code(name):
            raise BadInput("your config has no class or command for it")
        if self.is_unasked(name):
            raise BadInput("you have not asked for its code. To do so, pick it for a new game")
        return self.bot(name)

    def vouches_for(self, name: str) -> bool:
        """Whether a save or standings may have this config run the user's bot of that name."""
        return self._defines_code(name) and not self.is_unasked(name)

    def _defines_code(self, name: str) -> bool:
        """Whether this config defines a user's bot of that name, with at most some numbers changed."""
        base, changes = naming.known_base(name, self.bots)
        if not (base and base.code):
            return False
        return all(isinstance(value, int | float) for value in naming.changes_in(changes).values())

    def for_guests(self) -> "Config":
        """Return these settings for a server's guest, who gets no user's code and can name no file."""
        bots = specs.resolve({}, [spec for spec in self.bots.values() if not spec.code])
        return replace(self, bots=bots, names_only=True)

    def kept_bot(self, name: str) -> BotSpec | None:
        """Return the kept bot that has this name, in any letter case."""
        return next((self.bots[own] for own in self.kept if fold(own) == fold(name)), None)

    def check_keepable(self, name: str) -> str:
        """Return the name as it would be kept. Raises `BadInput` if a bot that is not a kept one has it."""
        name = specs.from_table(name, {}).name
        if fold(name) in map(fold, self.bots.keys() - self.kept):
            raise BadInput(f"There is already a bot called {quoted(name)}. Choose another name.")
        return name

    def keep(self, name: str, spec: BotSpec) -> "Config":
        """Keep a bot of weights under this name for good. Returns these settings with it."""
        name = self.check_keepable(name)
        change_kept(kept_path(), name, spec, known=self.kept_bot(name))
        return self.with_latest_kept()

    def forget(self, name: str) -> "Config":
        """Remove a kept bot. Returns these settings without it."""
        name = pick(name, self.kept, "kept bot")
        if fold(name) in map(fold, [*self.tournament.bots, *filter(None, map(bot_in, self.game.seats))]):
            raise BadInput(f"{self.path} seats {quoted(name)}. Take it out there first.")
        configured = [bot for own, bot in self.bots.items() if own not in self.kept]
        if heir := next((bot for bot in configured if bot.base and bot.base.name == name), None):
            raise BadInput(f"{quoted(heir.name)} extends {quoted(name)}. Change that in {self.path} first.")
        change_kept(kept_path(), name, None, known=self.bots[name])
        return self.with_latest_kept()

    def with_latest_kept(self) -> "Config":
        """Return these settings with the bots that are kept now, by this copy of the program or another."""
        own = [spec for name, spec in self.bots.items() if name not in self.kept]
        taken = {fold(spec.name) for spec in own if spec != specs.built_in().get(spec.name)}
        kept = {name: spec for name, spec in read_kept(kept_path()).items() if fold(name) not in taken}
        return replace(self, bots=specs.resolve({}, [*own, *kept.values()]), kept=frozenset(kept))

    def table_of(self, spec: BotSpec) -> Toml:
        """Return a bot's whole table, in a form that means the same bot when it is put into this config."""
        if spec.weights and fold(spec.name) != "tuned" and specs.find("tuned", self.bots).rules:
            # `hard` is the built-in `tuned`, which has no rules to inherit.
            return spec.table() | {"extends": "hard"}
        return spec.table()

    def tables(self, ui: UiSettings) -> Toml:
        """Return the settings in force, with these display settings, as the tables of a config file."""
        built_in = specs.built_in()
        own = {name: self.table_of(spec) for name, spec in self.bots.items() if spec != built_in.get(name)}
        keys = {command: keys if keys[1:] else keys[0] for command, keys in self.keys.items()}
        cards = changes_in(self.deck)
        tables: Toml = msgspec.to_builtins(_File(self.game, ui, keys, self.tournament, cards, own))
        return {name: table for name, table in tables.items() if table}


def ready(spec: BotSpec, folder: Path) -> BotSpec:
    """Return the bot with its code, if it has any, found in this folder and started once as a check."""
    return replace(spec, code=loaded(spec.name, spec.code, folder)) if spec.code else spec


def expand(path: str) -> Path:
    """Make a path, expanding a leading `~`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises for "~x" where x is nobody)


def variants_named(names: list[str] | tuple[str, ...]) -> list[str]:
    """Return the variants that these names or comma-separated lists mean, in their standard order."""
    chosen = {pick(word, VARIANTS, "variant") for name in names for word in name.split(",") if word.strip()}
    return [name for name in VARIANTS if name in chosen]


def user_config_path() -> Path:
    """Return where the config file is in the user's config folder."""
    return platformdirs.user_config_path(APP, appauthor=False) / "config.toml"


def kept_path() -> Path:
    """Return where the file of kept bots is."""
    return user_config_path().with_name("kept-bots.toml")


def load_config(path: Path | None = None) -> Config:
    """Load the settings of `path`, or else of ./config.toml if it is ours, or else of the user's folder."""
    found = path is None and _is_ours(Path("config.toml"))
    if path is None:
        path = Path("config.toml") if found else user_config_path()
        found = found and path.resolve() != user_config_path().resolve()
        if not exists(path):  # noqa: PTH110
            return Config().with_latest_kept()
    all_kept, data = read_kept(kept_path()), _parse(path)
    _check_places(data, path)
    file = convert(data, _File, path)
    try:
        file.game.variants = variants_named(file.game.variants)
        file.tournament.variants = variants_named(file.tournament.variants)
        file.ui.sort = "number" if file.ui.sort == "number" else "colour"
        own = set(map(fold, file.bots))
        kept = frozenset(name for name in all_kept if fold(name) not in own)
        bots = specs.resolve(file.bots, all_kept.values())
        _check_code_names(bots, [*specs.built_in(), *(all_kept if found else ())])
        file.tournament.bots = [_standard_spelling(name, bots) for name in file.tournament.bots]
        if not any("bots" in map(fold, table) for name, table in data.items() if fold(name) == "tournament"):
            file.tournament.bots = _with_own_bots(file.tournament.bots, bots, own)
        if "\0" in file.tournament.out:
            raise BadInput("tournament.out is not a file name.")
        if not MIN_PLAYERS <= len(file.game.seats) <= MAX_PLAYERS:
            raise BadInput(
                f"game.seats has {len(file.game.seats)}. List {MIN_PLAYERS} to {MAX_PLAYERS} seats."
            )
        if file.game.first > len(file.game.seats):
            raise BadInput(f"game.first is {file.game.first}. Choose one of the seats, or 0 for chance.")
        keys, deck = keymap(file.keys), changed_deck(file.cards)
        config = Config(path, file.game, file.ui, keys, file.tournament, bots, kept, deck=deck, found=found)
        return _without_unasked_seats(config)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _check_code_names(bots: dict[str, BotSpec], known: Iterable[str]) -> None:
    """Refuse code under the name of a bot that users know, since they would run it unawares."""
    taken = set(map(fold, known))
    for bot in bots.values():
        if bot.code and fold(name := bot.name.partition(":")[0]) in taken:
            raise BadInput(
                f"{quoted(name)} is a bot that runs no code, so no class or command may take its name. "
                f"Rename [bots.{bot.name}]."
            )


def _without_unasked_seats(config: Config) -> Config:
    """Check the bots of `game.seats`, and seat the usual one in place of any code that was not asked for."""
    seats, usual = config.game.seats, GameSettings().seats[-1]
    unasked = [seat for seat in seats if (name := bot_in(seat)) is not None and config.is_unasked(name)]
    if not unasked:
        return config
    game = msgspec.structs.replace(config.game, seats=[usual if seat in unasked else seat for seat in seats])
    notice = (
        f"{config.path} seats {listed(unasked)}, which would run code that you have not asked for, "
        f"so {usual} plays. To run it, pick that bot yourself."
    )
    return replace(config, game=game, notice=notice)


def _with_own_bots(usual: list[str], bots: dict[str, BotSpec], own: set[str]) -> list[str]:
    """Add a config's `own` bots to the usual entrants, unless they run code or are slow, as networks are."""
    joining = [name for name, bot in bots.items() if fold(name) in own and bot.takes_rules]
    return list(dict.fromkeys([*usual, *joining]))


def _standard_spelling(text: str, bots: dict[str, BotSpec]) -> str:
    """Return a known bot's name as the config spells it, and any other text as it is."""
    name = naming.named(text, bots).name
    return name if name in bots else text


def _parse(path: Path) -> Toml:
    text = read_text(path)
    headings = len(re.findall(r"(?im)^[ \t]*\[bots\.", text))  # counted first: a large file parses slowly
    if headings > specs.MAX_BOTS * (2 + len(specs.SEATS)):
        raise BadInput(f"{path} defines more bots than the limit of {specs.MAX_BOTS}. Remove some.")
    return parse_toml(text, path)


def _check_places(data: Toml, path: Path) -> None:
    """For a setting under the wrong heading, or under none, name the right one."""
    defaults = msgspec.structs.asdict(_File())
    own = {name: table.__struct_fields__ for name, table in defaults.items() if isinstance(table, Struct)}
    loose = {key: value for key, value in data.items() if not isinstance(value, dict)}
    for heading, table in [("", loose), *data.items()]:
        if isinstance(table, dict) and fold(heading) in ("", *own):
            for key in table:
                homes = [name for name, keys in own.items() if fold(key) in keys]
                if homes and fold(heading) not in homes:
                    where = " or ".join(f"[{name}]" for name in homes)
                    name = quoted(f"{heading}.{key}" if heading else key)
                    raise BadInput(f"{path}: unknown key {name}. Move {quoted(key)} under {where}.")


def bot_in(seat: str) -> str | None:
    """Return the bot that a seat like "bot:tuned" names, or None for a person."""
    prefix, colon, name = seat.partition(":")
    return name if colon and fold(prefix) == "bot" else None


def _is_ours(path: Path) -> bool:
    """Whether a file has one of our tables. One that is too broken to tell is judged by its headings."""
    if not isfile(path):  # noqa: PTH113
        return False
    tables = _File.__struct_fields__
    try:
        data = _parse(path)
    except BadInput:
        try:
            with path.open("rb") as file:
                text = decode(file.read(1 << 16))
        except OSError:
            return True  # so that the user hears that it cannot be read
        ours = "|".join(tables)
        return bool(re.search(rf"(?im)^[ \t]*(\[[ \t]*({ours})\b|({ours})[ \t]*(\.|=[ \t]*\{{))", text))
    return any(fold(name) in tables for name, table in data.items() if isinstance(table, dict))
