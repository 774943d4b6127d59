"""The save file. Opening one replays its history, so only a game that could have happened opens."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomli
import tomli_w
from msgspec import Meta, Struct

from ai import specs
from dragonwood_tui.config.settings import variants_named
from dragonwood_tui.engine.board import DECISIONS, Rules
from dragonwood_tui.engine.cards import CARDS, LADYBUG, STANDARD_DECK, Deck, deck_with, spell_out
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.schema import Count, Name, Toml
from dragonwood_tui.support.files.toml_layout import Section, dump_readable
from dragonwood_tui.support.text import fold, local_time, printable
from saves import upgrade
from saves.outcome import Unrated
from saves.record import Record, Seat, Terms, person

FORMAT = 4
MAX_MOVES = 5_000  # a long game has about 400
_Figure = Annotated[int, Meta(ge=0, le=99)]
_FIRST_SEAT, _AFTER_SEATS = "\n[[seats]]\n", "\n[deck]\n"
_SECTIONS = [
    Section("summary", "What a list of saves shows."),
    Section("rules", "How the game was dealt."),
    Section("game", "What else was agreed, and the id by which the game is counted once."),
    Section("seats", "The players, in the order of their seats."),
    Section("deck", "Each Dragonwood card's copies, points, Strike, Stomp and Scream."),
    Section("history", "Every move. Opening the save plays them again."),
    Section("position", "Where the moves lead. This shows the hidden cards."),
]


class Summary(Struct):
    """What a list of saves shows. It heads the file, so that listing need not parse the rest."""

    turn: Count
    finished: bool
    players: list[Name]
    scores: list[Count]
    saved: Annotated[float, Meta(ge=0, le=3e10)] = 0.0  # seconds since 1970, or 0 if that is not known
    replay_only: bool = False  # written only if true


class _Rules(Struct):
    seed: Count
    first: Annotated[int, Meta(ge=1, le=4)]
    variants: list[str] = []
    guided: bool = False


class _Terms(Struct, omit_defaults=True):
    id: Annotated[str, Meta(max_length=64)] = ""
    friendly: bool = False
    unrated: Unrated | None = None
    open_hands: bool = False
    hints: bool = True
    clock: Annotated[int, Meta(ge=0, le=3600)] = 0
    days: Annotated[int, Meta(ge=0, le=365)] = 0
    daily: Annotated[str, Meta(pattern=r"^(\d{4}-\d\d-\d\d)?$")] = ""
    series: list[Count] = []


class _Seat(Struct, omit_defaults=True):
    name: Name
    key: str = ""
    kept_for: str = ""
    bot: str = ""
    left: bool = False
    help: Unrated | None = None
    settings: Toml = {}


class _Position(Struct):
    """The position that the history leads to. It is there for readers of the file, and as a check."""

    decision: str
    actor: int
    landscape: list[str]
    hands: list[str]
    captured: list[list[str]]
    discards: str
    adventurer_deck: str
    dragonwood_deck: list[str]
    shuffle_state: list[int]
    dice_state: list[int]


class _History(Struct, omit_defaults=True):
    """The moves, and what was unusual about any of them. Moves and seats count from 1."""

    moves: list[str]
    by_stand_in: list[Count] = []
    hinted: list[Count] = []
    resigned: Count = 0


class _File(Struct):
    format: Annotated[int, Meta(ge=1)]
    summary: Summary
    rules: _Rules
    seats: list[_Seat]
    deck: dict[str, list[_Figure]]  # copies, points, Strike, Stomp, Scream
    history: _History
    position: _Position
    checksum: int = 0
    game: _Terms = msgspec.field(default_factory=_Terms)


def summary_of(record: Record) -> Summary:
    """Return what a list of saves shows of a game."""
    game = record.game
    return Summary(game.turns, record.over, record.names, game.scores(), record.saved, record.replay_only)


def _position(game: Game) -> _Position:
    board = game.board
    return _Position(
        DECISIONS[board.decision],
        board.actor + 1,
        [card.name for card in board.landscape],
        [spell_out(view.held) for view in game.seats],
        [[card.name for card in view.captured(view.seat)] for view in game.seats],
        spell_out(board.discards),
        " ".join("Ladybug" if index == LADYBUG else str(CARDS[index]) for index in reversed(game.deck)),
        [card.name for card in reversed(game.forest)],
        game.shuffles.state(),
        game.dice.state(),
    )


def _seat(seat: Seat, help: Unrated | None, players: int) -> _Seat:
    """Convert a seat for the file. Of a bot's weights, only those for this size of table are kept."""
    if seat.bot is None:
        return _Seat(seat.name, seat.person_id, seat.kept_for, help=help)
    bot = replace(seat.bot, weights=dict.fromkeys(seat.bot.weights, seat.bot.weights.get(players, {})))
    return _Seat(seat.name, seat.person_id, bot=bot.name, left=seat.left, help=help, settings=bot.table())


