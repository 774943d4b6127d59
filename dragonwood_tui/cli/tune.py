"""The body of `dragonwood tournament tune`."""

from dataclasses import replace
from typing import Any

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.cli import options, output
from dragonwood_tui.config.settings import Config, TournamentSettings
from dragonwood_tui.support.errors import BadInput
from tournaments.tuning import POPULATION, Plan, Result, Tuner
from tournaments.workers import hire

GENERATIONS = 30
GAMES = 400
CHECK_SHARE = 10  # the check plays this many times a candidate's games


def _plan(bot: BotSpec, config: Config, chosen: TournamentSettings, flags: dict[str, Any]) -> Plan:
    names = options.names_in(flags["opponents"] or "") or [bot.name, "eager", "threshold"]
    generations, games, budget = flags["generations"] or GENERATIONS, flags["games"] or GAMES, flags["budget"]
    if budget:
        if flags["generations"]:
            raise BadInput("--budget and --generations both set the length. Give one.")
        rounds = budget // (POPULATION * len(names) * chosen.players)  # deals for each pairing, in all
        if not rounds:
            raise BadInput(f"One generation needs a --budget of {POPULATION * len(names) * chosen.players}.")
        deals = min(-(-games // chosen.players), rounds if flags["games"] else max(1, rounds // 10))
        generations, games = rounds // deals, deals * chosen.players
    rivals, variants = tuple(config.bot(name) for name in names), tuple(chosen.variants)
    return Plan(
        bot,
        rivals,
        chosen.players,
        generations,
        games,
        chosen.seed,
        flags["step"],
        variants,
        chosen.time_limit,
    )


def _shown(result: Result) -> str:
    rate, (low, high) = result
    return f"{rate:.1%} ({low:.1%} to {high:.1%})"


def tune_bot(bot: BotSpec, config: Config, chosen: TournamentSettings, flags: dict[str, Any]) -> None:
    plan = _plan(bot, config, chosen, flags)
    name = specs.from_table(flags["name"] or f"{bot.name[:58]}-tuned", {}).name
    tuner = Tuner(plan)
    deals = CHECK_SHARE * plan.deals
    total = plan.total + 2 * len(plan.opponents) * deals * plan.players
    try:
        with hire(chosen.jobs, flags["cluster"]) as workers, output.progress("Games", total) as advance:
            while tuner.generation < plan.generations:
                rates = zip(plan.opponents, tuner.advance(workers, advance), strict=True)
                against = ", ".join(f"{rate:.1%} v {rival.name}" for rival, rate in rates)
                output.note(f"Generation {tuner.generation} of {plan.generations}: {against}")
            checks = tuner.check(deals, workers, advance)
        output.note(f"Checked on {deals * plan.players:,} fresh games against each:")
        for rival, before, after in checks:
            output.note(f"  v {rival}: before {_shown(before)}, after {_shown(after)}")
    except KeyboardInterrupt:
        output.note(f"Interrupted. This is the best so far, after {tuner.generation} generations, unchecked.")
        raise
    finally:
        output.show_toml({"bots": {name: replace(tuner.best, about="").table()}})
