"""Times each feature through each interface, on a small input and on a large one.

WORDS choose the rows whose names hold any of them, such as `hint` or `screen`. With none, it runs every row
but `guests` and `suite`, in about five minutes.
"""

import asyncio
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, chdir, closing, contextmanager
from functools import partial
from statistics import median
from typing import Any

import click

from benchmarks import server
from benchmarks.computers import DOCS, Computer, fresh, play
from benchmarks.machine import median_and_range, tournament
from dragonwood_tui import api
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.support.processes.machine import one_blas_thread
from saves.store import Store
from tests.harness.hosting import Server
from tests.harness.terminal import DOWN, DRAGONWOOD, ENTER, RIGHT, Pty

ROUNDS = 5
ENOUGH = 2.0  # seconds, after which a wait is not timed again

# Gets ready on a computer, which is the large one or not, and yields the work to time.
Task = Callable[[Computer, bool], AbstractContextManager[Callable[[], object]]]
Step = tuple[str, str]  # keys to type, or with a leading @ some text to click; and the pattern to wait for


# Waits: how long a person waits for something


def wait_for(task: Task) -> str:
    """Return the median seconds of a task on each computer, with the processor time of a long one."""
    figures = []
    for large in (False, True):
        waits: list[float] = []
        work, began = [], time.perf_counter()
        while (len(waits) < ROUNDS and time.perf_counter() - began < ENOUGH) or not waits:
            with task(fresh(large=large), large) as timed:
                before = time.perf_counter(), sum(os.times()[:4])
                timed()
                waits.append(time.perf_counter() - before[0])
                work.append(sum(os.times()[:4]) - before[1])
        busy = f" ({median(work):.1f} s of work)" if median(work) >= 1 else ""
        figures.append(f"{'large' if large else 'small'} {median(waits):.3f} s{busy}")
    return ", ".join(figures)


def command(small: str, large: str = "") -> Task:
    """A whole command, start-up included."""

    @contextmanager
    def task(computer: Computer, is_large: bool) -> Iterator[Callable[[], object]]:  # noqa: FBT001
        yield partial(computer.run, (is_large and large) or small)

    return task


def _take(terminal: Pty, step: Step) -> None:
    keys, pattern = step
    terminal.click(keys[1:]) if keys.startswith("@") else terminal.send(keys)
    seen = len(terminal.output)
    terminal.until(lambda: len(terminal.output) > seen and re.search(pattern, terminal.text), timeout=120)


def _last_step(terminal: Pty, steps: tuple[Step, ...]) -> Callable[[], None]:
    for step in steps[:-1]:
        _take(terminal, step)
        terminal.settle(0.5)  # the game ignores an answer that comes sooner than a person's
    return partial(_take, terminal, steps[-1])


def typed(line: str, *steps: Step) -> Task:
    """The last of some steps in a terminal. The first types nothing, and waits for the program to start."""

    @contextmanager
    def task(computer: Computer, _: object) -> Iterator[Callable[[], object]]:
        with computer.open(line) as terminal:
            yield _last_step(terminal, steps)

    return task


def as_guest(*steps: Step, plain: bool = False) -> Task:
    """The last of some steps over ssh. The large server has ten more guests, each in a game."""

    @contextmanager
    def task(computer: Computer, large: bool) -> Iterator[Callable[[], object]]:  # noqa: FBT001
        with Server(computer.folder) as host:
            for number in range(10 * large):
                other = host.connect(f"other{number}", plain=True)
                other.wait_for("Type open")
                other.press("open bot:normal\r", "Dragonwood: ")
            host.key("ann")
            yield _last_step(host.connect("ann", plain=plain), steps)

    return task


def called(work: Callable[[api.Game, int], object]) -> Task:
    """A call from Python, which is given the open game and a size: 1 or 10."""

    @contextmanager
    def task(computer: Computer, large: bool) -> Iterator[Callable[[], object]]:  # noqa: FBT001
        yield partial(work, api.load_game(computer.saves / "open.toml"), 10 if large else 1)

    return task


@contextmanager
def last_move(computer: Computer, large: bool) -> Iterator[Callable[[], object]]:  # noqa: FBT001
    """The analysis of a game that was graded as it was played, at half a second for each decision."""
    account = Account(Config(), Store(computer.saves), {"speed": "instant"})
    with asyncio.Runner() as runner, closing(account.analyst):
        account.analyst.work_ahead()
        record = runner.run(play(account, "live", 4 if large else 2, seed=102, thinking=0.5))
        yield lambda: runner.run(Reviewer(record).review(account.analyst))