def dumps(record: Record) -> str:
    """Return the text of a game's save file."""
    rules, terms = record.game.board.rules, record.terms
    agreed = msgspec.convert(terms, _Terms, from_attributes=True)
    summary = msgspec.structs.asdict(summary_of(record))
    if not record.replay_only:
        del summary["replay_only"]
    tables = {
        "summary": summary,
        "rules": _Rules(record.seed, record.first + 1, rules.variants, guided=terms.guided),
        "game": msgspec.structs.replace(agreed, id=record.id, unrated=record.unrated),
        "seats": [_seat(seat, record.help.get(n), len(record.seats)) for n, seat in enumerate(record.seats)],
        "deck": {name: figures for name, *figures in rules.deck.figures},
        "history": _History(
            moves=record.moves,
            by_stand_in=[move + 1 for move in sorted(record.stand_in_moves)],
            hinted=[move + 1 for move in sorted(record.hinted_moves)],
            resigned=0 if record.resigned is None else record.resigned + 1,
        ),
        "position": _position(record.game),
    }
    body = dump_readable(msgspec.to_builtins(tables), [], _SECTIONS)
    return _head(FORMAT, body) + "\n" + body


def _head(version: int, body: str) -> str:
    """Return the lines that open a save. A blank line parts them from the body that the checksum covers."""
    return tomli_w.dumps({"format": version, "checksum": zlib.crc32(body.encode("utf-8", "replace"))})


@dataclass(frozen=True)
class Listing:
    """A save in a list. It has either a summary or a problem."""

    path: Path
    saved: float
    summary: Summary | None
    id: str = ""
    seats: tuple[Seat, ...] = ()
    winners: tuple[int, ...] = ()  # from 0, and none until the game is finished
    problem: str = ""

    @property
    def label(self) -> str:
        """The save's name, safe to print."""
        return printable(self.path.stem)

    @property
    def when(self) -> str:
        """When it was saved, in local time."""
        return local_time(self.saved)

    @property
    def finished(self) -> bool:
        """Whether it holds a game that has ended."""
        return bool(self.summary and self.summary.finished)

    @property
    def playable(self) -> bool:
        """Whether it holds a game that can be played on."""
        return bool(self.summary and not (self.summary.finished or self.summary.replay_only))

    def facts(self) -> dict[str, Any]:
        """Return the entry as `saves list --json` prints it."""
        facts = {"name": self.path.stem, "saved": self.when}
        if self.summary is None:
            return facts | {"error": self.problem}
        return facts | {key: getattr(self.summary, key) for key in ("turn", "finished", "players", "scores")}


def peek(text: str, path: Path) -> Listing:
    """Read just the head of a save. It is opened in full if it was edited, or the scores name no winner."""
    head, _, body = text.partition("\n\n")
    if version := next((each for each in range(FORMAT, 0, -1) if head + "\n" == _head(each, body)), None):
        top, heading, rest = text.partition(_FIRST_SEAT)
        with suppress(BadInput, ValueError, KeyError, RecursionError):
            tables = tomli.loads(top) if version == FORMAT else upgrade.save(tomli.loads(top), version)
            summary, id = msgspec.convert(tables["summary"], Summary), tables["game"]["id"]
            seats = _parse_seats(heading + rest.partition(_AFTER_SEATS)[0], version)
            best = [seat for seat, score in enumerate(summary.scores) if score == max(summary.scores)]
            if not summary.finished:
                return Listing(path, summary.saved, summary, id, seats)
            if len(best) == 1 and not seats[best[0]].left and f"\nresigned = {best[0] + 1}\n" not in text:
                return Listing(path, summary.saved, summary, id, seats, tuple(best))
    record = loads(text, path)
    winners = record.outcome().winners if record.over else []
    return Listing(path, record.saved, summary_of(record), record.id, tuple(record.seats), tuple(winners))


