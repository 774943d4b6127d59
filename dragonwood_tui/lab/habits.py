"""The bot editor's "Explain": finding the habits of the bot in hand, and taking the advice."""

from collections.abc import Callable
from contextlib import closing, suppress

from ai.coach.remedies import Remedy
from ai.specs import STAND_IN, built_in
from dragonwood_tui.lab.bot_text import BotText, Edited
from dragonwood_tui.lab.drafts import Draft
from dragonwood_tui.lab.games import record_of
from dragonwood_tui.lab.run import SEATING
from dragonwood_tui.support.background import Job, in_thread
from saves.record import Record
from tournaments import planning
from tournaments.experiments.explain import Explanation, Finding, Plan, explain, game_again
from tournaments.playing.runner import Runner, Stopped
from tournaments.playing.workers import Workers


class HabitStudy(Job):
    """`tournament explain` for a draft as it now stands, against the built-in stand-in."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        config = planning.with_options(draft.account.config, players=draft.seats)
        self.plan = Plan(draft.bot(), [built_in()[STAND_IN]], planning.conditions(config))
        self.result: Explanation | None = None  # None until it has finished

    async def play(self, say: Callable[[str], object]) -> None:
        """Play and judge the games, and `say` now and then how far that has come."""
        jobs = self.draft.account.config.tournament.jobs

        def work() -> None:
            with suppress(Stopped), closing(Workers(jobs, background=True)) as workers:
                self.result = explain(self.plan, Runner(workers, self.counting, self.stopping))

        async def update() -> None:
            say(self.status or SEATING)

        await self.run(work, update)

    def cured(self, remedy: Remedy) -> Edited:
        """Return the draft's text with a suggested change made in it."""
        reading = self.draft.reading
        if remedy.rule:
            return reading.with_rule(remedy.rule.table(), 0)
        if remedy.without:
            return reading.without_rule(remedy.without - 1)
        for weight, value in remedy.weights.items():
            edited = reading.with_weight(weight, value)
            reading = BotText(edited.text, reading.config, reading.seats)
        return edited

    async def game(self, finding: Finding) -> tuple[Record, int]:
        """Play the game of a habit's example again. Return its record, and the index of the move."""
        number = finding.example.game
        played = await in_thread(game_again, self.plan, number)
        return record_of(played, number, self.plan.bot.name), finding.example.move - 1
