"""The full-screen game through a real pty: bytes, idle cost, hang-ups and kills.

With `--bytes`, it only counts bytes, which a busy machine hardly changes.
"""

import re
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import mean, median

import psutil

from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.engine.board import HAND_LIMIT, LANDSCAPE_SIZE
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.ui.tui.paint.layout import MAX_WIDTH
from dragonwood_tui.words.narration import News, latest_roll, news_in
from saves.record import Record, Seat
from saves.store import Store
from tests.harness.games import game, kills
from tests.harness.terminal import DOWN, ENTER, ESCAPE, RIGHT

SIZES = (80, 24), (160, 45)
ROUNDS = 30
_LONGEST_STILL = 4  # seconds; no frame of a moment lasts so long
_NEW_GAME = "play", "--seed", "3", "--first", "1", "--speed", "fast"

Size = tuple[int, int]
Wanted = Callable[[Attacked, list[News]], bool]  # of a move's roll and its news

# Each moment, with the opponent whose move brings it about. `eager` never speaks, and Fern does of dragons.
MOMENTS: dict[str, tuple[str, Wanted]] = {
    "a miss": ("eager", lambda roll, news: not roll.hit),
    "a capture": ("eager", lambda roll, news: roll.hit and not news),
    "a capture and an event": ("eager", lambda roll, news: len(news) == 1 and news[0].card.event),
    "a capture and a dragon's arrival": ("eager", lambda roll, news: _arrival(news)),
    "the same, with a reaction": ("normal", lambda roll, news: _arrival(news)),
    "a dragon's capture": ("eager", lambda roll, news: len(news) == 1 and news[0].captor is not None),
}


def _arrival(news: list[News]) -> bool:
    return len(news) == 1 and news[0].card.dragon and news[0].captor is None


def cursor_and_idle(folder: str, size: Size) -> None:
    """Print the bytes sent for a cursor move or a change of aim, with nine cards in hand, and while idle."""
    record = Record.deal([Seat("Ann"), Seat("eager", built_in()["eager"])], 3, 0)
    while record.game.actor or len(record.game.view(0).hand) < HAND_LIMIT:
        record.play(record.game.view(record.game.actor).actions()[0])  # which on a turn is Reload
    with game(folder, "resume", Store(Path(folder)).add(record, f"nine-{size[0]}"), size=size) as terminal:
        terminal.wait_for("Your turn")
        terminal.settle()
        moves = []
        for key in [*[RIGHT] * 5, "1", *[RIGHT] * 6, *[DOWN] * 3, *"22334455", ESCAPE]:
            terminal.send(key)
            moves.append(terminal.settle(0.4))
        print(f"a cursor move: {mean(moves):,.0f} bytes, at most {max(moves):,}")
        process = psutil.Process(terminal.process.pid)
        before = sum(process.cpu_times()[:2])
        idle = terminal.settle(10)
        print(f"idle for 10 s: {idle} bytes, {(sum(process.cpu_times()[:2]) - before) * 10:.1f}% CPU")


def rounds(folder: str, size: Size, animation: str) -> None:
    """Print the bytes sent for each round of a game, in which the player attacks at good odds."""
    with game(folder, *_NEW_GAME, animation, size=size) as terminal:
        terminal.wait_for("Your turn")
        terminal.settle()
        sent = [0]
        while len(sent) <= ROUNDS and "Rematch" not in terminal.text:
            for key in _sensible_keys(terminal.text):
                terminal.send(key)
                sent[-1] += terminal.settle(0.2)
            sent[-1] += terminal.settle(1.1)
            if "Your turn" in terminal.text:
                sent.append(0)
        heavy = sum(each >= 10_000 for each in sent)
        figures = f"median {median(sent[:-1]):,.0f} bytes, at most {max(sent):,}"
        print(f"your turn and the bot's, {animation}: {figures}; {heavy} of {len(sent) - 1} over 10 KB")


def _sensible_keys(screen: str) -> str:
    """Return the keys that attack a card with a good chance, or else Reload, or else confirm."""
    if "Your turn" not in screen:
        return ENTER
    for line in screen.split("\n"):
        if good := re.search(r"(Strike|Stomp|Scream) +\d+ +\D?([7-9]\d|100)%", line):
            margin = max(0, len(line) - MAX_WIDTH) // 2
            return f"{1 + (good.end() - 1 - margin) * LANDSCAPE_SIZE // (len(line) - 2 * margin)}{ENTER}"
    return "r"


def position_before(opponent: str, wanted: Wanted) -> Record:
    """Return the first position in which, if Ann reloads, the opponent's move is of the wanted kind."""
    for seed in count(1):
        record = Record.deal([Seat("Ann"), Seat(opponent, built_in()[opponent])], seed, 0)
        bot = make_bot(built_in()[opponent], len(record.seats))
        while not record.game.over:
            record.play(bot.choose(record.game.view(record.game.actor)))
        for move in range(len(record.moves) // 3, len(record.moves) - 2):
            first, end = record.first_events[move + 1 : move + 3]
            events = record.game.events(SPECTATOR)[first:end]
            roll = latest_roll(events)
            if record.moves[move] == "reload" and roll and roll.seat == 1 and wanted(roll, news_in(events)):
                return record.before(move)
    raise AssertionError  # the seeds never run out


def moment(record: Record, size: Size, animation: str) -> int:
    """Return the bytes sent from the opponent's move until the screen is still again."""
    with tempfile.TemporaryDirectory() as folder:
        name = Store(Path(folder)).add(record, "moment")
        with game(folder, "resume", name, animation, size=size) as terminal:
            terminal.wait_for("Your turn")
            terminal.press("r", "to play")
            terminal.settle()
            return terminal.settle(_LONGEST_STILL)


def traffic(folder: str) -> None:
    """Print all the byte counts, at each size."""
    positions = {name: position_before(*kind) for name, kind in MOMENTS.items()}
    for size in SIZES:
        print(f"At {size[0]}x{size[1]}")
        cursor_and_idle(folder, size)
        for animation in ("--no-animation", "--animation"):
            rounds(folder, size, animation)
        for name, record in positions.items():
            shown, plain = moment(record, size, "--animation"), moment(record, size, "--no-animation")
            print(f"{name}: {shown:,} bytes, and {plain:,} with --no-animation")


def hang_up(folder: str, *, controlling: bool) -> float:
    """Return the seconds from closing the terminal until the game exits."""
    with game(folder, "play", controlling=controlling) as terminal:
        terminal.wait_for("Strike")
        terminal.hang_up()
        began = time.perf_counter()
        terminal.process.wait(10)
        return time.perf_counter() - began


def main() -> None:
    """Run every measurement, and print the results."""
    with tempfile.TemporaryDirectory() as folder:
        traffic(folder)
        if "--bytes" in sys.argv:
            return
        with_sighup, without = hang_up(folder, controlling=True), hang_up(folder, controlling=False)
        print(f"hang-up to exit: {with_sighup:.2f} s, no SIGHUP {without:.2f} s")
        print(f"200 kills, over {kills(folder, 200):,} turns: every save opened, and none went back")


if __name__ == "__main__":
    main()
