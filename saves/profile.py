"""The profile of a folder of saves: the settings chosen in the app, and the people who play there."""

import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from dragonwood_tui.config.settings import UiSettings
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.formats import TomlFile
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.text import fold, quoted
from saves import upgrade
from saves.outcome import Unrated
from saves.player import ANYONES_PORTRAITS, IDS_KEPT, PORTRAITS, Player
from saves.rating import RatingChange
from saves.record import Record, Seat
from saves.store import Store, load

FORMAT = 4
NO_NAME = "You"  # for someone who has not said who they are


class ProfileData(Struct):
    """What a profile holds. Times are in seconds since 1970."""

    format: int = FORMAT
    playing: str = ""  # the name of whoever played last
    caught_up: float = 0.0  # the games that were saved as finished by then have been added
    counted_until: float = 0.0  # and those by then are in the results, even where no id shows it
    previewed: list[str] = []  # the ids of the latest games that were played on from the middle
    # A setting chosen in the app holds until config.toml's value changes from what it was then.
    chosen: UiSettings = msgspec.field(default_factory=UiSettings)
    configured: UiSettings = msgspec.field(default_factory=UiSettings)
    players: list[Player] = []

    def settings(self, configured: UiSettings) -> UiSettings:
        """Return the config's settings, with those chosen in the app laid over them."""
        chosen = {
            name: getattr(self.chosen, name)
            for name in UiSettings.__struct_fields__
            if getattr(configured, name) == getattr(self.configured, name)
        }
        return msgspec.structs.replace(configured, **chosen)

    def find(self, name: str) -> Player | None:
        """Return the player who has this name, or once had it, in any letter case."""
        return next((player for player in self.players if player.is_called(name)), None)

    def add(self, name: str) -> Player:
        """Add a player, with a portrait that nobody has if there is one."""
        taken = Counter(player.portrait for player in self.players)
        number = 1 + max((player.number for player in self.players), default=0)
        self.players.append(Player(name, number, min(PORTRAITS, key=taken.__getitem__)))
        return self.players[-1]

    def rename(self, player: Player, name: str) -> None:
        """Give a player another name. Raises `BadInput` if someone else has it."""
        if (other := self.find(name)) and other is not player:
            if fold(other.name) == fold(name):
                raise BadInput(f"Someone here is already called {quoted(other.name)}.")
            other.former_names = [each for each in other.former_names if fold(each) != fold(name)]
        for other in self.players:
            if tally := other.rivals.pop(fold(player.name), None):
                tally.name, other.rivals[fold(name)] = name, tally
        player.former_names = [
            each for each in [*player.former_names, player.name] if fold(each) != fold(name)
        ]
        player.name = name


class Profile:
    """The `.profile` file in a folder of saves.

    At a computer, each name is a player. A guest's folder on a server has just one, its `owner`.
    `usual_name` is who plays until someone else has.
    """

    def __init__(self, store: Store, usual_name: str = NO_NAME, owner: Seat | None = None) -> None:
        self.store = store
        self.usual_name = usual_name
        self.owner = owner
        self.path = store.folder / ".profile"
        self.file = TomlFile(
            self.path,
            ProfileData,
            table="configured",
            newest=FORMAT,
            upgrade=self._upgrade,
            starts_afresh=True,
            private=True,
        )

    def _upgrade(self, tables: Toml, version: int) -> Toml:
        try:
            written = self.path.stat().st_mtime
        except OSError:  # it has just been removed
            written = 0.0
        games = [save.seats for save in self.store.finished() if save.saved <= written]
        return upgrade.profile(tables, version, written, games, self.usual_name)

    def read(self) -> ProfileData:
        """Return what the profile holds, with any games that could not be added when they ended."""
        data = self.file.read()
        if self.store.finished(since=data.caught_up):
            with suppress(Problem), self.edit() as edited:
                data = edited
            self._catch_up(data)  # in case the file still cannot be written
        return data

    @contextmanager
    def edit(self) -> Iterator[ProfileData]:
        """Change the profile. Raises `Problem` if it cannot be written."""
        with self.file.edit() as data:
            self._catch_up(data)
            yield data

    def _catch_up(self, data: ProfileData) -> None:
        """Add the games that were finished since the last, which a full disk or a crash can keep out."""
        for save in reversed(self.store.finished(since=data.caught_up)[:IDS_KEPT]):
            with suppress(BadInput):
                record = load(save.path)
                self._add(data, record, already_counted=record.saved <= data.counted_until)
            data.caught_up = max(data.caught_up, save.saved)

    def player_in(self, data: ProfileData, name: str) -> Player:
        """Return the player of this name, who is added if they are new."""
        if self.owner is None:
            return data.find(name) or data.add(name)
        if not data.players:  # so that guests who have not chosen do not all look alike
            data.add(name).portrait = PORTRAITS[zlib.crc32(self.owner.person_id.encode()) % ANYONES_PORTRAITS]
        data.players[0].name = self.owner.name
        return data.players[0]

    def player(self, name: str) -> Player:
        """Return the progress of whoever has this name. For someone new, it is empty."""
        return self.player_in(self.read(), name)

    def owns(self, player: Player, seat: Seat) -> bool:
        """Whether a seat in one of the saves may be this player's. A guest's saves are all their own."""
        return seat.bot is None and (self.owner is not None or player.is_called(seat.name))

    def seats_in(self, record: Record) -> list[int]:
        """Return the seats of a game whose people have their progress here."""
        people = record.outcome().people
        if self.owner is None or len(people) == 1:
            return people
        by_id = [seat for seat in people if record.seats[seat].person_id == self.owner.person_id]
        return (by_id or [seat for seat in people if fold(record.names[seat]) == fold(self.owner.name)])[:1]

    def people_in(self, data: ProfileData, record: Record) -> dict[int, Player]:
        """Return the players in those seats, who are added if they are new."""
        return {seat: self.player_in(data, record.names[seat]) for seat in self.seats_in(record)}

    def note_begun(self, record: Record) -> None:
        """Remember who is playing this game, and that they have now seen its deal."""
        if self.seats_in(record) and not record.over:
            with suppress(Problem), self.edit() as data:
                players = [*self.people_in(data, record).values()]
                if len(players) == 1 or not data.playing:
                    data.playing = players[0].name
                players[0].daily_begun = max(players[0].daily_begun, record.terms.daily)
                if record.unrated is Unrated.HELPED and record.id not in data.previewed:
                    data.previewed = [*data.previewed, record.id][-IDS_KEPT:]

    def count(self, record: Record) -> None:
        """Add a finished game to the progress of its people. If that fails, a later edit finds its save."""
        if record.over and self.seats_in(record):
            with suppress(Problem), self.edit() as data:
                self._add(data, record, already_counted=False)

    def _add(self, data: ProfileData, record: Record, *, already_counted: bool) -> None:
        players = self.people_in(data, record)
        names = {
            seat: players[seat].name if seat in players else record.names[seat]
            for seat in record.outcome().people
        }
        for seat, player in players.items():
            if not already_counted:
                player.count(record, seat)
            player.collect(record, seat, {rival: name for rival, name in names.items() if rival != seat})

    def rating_change(self, record: Record) -> RatingChange | None:
        """Return what a game against bots did to its player's rating, if that is known."""
        seat = record.outcome().solo_seat
        return None if seat is None else self.player(record.names[seat]).rating_change(record)
