"""Tournaments and the bot editor, a line at a time."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ai import specs
from ai.players.weights import WEIGHTS
from dragonwood_tui.config import naming
from dragonwood_tui.config.settings import bot_in
from dragonwood_tui.lab import draft, plans, wording
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.schema import pick
from dragonwood_tui.support.text import listed, plural, quoted
from dragonwood_tui.ui.plain import pages
from dragonwood_tui.ui.plain.dialogue import Dialogue
from tournaments.scheduling.schedule import MAX_GAMES

NEWS_SECONDS = 3.0  # before the first word of a run's progress; each wait is then longer, up to a minute
_LIMITS = {"seats": (2, 4), "games": (1, MAX_GAMES), "seed": (0, 2**63 - 1)}
_GUIDE = """\
Which bot plays best? Type run to find out.
run: the usual bots. Or choose, as in "run tuned eager my_bot.py seats=3 games=600 seed=7".
results: list the earlier ones. results NAME or results FILE: open one.
With one open: details. more: go on, or play more games. watch: its games. watch 17. discard: delete it.
weights tuned: what that bot cares about, with the meaning of each weight.
try tuned risk=0.5 wound=1: play that change against the original, until it is clear which is better.
keep NAME: keep what you tried, as an opponent. Or "keep NAME tuned risk=0.5". forget NAME."""


class PlainLab:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.account = dialogue.account
        self.opened: LabRun | None = None

    async def obey(self, word: str, words: list[str]) -> None:
        say, rest = self.dialogue.say, " ".join(words)
        match word:
            case "run":
                await self.play(self.plan(words))
            case "try":
                await self.play(self.draft_of(words).trial(self.account))
            case "more":
                await self.more(rest)
            case "results" if rest:
                self.opened = LabRun.opened(self.account, RunStore(self.account).find(rest))
                self.tell(self.opened)
            case "results":
                lines = [
                    f"{each.name}, {each.when}, {each.about}." for each in RunStore(self.account).results()
                ]
                say(
                    *lines,
                    "Type results and a name to open one." if lines else "None yet. Type run to make some.",
                )
            case "details":
                say(*wording.details(self.run.standings), f"The file is {self.run.path}")
            case "watch" if rest:
                record, remarks = await self.run.game(rest.lower().removeprefix("game").strip())
                await pages.replay(self.dialogue, record)
                say(*remarks)
            case "watch":
                say(
                    *(f"{each.numbers}: {each.about}." for each in self.run.games()),
                    "Type watch and a number.",
                )
            case "discard":
                await self.discard(rest)
            case "weights":
                self.weights(self.draft_of(words))
            case "keep":
                await self.keep(words)
            case "forget":
                name = pick(rest, self.account.config.kept, "kept bot")
                if await self.dialogue.agrees(f"Delete {quoted(name)} for good?", "delete it"):
                    draft.forget(self.account, name)
                    say(f"{name} is deleted.")
            case _:
                say(_GUIDE)

    @property
    def run(self) -> LabRun:
        """The one that is open, or else the latest."""
        if self.opened is None:
            if not (results := RunStore(self.account).results()):
                raise BadInput("There are no results yet. Type run to make some.")
            self.opened = LabRun.opened(self.account, results[0].path)
            self.dialogue.say(f"The latest is {self.opened.name}.")
        return self.opened

    # Runs

    def plan(self, words: list[str]) -> LabRun:
        config, usual = self.account.config, self.account.config.tournament
        terms = {"seats": usual.players, "games": usual.games, "seed": usual.seed}
        names = [bot_in(name) or name for word in _without(terms, words) for name in word.split(",") if name]
        schedule = plans.round_robin(
            config, names or usual.bots, terms["seats"], terms["games"], terms["seed"]
        )
        return LabRun.planned(self.account, schedule)

    async def more(self, rest: str) -> None:
        run = self.run
        each = run.standings.tournament.games_per_lineup
        if run.standings.comparison and run.finished:
            raise BadInput("That trial is decided, so it needs no more games.")
        games = _number("games", rest.lower().removeprefix("games=")) if rest else 2 * each * run.finished
        if rest and run.total and games <= each:
            raise BadInput(
                f"It already has {plural(each, 'game')} for each table of bots. Give more than that."
            )
        await self.play(run, games)

    async def play(self, run: LabRun, games: int = 0) -> None:
        say, about, wait = self.dialogue.say, run.standings.tournament, NEWS_SECONDS
        due = time.monotonic() + wait

        def news() -> None:
            nonlocal due, wait
            if time.monotonic() >= due:
                say(f"{run.progress()} {wording.finding(run.standings)}".strip())
                wait = min(60, 2 * wait)
                due = time.monotonic() + wait

        say(f"Playing {listed(about.entrants)}: {wording.terms(run.standings)}. Ctrl-C stops it safely.")
        self.opened = run
        with _stopped_by_signals(run):
            await run.play(news, games)
        self.tell(run)

    def tell(self, run: LabRun) -> None:
        standings, say = run.standings, self.dialogue.say
        say(*run.notes, f"{run.name or 'The run'}, {wording.terms(standings)}. {run.progress()}")
        if changes := wording.changes(standings):
            say(f"The change: {changes}.")
        if standings.tournament.games:
            say(*wording.ranking(standings) * (not standings.comparison), wording.finding(standings))
        offers = ["keep and a name to keep the new bot"] * bool(wording.compared(standings))
        offers += ["more to go on"] if not run.finished else ["more for twice the games"] * bool(run.total)
        say(
            *wording.troubles(standings),
            f"Type {', '.join([*offers, 'details'])}, or watch and a game's number.",
        )

    async def discard(self, name: str) -> None:
        shelf = RunStore(self.account)
        path = shelf.find(name) if name else self.run.path
        if path is None or not shelf.owns(path):
            raise BadInput(
                "Only results that were made here can be deleted here. Type results for their names."
            )
        if await self.dialogue.agrees(f"Delete {path.stem} for good?", "delete it"):
            shelf.delete(path)
            self.opened = None
            self.dialogue.say(f"{path.stem} is deleted.")

    # The bot editor

    def draft_of(self, words: list[str]) -> BotDraft:
        """From words like "tuned", "risk=0.5" and "seats=3"."""
        config = self.account.config
        terms = {"seats": config.tournament.players}
        words = _without(terms, words)
        name = (
            words.pop(0)
            if words and (words[0] in config.bots or "=" not in words[0].partition(":")[0])
            else "tuned"
        )
        base, changes = naming.known_base(bot_in(name) or name, config.bots)
        found = BotDraft(base or specs.find(name.partition(":")[0], config.bots), terms["seats"])
        for word in [*filter(None, changes.split(":")), *words]:
            weight, equals, value = word.partition("=")
            if not (weight and equals):
                raise BadInput(f"{quoted(word)} is not a change. Write one as in risk=0.5, with no spaces.")
            found.set(weight, value)
        return found

    def weights(self, shown: BotDraft) -> None:
        self.dialogue.say(
            f"The weights of {shown.base.name}, at {shown.seats} seats. Worths and costs are in points.",
            *(f"{name} is {shown.value(name):g}: {draft.meaning(name)}." for name in WEIGHTS),
            f"To change one, type as in: try {_typed(shown.base.name)} risk=0.5",
        )

    async def keep(self, words: list[str]) -> None:
        bots = wording.compared(self.opened.standings) if self.opened else None
        if words[1:]:
            changed = self.draft_of(words[1:])
            bots = changed.bot(), changed.base
        if not bots:
            raise BadInput('Try a change first, or give one, as in "keep bold tuned risk=0.5".')
        name = words[0] if words else draft.name_for(self.account, bots[1])
        question = f"You already have a bot called {quoted(name)}."
        if not draft.would_replace(self.account, name) or await self.dialogue.agrees(question, "replace it"):
            kept = draft.keep(self.account, name, *bots)
            self.dialogue.say(
                f"{kept.name} is kept. To play against it, type: new {_typed(f'bot:{kept.name}')}"
            )


def _typed(word: str) -> str:
    return f'"{word}"' if " " in word else word


def _number(term: str, text: str) -> int:
    digits, (low, high) = text.replace(",", ""), _LIMITS[term]
    if not (digits.isdecimal() and low <= int(digits) <= high):
        raise BadInput(f"{term} cannot be {quoted(text)}. Give a whole number from {low} to {high:,}.")
    return int(digits)


def _without(terms: dict[str, int], words: list[str]) -> list[str]:
    """The words that are left, once any like "seats=3" have been put into `terms`."""
    rest = []
    for word in words:
        term, equals, value = word.lower().partition("=")
        term = "seats" if term == "players" else term
        if equals and term in terms:
            terms[term] = _number(term, value)
        else:
            rest.append(word)
    return rest


@contextmanager
def _stopped_by_signals(run: LabRun) -> Iterator[None]:
    """Ctrl-C stops the run. A hang-up or a kill ends the program too, once the games are saved."""
    heard: list[int] = []

    def stop(number: int, _: object) -> None:
        heard.append(number)
        run.stop()

    ours = threading.current_thread() is threading.main_thread()
    numbers = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if ours and hasattr(signal, name)
    ]
    before = {each: signal.signal(each, stop) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if fatal := [number for number in heard if number != signal.SIGINT]:
            raise SystemExit(128 + fatal[0])