@lru_cache(maxsize=64)  # most of a player's saves have the same few line-ups
def _parse_seats(text: str, version: int) -> tuple[Seat, ...]:
    tables = tomli.loads(text) if version == FORMAT else upgrade.seats(tomli.loads(text))
    return tuple(map(_loaded_seat, msgspec.convert(tables["seats"], list[_Seat])))


def _loaded_seat(seat: _Seat) -> Seat:
    return Seat(
        person(seat.name).name,
        bot=specs.from_table(seat.bot, seat.settings) if seat.bot else None,
        person_id=printable(seat.key),
        left=seat.left and bool(seat.bot),
        kept_for=printable(seat.kept_for),
    )


def loads(text: str, path: Path) -> Record:
    """Return the game in a save's text. Raises `BadInput`, which names `path`, if it is not a sound one."""
    file = load_file(path, _File, table="history", newest=FORMAT, upgrade=upgrade.save, text=text)
    try:
        return _replayed(file)
    except (BadInput, ValueError) as error:
        raise BadInput(f"{path} is not a possible game: {error}") from None


def _deck(table: dict[str, list[int]]) -> Deck:
    """Return the Dragonwood deck that a save's `[deck]` table describes."""
    figures = {fold(name): values for name, values in table.items()}
    rows = []
    for name, *_ in STANDARD_DECK.figures:
        try:
            copies, points, strike, stomp, scream = figures.pop(fold(name), [])
        except ValueError:
            raise BadInput(f"the deck must give five figures for {name}.") from None
        rows.append((name, copies, points, strike, stomp, scream))
    if figures:
        raise BadInput(f"the deck has no card {next(iter(figures))!r}.")
    return deck_with(tuple(rows))


def _replayed(file: _File) -> Record:
    """Deal the game and replay its history, and check that this leads to its position and summary."""
    deck = _deck(file.deck)
    rules, first = Rules(len(file.seats), variants_named(file.rules.variants), deck), file.rules.first - 1
    if first >= rules.players or len(file.history.moves) > MAX_MOVES:
        raise BadInput(f"it must start with one of its seats, and have at most {MAX_MOVES:,} moves.")
    record = _dealt(file, start(rules, file.rules.seed, first, logged=True))
    try:
        record.replay(file.history.moves)
    except IllegalAction as error:
        # The reason is left out, since it could name a hidden card.
        raise BadInput(f"move {len(record.moves) + 1} of its history breaks the rules.") from error
    reached = _position(record.game)
    for name in _Position.__struct_fields__:
        if fold(str(getattr(file.position, name))).split() != fold(str(getattr(reached, name))).split():
            raise BadInput(f"position.{name} is not where its history leads.")
    if msgspec.structs.replace(file.summary, players=record.names) != summary_of(record):
        raise BadInput("its summary is not where its history leads.")
    return record


def _dealt(file: _File, game: Game) -> Record:
    """Return the record before its first move."""
    terms, history = file.game, file.history
    if history.resigned > len(file.seats) or len(terms.series) not in (0, len(file.seats)):
        raise BadInput("history.resigned or game.series does not fit its seats.")
    return Record(
        seats=[_loaded_seat(seat) for seat in file.seats],
        seed=file.rules.seed,
        first=game.actor,
        game=game,
        terms=replace(msgspec.convert(terms, Terms, from_attributes=True), guided=file.rules.guided),
        id=printable(terms.id),
        unrated=terms.unrated,
        help={index: seat.help for index, seat in enumerate(file.seats) if seat.help},
        resigned=history.resigned - 1 if history.resigned else None,
        replay_only=file.summary.replay_only,
        saved=file.summary.saved,
        stand_in_moves={move - 1 for move in history.by_stand_in if 0 < move <= len(history.moves)},
        hinted_moves={move - 1 for move in history.hinted if 0 < move <= len(history.moves) + 1},
    )