_MENU, _TABLE, _PLAIN_MENU = ("", "New game"), ("", "Your turn"), ("", "Type new")
_PLAIN_TABLE, _LOBBY, _PLAIN_LOBBY = ("", "(?m)^> "), ("", "Open a new table"), ("", "Type open")
_NEW_TABLE = _LOBBY, ("@Open a new table", "Who starts"), (ENTER, "seats a bot")
_SEAT_A_BOT = (ENTER, "Which bot"), (DOWN + ENTER, "Your turn")
_FRIENDLY = "play --friendly --seed 7 --first 1 --seat Ann --seat bot:expert --speed instant --no-animation"
WAITS: dict[str, Task] = {
    "command: --help": command("--help"),
    "command: saves list": command("saves list"),
    "command: review": command("review done"),
    "command: a config of 490 bots": command("tournament match base eager --games 2 --config bots.toml"),
    "command: tournament run": command("tournament run", "tournament run --games 5000"),
    "command: tournament run --jobs 1": command(
        "tournament run --jobs 1", "tournament run --games 5000 --jobs 1"
    ),
    "command: tournament show": command("tournament show run.toml"),
    "command: tournament check": command("tournament check my_bot.py", "tournament check learned"),
    "command: tournament compare": command(
        "tournament compare tuned skilled", "tournament compare learned tuned"
    ),
    "command: tournament explain": command(
        "tournament explain reckless --games 50", "tournament explain reckless"
    ),
    "command: tournament sweep": command(
        "tournament sweep tuned risk 0 1 --games 200", "tournament sweep tuned risk 0 1"
    ),
    "command: tournament cards": command("tournament cards --games 200", "tournament cards"),
    "command: tournament tune": command(
        *(f"tournament tune tuned --generations 1 --games {n}" for n in (20, 400))
    ),
    "command: train": command("train --games 40", "train --games 400"),
    "screen: start at the menu": typed("", _MENU),
    "screen: start at a table": typed("resume open", _TABLE),
    "screen: aim": typed("resume open", _TABLE, ("1", "Attack")),
    "screen: hint": typed("resume open", _TABLE, ("h", "Get a hint"), (RIGHT + ENTER, "Hint:")),
    "screen: expert's move": typed(_FRIENDLY, _TABLE, ("r", "(?s)Your turn.*Turn 3")),
    "screen: load": typed("", _MENU, ("@Load", "open")),
    "screen: progress": typed("", _MENU, ("@Progress", "Trail")),
    "screen: tournaments": typed("", _MENU, ("@Tournament", "Earlier results")),
    "screen: analysis": typed("replay done", ("", r"Mistake \d+ of")),
    "screen: analysis after the last move": last_move,
    "lines: start": typed("--plain", _PLAIN_MENU),
    "lines: prompt": typed("--plain", _PLAIN_MENU, ("help\r", r"(?s)tournament: .*\n> ")),
    "lines: record": typed("--plain", _PLAIN_MENU, ("record\r", "(?i)rating")),
    "lines: hint": typed("resume open --plain", _PLAIN_TABLE, ("hint\r", "yes"), ("yes\r", "Hint:")),
    "lines: expert's move": typed(f"{_FRIENDLY} --plain", _PLAIN_TABLE, ("r\r", "(?s)Ann drew.*Your turn")),
    "python: load a bot": called(lambda game, size: [api.load_bot("tuned") for _ in range(10 * size)]),
    "python: play_out": called(lambda game, size: [api.play_out(game) for _ in range(100 * size)]),
    "python: rate_moves": called(lambda game, size: [api.rate_moves(game.view(0)) for _ in range(size)]),
    "python: run_tournament": called(lambda game, size: api.run_tournament("tuned,eager", games=1000 * size)),
    "server: log in": as_guest(_LOBBY),
    "server: aim": as_guest(*_NEW_TABLE, *_SEAT_A_BOT, ("1", "Attack")),
    "server: a table, line by line": as_guest(_PLAIN_LOBBY, ("open bot:easy\r", "Dragonwood: "), plain=True),
}


# Rates: how much is done in a second, beside something else that is timed in the same rounds


def games_a_second(line: str, games: int, jobs: int = 1, **options: Any) -> float:
    """Return the pace of a match, without its start-up."""
    run = tournament("match", *line.split(), "--games", games, "--jobs", jobs, **options)["run"]
    return float(games / run["seconds"])


def beside(rate: Callable[[], float], other: Callable[[], float], name: str) -> str:
    """Time two rates by turns, and return the first, and its ratio to the second."""
    rounds = [(rate(), other()) for _ in range(ROUNDS)]
    ours, theirs = (median(column) for column in zip(*rounds, strict=True))
    ratio = median_and_range((one / two for one, two in rounds), decimals=3)
    return f"{ours:,.0f} a second, which is {ratio} times {name} at {theirs:,.0f}"


def beside_tuned(line: str, games: int, jobs: int = 1, **options: Any) -> Callable[[], str]:
    """A match's games, beside those of `tuned` against itself on one core."""
    rate = partial(games_a_second, line, games, jobs, **options)
    return partial(beside, rate, partial(games_a_second, "tuned tuned", 4000), "`tuned`")


def crazy_eights() -> float:
    """Moves a second of OpenSpiel's game in C++, counting the deal's, which are cheap and so flatter it."""
    import pyspiel

    game, chance, made, began = pyspiel.load_game("crazy_eights"), random.Random(1), 0, time.perf_counter()
    while made < 500_000:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chance.choice(state.legal_actions()))
            made += 1
    return made / (time.perf_counter() - began)


