"""A player's account, which gives the front ends their settings, saves and bots."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from ai.specs import LEVELS, PERSONALITIES, BotSpec
from dragonwood_tui.config.settings import OFFERED, Config, Speed, bot_in
from dragonwood_tui.engine.notation import written
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.play.live_game import Bots, Table
from dragonwood_tui.support.background import Offload, in_thread
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import quoted
from dragonwood_tui.words.attacks import without_percentages
from dragonwood_tui.words.prompts import save_name
from saves.notebook import Notebook
from saves.outcome import Unrated
from saves.player import Player
from saves.profile import NO_NAME, Profile
from saves.record import Record, Seat
from saves.store import SaveFile, Store, load

_LATEST_GAMES = 30  # the finished ones that the coach looks among
# Waiting for the disk on the event loop would stall a server's other guests. Python finishes these at exit.
_SETTINGS_WRITER = ThreadPoolExecutor(1)


class UiOverrides(TypedDict, total=False):
    """Display settings for this run alone, from the command line's flags or a guest's terminal."""

    speed: Speed
    theme: str
    animation: bool
    mouse: bool
    ascii: bool
    plain: bool


class Account:
    """The settings, saves, players and bots at one computer. A server gives each guest one too."""

    # The settings that the Settings screen offers. The two that are left out are for shared tables.
    settings = tuple(name for name in OFFERED if name not in ("bell", "title"))
    may_run_tournaments = True

    def __init__(
        self, config: Config, store: Store, overrides: UiOverrides | None = None, owner: Seat | None = None
    ) -> None:
        """With an `owner`, as on a server, all the progress here is that one person's."""
        self.config = config
        self.store = store
        store.make_private()
        usual_name = next((seat for seat in config.game.seats if bot_in(seat) is None), NO_NAME)
        self.profile = Profile(store, usual_name, owner)
        kept = self.profile.file.read()
        self.player = owner.name if owner else kept.playing or usual_name  # whoever is at the keyboard
        if self.player == NO_NAME and not kept.playing:  # finished saves may yet say who plays here
            self.player = next((player.name for player in self.profile.read().players), NO_NAME)
        self.ui = msgspec.structs.replace(kept.settings(config.ui), **(overrides or {}))
        self.bot_files: dict[str, str] = {}  # the paths typed on this command line, by bot name
        self.offload: Offload = in_thread
        self.analyst = Analyst(store.folder)

    def choose(self, **changes: Any) -> Future[str]:
        """Change display settings now, and keep them soon. The result is a sentence only if that fails."""
        self.ui = msgspec.structs.replace(self.ui, **changes)
        return _SETTINGS_WRITER.submit(self._keep_settings, *changes)

    def _keep_settings(self, *names: str) -> str:
        latest = {name: getattr(self.ui, name) for name in names}  # so that a held key needs few writes
        try:
            with self.profile.file.edit() as data:
                data.chosen = msgspec.structs.replace(data.settings(self.config.ui), **latest)
                data.configured = self.config.ui
        except Problem as problem:
            return f"This will not be remembered: {self.explain(problem)}"
        return ""

    # The people who play here

    def progress(self, name: str | None = None) -> Player:
        """Return the progress of the player, or of whoever has this name."""
        return self.profile.player(name or self.player)

    def players(self) -> list[Player]:
        """Return everyone who plays here, the player included."""
        data = self.profile.read()
        self.profile.player_in(data, self.player)
        return data.players

    def notebook(self, name: str | None = None) -> Notebook:
        """Return the notebook of the player, or of whoever has this name."""
        return Notebook(self.store.folder, self.progress(name).number)

    @contextmanager
    def editing_player(self, name: str | None = None) -> Iterator[Player]:
        """Change what is kept about the player. Given a name, first hand over to whoever has it."""
        with self.profile.edit() as data:
            player = self.profile.player_in(data, name or self.player)
            yield player
            data.playing = self.player = player.name

    def people_in(self, record: Record) -> dict[int, Player]:
        """Return the progress of a game's people, by seat, for those whose progress is kept here."""
        return self.profile.people_in(self.profile.read(), record)

    def portraits_in(self, record: Record) -> dict[int, str]:
        """Return the names of the portraits of a game's people, by seat."""
        return {seat: player.portrait for seat, player in self.people_in(record).items()}

    # Games

    def usual_seats(self) -> list[str]:
        """Return the config's seats as texts, with the player in one that it leaves nameless."""
        return [self.player if seat == NO_NAME else seat for seat in self.config.game.seats]

    def opponents(self) -> list[BotSpec]:
        """Return every bot, the levels first."""
        bots = self.config.bots
        return [bots[name] for name in dict.fromkeys([*LEVELS, *PERSONALITIES, *bots]) if name in bots]

    def bot_seat(self, name: str) -> Seat:
        """Make a seat for a bot, given by its name or by the path of its file."""
        spec = self.config.bot(name)
        if spec.code and not self.config.vouches_for(spec.name):
            self.bot_files[spec.name] = name
        return Seat(spec.name, spec)

    @property
    def is_new(self) -> bool:
        """Whether the player has neither a saved game nor a result, as on a first launch."""
        with suppress(Problem):
            return not self.store.names() and not any(
                player.collected or player.record for player in self.players()
            )
        return False

    def finished_games(self, name: str) -> list[tuple[Record, int]]:
        """Return the latest finished games of whoever has this name, each with their seat."""
        theirs, found = partial(self.profile.owns, self.progress(name)), []
        saves = [entry for entry in self.store.finished() if any(map(theirs, entry.seats))]
        for entry in saves[:_LATEST_GAMES]:
            with suppress(BadInput):
                record = load(entry.path)
                record.saved = entry.saved
                found += [(record, n) for n in self.profile.seats_in(record) if theirs(record.seats[n])]
        return found

    def start(self, record: Record, name: str | None = None) -> Table:
        """Return a new game's table. Unless it is given a name, it is first saved when someone has moved."""
        if self.ui.tutor:
            record.unrated = record.unrated or Unrated.TUTOR
        file = self.store.create_like(save_name(record)) if name is None else self.store.create(name)
        table = self._table(record, file)
        table.provisional = name is None
        if name is not None:
            self._begin(record)
        table.save()
        return table

    def _begin(self, record: Record) -> None:
        """Note a game that is really being played. If one person plays it, they become the player."""
        self.profile.note_begun(record)
        if not (self.profile.owner or record.over):
            self.player = self.profile.file.read().playing or self.player

    def import_save(self, path: Path) -> str:
        """Copy a save in from elsewhere, unless it is here already, and return its name here.

        A game that is already finished adds to nobody's progress.
        """
        record = load(path)
        for here, copy in self.store.copies_of(record).items():
            if (copy.names, copy.moves, copy.over) == (record.names, record.moves, record.over):
                return here.stem
        with self.profile.edit() as data:
            name = self.store.add(record, self.store.free_name(path.stem))
            data.caught_up = max(data.caught_up, record.saved)
        return name

    def resignation_in(self, path: Path) -> Record | None:
        """Return a save's game as resigned, if deleting the save would otherwise dodge a rated result."""
        try:
            record = load(path)
        except BadInput:
            return None
        seat = record.outcome().solo_seat
        if seat is None or record.over or record.untouched or record.outcome().why_friendly(seat):
            return None
        others = [copy for there, copy in self.store.copies_of(record).items() if there != path]
        goes_on = any(copy.names == record.names and not copy.unrated for copy in others)
        if goes_on or record.id in self.progress(record.names[seat]).counted:
            return None
        record.resigned, record.saved = seat, time.time()
        return record

    def delete_save(self, path: Path) -> bool:
        """Delete a save, unless it is open elsewhere. Returns whether that counted as resigning."""
        resigned = self.resignation_in(path)
        self.store.delete(path)
        if resigned:
            self.profile.count(resigned)
        return resigned is not None

    def resume(self, path: Path, *, take_over: bool = False) -> Table:
        """Open and lock a save, and return its table. Raises `AlreadyOpen` unless it may `take_over`."""
        if load(path).replay_only:  # loaded first, so that a wrong path leaves no lock or folder behind
            raise BadInput(
                f"{quoted(path.stem)} stops at a bot's forfeit, so it cannot be played on. Replay it instead."
            )
        file = SaveFile(path, take_over=take_over)
        try:
            record = load(path)
            if not (record.over or record.unrated) and record.id in self.profile.file.read().previewed:
                record.help = dict.fromkeys(record.people, Unrated.SEEN_DEAL) | record.help
            self._begin(record)
            return self._table(record, file)
        except BaseException:
            file.close()
            raise

    def _table(self, record: Record, file: SaveFile) -> Table:
        """Set up a table. A stand-in plays for any user's bot that may not run."""
        table = Table(record, file, Bots(self.config.tournament.time_limit, self.offload), self.ui.speed)
        table.on_begin, table.on_finish = self._begin, self.profile.count
        self.analyst.watch(table)
        for index, seat in enumerate(record.seats):
            if seat.bot and seat.bot.code and not seat.bot.code.folder and not record.over:
                try:
                    record.seats[index] = replace(seat, bot=self._own_bot(seat.bot.name))
                except BadInput as error:
                    table.stand_ins[index] = str(error)
        return table

    def _own_bot(self, name: str) -> BotSpec:
        """Find a user's bot in the config or the command line. A save alone never causes code to run."""
        return self.config.bot(self.bot_files[name]) if name in self.bot_files else self.config.own_bot(name)

    def voice(self, text: str) -> str:
        """Respell a sentence's cards for this player, and its chances if they want no percentages.

        Give it no text that holds a player's name, which might look like a card.
        """
        return written(text if self.ui.percentages else without_percentages(text))

    def explain(self, problem: Exception | str) -> str:
        """Put a problem into words for this player."""
        return str(problem)
