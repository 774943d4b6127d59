"""Tournaments and the bot editor, a line at a time."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ai import specs
from ai.players.weights import WEIGHTS
from dragonwood_tui.config import naming
from dragonwood_tui.config.settings import bot_in
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS
from dragonwood_tui.lab import draft, schedules
from dragonwood_tui.lab.changes import TrialBots, describe_changes, trial_bots
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import pick
from dragonwood_tui.support.text import fold, listed, plural, quoted
from dragonwood_tui.ui.plain import editor, pages
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words import cast, prompts
from tournaments.reports import prose
from tournaments.scheduling.schedule import MAX_GAMES

PROGRESS_SECONDS = 3.0  # before a run's first line of progress. Each wait then doubles, up to a minute.
_LIMITS = {"seats": (MIN_PLAYERS, MAX_PLAYERS), "games": (1, MAX_GAMES), "seed": (0, 2**63 - 1)}
_GUIDE = """\
Which bot plays best? Type run to find out.
run: the usual bots. Or choose, as in "run tuned eager my_bot.py seats=3 games=600 seed=7".
results: list the earlier ones. results NAME or results FILE: open one.
With one open: details. more: go on, or play more games. watch: its games. watch 17. discard: delete it.
edit tuned: give that bot rules, such as "never attack below 75%". edit alone lists the bots to start from.
weights tuned: what that bot cares about, with the meaning of each weight.
try tuned risk=0.5 wound=1: play that change against the original, until it is clear which is better.
explain reckless: find the habits that cost that bot most. explain alone: the bot that you are editing.
keep NAME: keep what you tried, as an opponent. Or "keep NAME tuned risk=0.5". forget NAME."""


class PlainLab:
    """The line-by-line game's commands for tournaments and the bot editor."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.account = dialogue.account
        self.opened: LabRun | None = None
        self.editing: BotDraft | None = None
        self.study: HabitStudy | None = None  # the latest that finished
        self.tried_last = False  # whether a run was opened since the last edit, so that `keep` means its bot

    def edit(self, word: str, rest: str) -> None:
        """Carry out a command about rules. The `rest` of its line is as typed, quotes and all."""
        if word == "facts":
            self.dialogue.say(*editor.explain_facts())
            return
        if self.editing is None:
            raise BadInput("Choose a bot first, as in: edit tuned")
        editor.change(self.editing, word, rest)
        self.tried_last = False
        self.dialogue.say(*editor.describe(self.editing))

    async def obey(self, word: str, words: list[str]) -> None:
        """Carry out a command. Any other word gets the guide to them."""
        say, rest = self.dialogue.say, " ".join(words)
        match word:
            case "run":
                await self.play(self.new_run(words))
            case "try":
                await self.play(self.draft_of(words).trial(self.account))
            case "more":
                await self.more(rest)
            case "results" if rest:
                self.opened = LabRun.open(self.account, RunStore(self.account).find(rest))
                self.show_result(self.opened)
            case "results":
                lines = [
                    f"{each.name}, {each.when}, {each.about}." for each in RunStore(self.account).results()
                ]
                say(
                    *lines,
                    "Type results and a name to open one." if lines else "None yet. Type run to make some.",
                )
            case "details":
                say(
                    *prose.detail_lines(self.current_run().report()), f"The file is {self.current_run().path}"
                )
            case "watch" if rest:
                record, remarks = await self.current_run().game(rest.lower().removeprefix("game").strip())
                await pages.replay(self.dialogue, record)
                say(*remarks)
            case "watch":
                say(
                    *(f"{each.numbers}: {each.about}." for each in self.current_run().games()),
                    "Type watch and a number.",
                )
            case "discard":
                await self.discard(rest)
            case "edit":
                await self.open_draft(words)
            case "weights":
                self.weights(self.draft_of(words))
            case "explain" if words[1:] and fold(words[0]) in ("change", "watch"):
                await self.follow_up(fold(words[0]), " ".join(words[1:]))
            case "explain":
                await self.explain(words)
            case "keep":
                await self.keep(words)
            case "forget":
                name = pick(rest, self.account.config.kept, "kept bot")
                if await self.dialogue.agrees(prompts.delete(name), "delete it"):
                    draft.forget(self.account, name)
                    say(f"{name} is deleted.")
            case _:
                say(_GUIDE)

    def current_run(self) -> LabRun:
        """Return the run that is open. If none is, open the latest."""
        if self.opened is None:
            if not (results := RunStore(self.account).results()):
                raise BadInput("There are no results yet. Type run to make some.")
            self.opened = LabRun.open(self.account, results[0].path)
            self.dialogue.say(f"The latest is {self.opened.name}.")
        return self.opened

    # Runs

    def new_run(self, words: list[str]) -> LabRun:
        """Make a round robin from words like "tuned", "eager" and "games=600"."""
        config, usual = self.account.config, self.account.config.tournament
        options = {"seats": usual.players, "games": usual.games, "seed": usual.seed}
        names = [
            bot_in(name) or name for word in _take_options(options, words) for name in word.split(",") if name
        ]
        schedule = schedules.round_robin(
            config, names or usual.bots, options["seats"], options["games"], options["seed"]
        )
        return LabRun.new(self.account, schedule)

    async def more(self, rest: str) -> None:
        """Go on with the current run. A finished one plays twice the games, unless a number is given."""
        run = self.current_run()
        each = run.standings.tournament.games_per_lineup
        if run.is_trial and run.finished:
            raise BadInput("That trial is decided, so it needs no more games.")
        games = 2 * each if run.finished else 0
        if rest:
            games = _number("games", rest.lower().removeprefix("games="))
        if rest and run.total and games <= each:
            raise BadInput(
                f"It already has {plural(each, 'game')} for each table of bots. Give more than that."
            )
        await self.play(run, games)

    async def play(self, run: LabRun, games: int = 0) -> None:
        """Play a run until it ends or is stopped, with a line of progress now and then."""
        say, about, pace = self.dialogue.say, run.standings.tournament, _Pace()

        def show_progress() -> None:
            if pace.is_due():
                say(
                    f"{run.progress()} {run.report().verdict}"
                    if run.standings.tournament.games
                    else run.progress()
                )

        conditions = ", ".join(run.report().conditions)
        say(f"Playing {listed(about.entrants)}: {conditions}. Ctrl-C stops it safely.")
        self.opened = run
        with _stopped_by_signals(run.stop):
            await run.play(show_progress, games)
        self.show_result(run)

    def show_result(self, run: LabRun) -> None:
        """Say how a run stands, and what can be typed next."""
        report, say = run.report(), self.dialogue.say
        self.tried_last = True
        say(*run.notes, f"{run.name or 'The run'}, {', '.join(report.conditions)}. {run.progress()}")
        if changes := describe_changes(run.standings):
            say(f"The change: {changes}.")
        if run.standings.tournament.games:
            say(*prose.result_lines(report))
        offers = ["keep and a name to keep the new bot"] if trial_bots(run.standings) else []
        if not run.finished:
            offers.append("more to go on")
        elif not run.is_trial:
            offers.append("more for twice the games")
        say(f"Type {', '.join([*offers, 'details'])}, or watch and a game's number.")

    async def discard(self, name: str) -> None:
        """Delete the named run, or else the current one, after asking."""
        store = RunStore(self.account)
        path = store.find(name) if name else self.current_run().path
        if path is None or not store.owns(path):
            raise BadInput(
                "Only results that were made here can be deleted here. Type results for their names."
            )
        if await self.dialogue.agrees(prompts.delete_run(path.stem), "delete it"):
            store.delete(path)
            self.opened = None
            self.dialogue.say(f"{path.stem} is deleted.")

    # The bot editor

    async def open_draft(self, words: list[str]) -> None:
        """Start to edit the bot that is named, or go on with the one in hand."""
        say, before = self.dialogue.say, self.editing
        if not (words or before):
            lines = [f"{bot.name}: {cast.describe(bot)}" for bot in draft.starting_points(self.account)]
            say(*lines, "Type edit and the name of the bot to start from.")
            return
        opened = self.draft_of(words)
        if not await self._may_drop_changes_for(opened):
            return
        self.editing, self.tried_last = opened, False
        say(*editor.describe(opened), *([] if opened is before and words else [editor.GUIDE]))

    def draft_of(self, words: list[str]) -> BotDraft:
        """Make a changed bot from words like "tuned", "risk=0.5" and "seats=3".

        If they name no bot, they change the one that is being edited, or else `tuned`.
        """
        config = self.account.config
        options = {"seats": self.editing.seats if self.editing else config.tournament.players}
        words = _take_options(options, words)
        named = words and (words[0] in config.bots or "=" not in words[0].partition(":")[0])
        if self.editing and not named:
            found, changes = self.editing, ""
            found.seats = options["seats"]
        else:
            name = words.pop(0) if named else "tuned"
            bots = {bot.name: bot for bot in draft.starting_points(self.account)} | config.bots
            base, changes = naming.known_base(bot_in(name) or name, bots)
            found = BotDraft.of(
                self.account, base or specs.find(name.partition(":")[0], bots), options["seats"]
            )
        for word in [*filter(None, changes.split(":")), *words]:
            weight, equals, value = word.partition("=")
            if not (weight and equals):
                raise BadInput(f"{quoted(word)} is not a change. Write one as in risk=0.5, with no spaces.")
            if fold(weight) in found.rulebook.params:
                found.rulebook.set_param(weight, value)
            else:
                found.set(weight, value)
        return found

    def weights(self, shown: BotDraft) -> None:
        """List a bot's weights, with the meaning of each."""
        self.dialogue.say(
            f"The weights of {shown.base.name}, at {shown.seats} seats. Worths and costs are in points.",
            *(f"{name} is {shown.value(name):g}: {draft.meaning(name)}." for name in WEIGHTS),
            f"To change one, type as in: try {_as_typed(shown.base.name)} risk=0.5",
        )

    async def explain(self, words: list[str]) -> None:
        """Find the costliest habits of the bot that is named, or else of the one in hand."""
        say, study = self.dialogue.say, HabitStudy(self.account, self.draft_of(words))
        say(f"Judging {plural(study.plan.games, 'game')} of {study.plan.bot.name}. Ctrl-C stops it.")
        pace = _Pace()
        with _stopped_by_signals(study.stop):
            await study.play(lambda: say(study.progress) if pace.is_due() else None)
        if study.result is None:
            say("Stopped.")
            return
        self.study = study
        say(*prose.detail_lines(study.report()))
        if study.findings:
            change = ", or explain change 1 to make the change" if study.findings[0].trial else ""
            say(f"For habit 1, type explain watch 1 to see its move{change}.")

    async def follow_up(self, word: str, number: str) -> None:
        """Take the remedy for a habit that `explain` listed, or watch its example."""
        if (study := self.study) is None or not study.findings:
            raise BadInput("No habit is listed. Type explain first.")
        findings = {str(rank): finding for rank, finding in enumerate(study.findings, 1)}
        if number not in findings:
            raise BadInput(f"There is no habit {quoted(number)}. Give a number from 1 to {len(findings)}.")
        if word == "watch":
            record, move = await study.game(findings[number])
            await pages.replay(self.dialogue, record, at=move)
        elif await self._may_drop_changes_for(study.draft):
            study.apply(findings[number])
            self.editing, self.tried_last = study.draft, False
            self.dialogue.say(*editor.describe(study.draft), "Type try to play it against the original.")

    async def _may_drop_changes_for(self, other: BotDraft) -> bool:
        """Whether another bot may take the place of the one in hand. If that loses changes, ask."""
        before = self.editing
        if not (before and other is not before and before.unkept):
            return True
        question = f"You have not kept your changes to {before.base.name}."
        return await self.dialogue.agrees(question, "drop them")

    async def keep(self, words: list[str]) -> None:
        """Keep a bot. The first word names it, and the rest describe it.

        With only a name, it is the bot that was last tried or edited.
        """
        bots = trial_bots(self.opened.standings) if self.opened else None
        if words[1:] or (self.editing and not (bots and self.tried_last)):
            changed = self.draft_of(words[1:])
            bots = TrialBots(changed.bot(), changed.base)
        if not bots:
            raise BadInput('Try a change first, or give one, as in "keep bold tuned risk=0.5".')
        name = words[0] if words else draft.suggest_name(self.account, bots.old)
        question = prompts.replace_bot(name)
        if not draft.would_replace(self.account, name) or await self.dialogue.agrees(question, "replace it"):
            kept = draft.keep(self.account, name, *bots)
            if self.editing and self.editing.current() == bots.new:
                self.editing.note_kept()
            self.dialogue.say(
                f"{kept.name} is kept. To play against it, type: new {_as_typed(f'bot:{kept.name}')}"
            )


