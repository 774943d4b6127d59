"""The bot editor's "Explain": finding the habits of the bot in hand, and taking the advice."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from ai.specs import STAND_IN, built_in
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.games import record_of
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.background import Job, in_thread
from dragonwood_tui.support.errors import BadInput
from saves.record import Record
from tournaments import planning
from tournaments.experiments.explain import LISTED, Explanation, Finding, Plan, explain, game_again, report_of
from tournaments.playing.runner import Runner, Stopped
from tournaments.playing.workers import LocalWorkers
from tournaments.reports.model import Report


class HabitStudy:
    """`tournament explain` for a draft as it now stands, against the built-in stand-in."""

    def __init__(self, account: Account, draft: BotDraft) -> None:
        self.draft = draft
        self.jobs = account.config.tournament.jobs
        self.edited = draft.current()
        bot = self.edited if draft.count_changes() else replace(self.edited, name=draft.base.name)
        conditions = planning.conditions(planning.with_options(account.config, players=draft.seats))
        self.plan = Plan(bot, [built_in()[STAND_IN]], conditions)
        self.result: Explanation | None = None  # None until it has finished
        self._job = Job()

    @property
    def progress(self) -> str:
        """How far it has come."""
        return self._job.status or "Seating the bots."

    @property
    def findings(self) -> list[Finding]:
        """The habits that the report lists."""
        return list(self.result.findings[:LISTED]) if self.result else []

    def report(self) -> Report:
        """Build the report of a finished study."""
        assert self.result
        return report_of(self.result)

    def stop(self) -> None:
        """Ask `play` to return, with no result."""
        self._job.stop()

    async def play(self, changed: Callable[[], object]) -> None:
        """Play and judge the games, calling `changed` now and then. However it ends, the workers are gone."""

        def work() -> None:
            with suppress(Stopped), closing(LocalWorkers(self.jobs, background=True)) as workers:
                self.result = explain(self.plan, Runner(workers, self._job.counting, self._job.stopping))

        async def update() -> None:
            changed()

        await self._job.run(work, update)

    def apply(self, finding: Finding) -> None:
        """Make the suggested change to the draft. Each was tried alone, on the bot that was studied."""
        if finding.trial is None:
            raise BadInput(f"{self.draft.base.name} plays by the network, so there is no change to make.")
        remedy, book = finding.trial.remedy, self.draft.rulebook
        if remedy.rule in book.rules:
            raise BadInput("The bot has that rule already.")
        if remedy.rule:
            book.put_first(remedy.rule)
        if remedy.without:
            rule = self.edited.rules[remedy.without - 1]
            if rule not in book.rules:
                raise BadInput("The bot no longer has that rule.")
            book.remove(book.rules.index(rule))
        for weight, value in remedy.weights.items():
            self.draft.set(weight, str(value))

    async def game(self, finding: Finding) -> tuple[Record, int]:
        """Play the game of a habit's example again. Return its record, and the index of the move."""
        number = finding.example.game
        played = await in_thread(game_again, self.plan, number)
        return record_of(played, number, self.plan.bot.name), finding.example.move - 1
