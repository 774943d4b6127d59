"""The save file. Opening one replays its history, so only a game that could have happened opens."""

import hashlib
import tomllib
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomli_w
from msgspec import Meta, Struct

from ai import specs
from dragonwood_tui.config.settings import variants_named
from dragonwood_tui.engine.board import DECISIONS, Rules
from dragonwood_tui.engine.cards import CARDS, LADYBUG, STANDARD_DECK, deck_with, spell_out
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.reading import parse_toml, read_text
from dragonwood_tui.support.schema import Count, Name, Toml, check_format, convert
from dragonwood_tui.support.text import fold, printable
from saves.record import Record, Seat, Terms, person

FORMAT = 2
MAX_MOVES = 5_000  # a long game has about 400
_Figure = Annotated[int, Meta(ge=0, le=99)]
_SPLIT = "\n[rules]\n"


class Summary(Struct):
    """What a list of saves shows. It heads the file, so that listing need not parse the rest."""

    turn: Count
    finished: bool
    players: list[Name]
    scores: list[Count]
    saved: Annotated[float, Meta(ge=0, le=3e10)] = 0.0  # seconds since 1970; 0 in format 1


class _Rules(Struct):
    seed: Count
    first: Annotated[int, Meta(ge=1, le=4)]
    variants: list[str] = []
    guided: bool = False


class _Terms(Struct, omit_defaults=True):
    id: Annotated[str, Meta(max_length=64)] = ""
    helped: bool = False
    open_hands: bool = False
    hints: bool = True
    clock: Annotated[int, Meta(ge=0, le=3600)] = 0
    daily: Annotated[str, Meta(pattern=r"^(\d{4}-\d\d-\d\d)?$")] = ""
    series: list[Count] = []


class _Seat(Struct, omit_defaults=True):
    name: Name
    key: str = ""
    bot: str = ""
    left: bool = False
    settings: Toml = {}


class _Position(Struct):
    """Written for readers of the file, and compared with where the history leads."""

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
    """Moves and seats count from 1."""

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
    return Summary(record.game.turns, record.over, record.names, record.game.scores(), record.saved)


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


def _seat(seat: Seat, seats: int) -> _Seat:
    if seat.bot is None:
        return _Seat(seat.name, seat.fingerprint)
    here = replace(seat.bot, weights=dict.fromkeys(seat.bot.weights, seat.bot.weights.get(seats, {})))
    return _Seat(seat.name, seat.fingerprint, seat.bot.name, seat.left, settings=here.table())


def dumps(record: Record) -> str:
    rules, terms = record.game.board.rules, record.terms
    head = {
        "summary": summary_of(record),
        "rules": _Rules(record.seed, record.first + 1, rules.variants, terms.guided),
        "game": _Terms(
            record.id, record.helped, terms.open_hands, terms.hints, terms.clock, terms.daily, [*terms.series]
        ),
    }
    deck = "".join(f'"{name}" = {figures}\n' for name, *figures in rules.deck.figures)
    history = _History(
        record.moves,
        [move + 1 for move in sorted(record.stand_in_moves)],
        [move + 1 for move in sorted(record.hinted_moves)],
        0 if record.resigned is None else record.resigned + 1,
    )
    rest = {"history": history, "position": _position(record.game)}
    seats = "".join(_array_table(_seat(seat, len(record.seats))) for seat in record.seats)
    body = f"{_toml(head)}{seats}\n[deck]\n{deck}\n{_toml(rest)}"
    return f"format = {FORMAT}\nchecksum = {_checksum(body)}\n\n{body}"


def _toml(tables: dict[str, Any]) -> str:
    return tomli_w.dumps(msgspec.to_builtins(tables))


def _array_table(seat: _Seat) -> str:
    """As `[[seats]]` always: tomli-w would write short tables inline, above the summary."""
    return "\n[" + _toml({"seats": seat}).replace("]", "]]", 1)


def _checksum(body: str) -> int:
    return zlib.crc32(body.encode("utf-8", "replace"))


def is_save(path: Path) -> bool:
    """Whether a file looks like a save, sound or not."""
    try:
        return path.is_file() and "\n[history]" in read_text(path).lower()
    except (BadInput, OSError):
        return False


def peek(text: str, path: Path) -> Summary:
    """A save's summary: at once if the file is as it was written, and otherwise by opening it in full."""
    head, _, body = text.partition("\n\n")
    if head in (f"format = {version}\nchecksum = {_checksum(body)}" for version in range(FORMAT, 0, -1)):
        try:
            return msgspec.convert(tomllib.loads(body.partition(_SPLIT)[0])["summary"], Summary)
        except (ValueError, KeyError, RecursionError):
            pass
    return summary_of(loads(text, path))


def loads(text: str, path: Path) -> Record:
    data = parse_toml(text, path)
    check_format(data, FORMAT, path, "history")
    file = convert(data, _File, path)
    try:
        return _record(file)
    except (BadInput, ValueError) as error:
        raise BadInput(f"{path} is not a possible game: {error}") from None


def _record(file: _File) -> Record:
    figures = {fold(name): values for name, values in file.deck.items()}
    rows = []
    for name, *_ in STANDARD_DECK.figures:
        copies, points, strike, stomp, scream = _five(figures.pop(fold(name), []), name)
        rows.append((name, copies, points, strike, stomp, scream))
    if figures:
        raise BadInput(f"the deck has no card {next(iter(figures))!r}.")
    deck = STANDARD_DECK if tuple(rows) == STANDARD_DECK.figures else deck_with(tuple(rows))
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
    """The record before its first move."""
    own, history = file.game, file.history
    if history.resigned > len(file.seats) or len(own.series) not in (0, len(file.seats)):
        raise BadInput("history.resigned or game.series does not fit its seats.")
    seats = [
        Seat(
            person(seat.name).name,
            specs.from_table(seat.bot, seat.settings) if seat.bot else None,
            printable(seat.key),
            seat.left and bool(seat.bot),
        )
        for seat in file.seats
    ]
    return Record(
        seats,
        file.rules.seed,
        game.actor,
        game,
        Terms(file.rules.guided, own.open_hands, own.hints, own.clock, own.daily, tuple(own.series)),
        # Format 1 has no id. Its games that were played on from another share that one's seed.
        printable(own.id) or hashlib.sha256(str(file.rules.seed).encode()).hexdigest()[:16],
        own.helped,
        history.resigned - 1 if history.resigned else None,
        file.summary.saved,
        stand_in_moves={move - 1 for move in history.by_stand_in if 0 < move <= len(history.moves)},
        hinted_moves={move - 1 for move in history.hinted if 0 < move <= len(history.moves) + 1},
    )


def _five(figures: list[int], name: str) -> list[int]:
    if len(figures) != 5:
        raise BadInput(f"the deck must give five figures for {name}.")
    return figures
