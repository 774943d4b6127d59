"""The figures that the inner loop counts about each bot's attacks and its creature bonus."""

from collections import Counter
from pathlib import Path

import pytest

from ai.factory import make_bot
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.scoring import bonus
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings
from tournaments import planning
from tournaments.playing.referee import deal_seed, seatings
from tournaments.tournament import Tournament


@pytest.mark.parametrize("third", ["eager", "learned"])  # the network's games are played in step
def test_attacks_odds_and_the_bonus_agree_with_the_games_logs(third):
    config = planning.with_options(Config(), games=12, variants=["dragon_spell"])
    schedule = planning.match(config, ["random", "tuned", third])
    tournament = Tournament(schedule, Path("run.toml"))
    tournament.play(1)
    (lineup,) = schedule.lineups
    attacks, bonuses = {name: [] for name in lineup.names}, Counter()
    for deal in range(schedule.deals):
        for seating in seatings(3, deal):
            names = [lineup.names[index] for index in seating]
            bots = [make_bot(config.bot(name), 3) for name in names]
            game = new_game(3, seed=deal_seed(lineup.salt, deal), first=0, variants=["dragon_spell"])
            while not game.over:
                game.play(bots[game.actor].choose(game.seats[game.actor]))
            for event in game.log:
                if isinstance(event, Attacked):
                    attacks[names[event.seat]].append(event)
            players = game.board.players
            bonuses.update(name for name, each in zip(names, players, strict=True) if bonus(players, each))
    for row in standings("run.toml")["standings"]:
        own = attacks[row["bot"]]
        kinds = Counter(event.action.attack for event in own)
        expected = {kind: kinds[kind] / len(own) for kind in ("strike", "stomp", "scream", "spell")}
        expected["mean_chance"] = sum(event.chance for event in own) / len(own)
        assert row["attacks"] == pytest.approx(expected, abs=1e-4)
        assert row["bonus_rate"] == pytest.approx(bonuses[row["bot"]] / 12, abs=1e-4)


def test_a_bot_that_forfeits_is_not_credited_with_its_stand_ins_attacks(cli):
    write_bot("quitter.py", "raise ValueError")
    cli("tournament", "match", "quitter.py", "tuned", "eager", "--games", 3, "--jobs", 1)
    assert {row["bot"] for row in standings()["standings"] if "attacks" in row} == {"tuned", "eager"}