class _Pace:
    """Spaces out lines of progress."""

    def __init__(self) -> None:
        self.wait = PROGRESS_SECONDS
        self.due = time.monotonic() + self.wait

    def is_due(self) -> bool:
        """Whether it is time for a line. If so, the next one comes after a longer wait."""
        if time.monotonic() < self.due:
            return False
        self.wait = min(60, 2 * self.wait)
        self.due = time.monotonic() + self.wait
        return True


def _as_typed(word: str) -> str:
    """Quote a word if it would need quotes in a command."""
    return f'"{word}"' if " " in word else word


def _number(option: str, text: str) -> int:
    digits, (low, high) = text.replace(",", ""), _LIMITS[option]
    if not (digits.isdecimal() and low <= int(digits) <= high):
        raise BadInput(f"{option} cannot be {quoted(text)}. Give a whole number from {low} to {high:,}.")
    return int(digits)


def _take_options(options: dict[str, int], words: list[str]) -> list[str]:
    """Move words like "seats=3" into `options`, and return the other words."""
    rest = []
    for word in words:
        option, equals, value = word.lower().partition("=")
        option = "seats" if option == "players" else option
        if equals and option in options:
            options[option] = _number(option, value)
        else:
            rest.append(word)
    return rest


@contextmanager
def _stopped_by_signals(stop_run: Callable[[], None]) -> Iterator[None]:
    """Let Ctrl-C stop a run. A hang-up or a kill also ends the program, once the games are saved."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        stop_run()

    main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        getattr(signal, name)
        for name in ("SIGINT", "SIGTERM", "SIGHUP")
        if main_thread and hasattr(signal, name)
    ]
    before = {each: signal.signal(each, stop) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if fatal := [number for number in received if number != signal.SIGINT]:
            raise SystemExit(128 + fatal[0])