def turns_a_second() -> float:
    """Return the turns a second of a match between the two simplest bots."""
    standings = tournament("match", "eager", "threshold", "--games", 20_000, "--jobs", 1)
    return float(standings["tournament"]["turns"] / standings["run"]["seconds"])


def steps_a_second(env: Any) -> float:
    """Return the pace of a PettingZoo environment, with actions picked as in PettingZoo's own benchmark."""
    chance, steps, began = random.Random(1), 0, time.process_time()
    env.reset(seed=1)
    while time.process_time() - began < 0.5:
        for _ in env.agent_iter():
            seen, _, over, cut, _ = env.last()
            env.step(None if over or cut else chance.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += 1
        env.reset()
    return steps / (time.process_time() - began)


def environment() -> str:
    """The learning environment's steps, beside those of one of PettingZoo's own."""
    from pettingzoo.classic import texas_holdem_v4

    from dragonwood_tui import rl

    theirs = partial(steps_a_second, texas_holdem_v4.env())
    return beside(partial(steps_a_second, rl.env()), theirs, "texas_holdem_v4")


def users_bot(games: int = 300) -> str:
    """The games of the manual's bot in a match, where it is supervised, beside those in a plain loop."""
    path = fresh(large=False).folder / "my_bot.py"
    bots = [runpy.run_path(str(path))["MyBot"](), api.built_in_bot("eager")]

    def plain_loop() -> float:
        began = time.perf_counter()
        for seed in range(games):
            game = api.new_game(2, seed=seed)
            while not game.over:
                game.play(bots[game.actor].choose(game.view(game.actor)))
        return games / (time.perf_counter() - began)

    return beside(lambda: games_a_second(f"{path} eager", 3 * games), plain_loop, "a plain loop")


def experts_move() -> str:
    """The processor time of `expert`'s moves against `tuned`."""
    figures = []
    for seats in (2, 4):
        standings = tournament("match", "expert", *["tuned"] * (seats - 1), "--games", 4)
        clock = standings["run"]["thinking"]["expert"]
        mean = clock["seconds"] / clock["moves"]
        figures.append(f"{seats} seats {mean:.3f} s, at most {clock['longest']:.2f} s")
    return "; ".join(figures)


def peak_memory() -> str:
    """The largest process of a short run and of a long one, workers included."""
    figures = []
    for games in (10_000, 300_000):
        line = f"tournament match eager threshold --games {games} --jobs 2 --out {os.devnull}"
        run = subprocess.Popen(
            [*DRAGONWOOD, *line.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        peak = os.wait4(run.pid, 0)[2].ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
        figures.append(f"{peak:.0f} MB in {games:,} games")
    return ", ".join(figures)


def sixty_guests() -> str:
    """The time from a key to its redraw on a full server. It prints its own figures."""
    server.main()
    return "see above"


def test_suite() -> str:
    """The time that all the tests take."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=DOCS.parent, capture_output=True, check=True)
    return f"{time.perf_counter() - began:.0f} s"


_HUNTER = (DOCS / "examples" / "hunter.toml").read_text("utf-8")
ROWS: dict[str, Callable[[], object]] = {name: partial(wait_for, task) for name, task in WAITS.items()} | {
    "rate: turns of eager v threshold": partial(beside, turns_a_second, crazy_eights, "Crazy Eights' moves"),
    "rate: eager v threshold": beside_tuned("eager threshold", 20_000),
    "rate: tuned on two cores": beside_tuned("tuned tuned", 20_000, jobs=2),
    "rate: tuned, interpreted": beside_tuned("tuned tuned", 40, interpreted=True),
    "rate: tuned with --games-out": beside_tuned("tuned tuned --games-out games.csv", 4000),
    "rate: six rules v tuned": beside_tuned("hunter tuned", 4000, config=_HUNTER),
    "rate: textbook": beside_tuned("textbook textbook", 4000),
    "rate: learned v tuned": beside_tuned("learned tuned", 600),
    "rate: a user's bot": users_bot,
    "rate: learning environment": environment,
    "rate: expert's move": experts_move,
    "memory": peak_memory,
}
ONLY_IF_NAMED: dict[str, Callable[[], object]] = {"60 guests": sixty_guests, "test suite": test_suite}


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
def main(words: tuple[str, ...]) -> None:
    """Run the chosen rows, and print each."""
    rows = {name: row for name, row in (ROWS | ONLY_IF_NAMED).items() if any(word in name for word in words)}
    if words and not rows:
        raise click.UsageError(f"No row has such a name. They are:\n{chr(10).join(ROWS | ONLY_IF_NAMED)}")
    if not COMPILED:
        raise click.ClickException("This needs a compiled build. Run scripts/setup bench.")
    one_blas_thread()
    with tempfile.TemporaryDirectory() as empty, chdir(empty):  # so that no config.toml is found
        for name, row in (rows or ROWS).items():
            print(f"{name:40}{row()}", flush=True)


if __name__ == "__main__":
    main()
