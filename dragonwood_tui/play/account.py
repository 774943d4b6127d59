"""A player's account, which gives the front ends their settings, saves and bots."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from ai.specs import LEVELS, PERSONALITIES, BotSpec
from dragonwood_tui.config.settings import Config, bot_in
from dragonwood_tui.engine.notation import written
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.play.live_game import Bots, Table
from dragonwood_tui.support.background import Offload, in_thread
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import quoted
from dragonwood_tui.words.attacks import without_percentages
from saves.notebook import Notebook
from saves.profile import Profile
from saves.record import Record, Seat
from saves.store import Listing, SaveFile, Store, load

_LATEST_GAMES = 30  # the finished ones that the coach looks among


class Account:
    """One player's settings, saves, record and bots. A server gives each guest one too."""

    # The settings that the Settings screen offers.
    settings: tuple[str, ...] = (
        "theme",
        "speed",
        "animation",
        "sort",
        "tutor",
        "percentages",
        "art",
        "ascii",
    )
    may_run_tournaments = True

    def __init__(self, config: Config, store: Store, flags: dict[str, Any] | None = None) -> None:
        self.config = config
        self.store = store
        self.profile = Profile(store.folder)
        self.notebook = Notebook(store.folder)
        self.ui = msgspec.structs.replace(self.profile.settings(config.ui), **(flags or {}))
        self.bot_files: dict[str, str] = {}  # the paths typed on this command line, by bot name
        self.offload: Offload = in_thread
        self.analyst = Analyst(store.folder)
        self.player = next((seat for seat in config.game.seats if bot_in(seat) is None), "You")

    def choose(self, **changes: Any) -> str:
        """Change display settings and keep them in the profile. Returns why they could not be kept, or ""."""
        self.ui = msgspec.structs.replace(self.ui, **changes)
        return self.profile.choose(self.config.ui, changes)

    def usual_seats(self) -> list[str]:
        """Return the config's seats as texts, with the player's name in the first person's seat."""
        seats = self.config.game.seats
        first = next((index for index, seat in enumerate(seats) if bot_in(seat) is None), None)
        return [self.player if index == first else seat for index, seat in enumerate(seats)]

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
            return not self.store.names() and not self.profile.read().record
        return False

    def latest(self) -> Listing | None:
        """Return the game to continue. A damaged save with a backup counts, so that its owner hears of it."""
        for entry in self.store.entries():
            resumable = entry.summary.playable if entry.summary else entry.has_backup
            if resumable:
                return entry
        return None

    def finished_games(self) -> list[tuple[Record, int]]:
        """Return the latest finished games, each with the player's seat.

        Among several people, that is the seat with the player's name.
        """
        found = []
        finished = [entry for entry in self.store.entries() if entry.summary and entry.summary.finished]
        for entry in finished[:_LATEST_GAMES]:
            with suppress(BadInput):
                record = load(entry.path)
                record.saved = entry.saved
                own = [n for n in record.people if record.people == [n] or record.names[n] == self.player]
                found += [(record, seat) for seat in own]
        return found

    def start(self, record: Record, name: str | None = None) -> Table:
        """Save a new game, under this name or a free one, and return its table."""
        table = self._table(record, self.store.create(name))
        table.save()
        return table

    def resume(self, path: Path, *, take_over: bool = False) -> Table:
        """Open and lock a save, and return its table. Raises `AlreadyOpen` unless it may `take_over`."""
        if load(path).replay_only:  # loaded first, so that a wrong path leaves no lock or folder behind
            raise BadInput(
                f"{quoted(path.stem)} stops at a bot's forfeit, so it cannot be played on. Replay it instead."
            )
        file = SaveFile(path, take_over=take_over)
        try:
            return self._table(load(path), file)
        except BaseException:
            file.close()
            raise

    def _table(self, record: Record, file: SaveFile) -> Table:
        """Set up a table. A stand-in plays for any user's bot that may not run."""
        table = Table(record, file, Bots(self.config.tournament.time_limit, self.offload), self.ui.speed)
        table.on_finish = self.profile.count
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
