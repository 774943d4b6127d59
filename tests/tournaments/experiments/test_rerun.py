"""`tournament game`"""

from collections import Counter

import pytest

from saves.store import Store, load
from tests.tournaments.runs import standings


def test_every_game_of_a_run_can_become_a_save(cli):
    cli("tournament", "run", "--bots", "tuned,random,eager,normal", "--players", 3, "--games", 6, "--jobs", 1)
    wins, turns = Counter(), 0
    for number in range(1, 25):
        record = load(Store.default().find(cli("tournament", "game", "standings.toml", number).out.strip()))
        turns += record.game.turns
        wins.update({record.names[seat]: 1 / len(record.game.winners()) for seat in record.game.winners()})
    assert turns == standings()["tournament"]["turns"]
    assert all(wins[row["bot"]] == pytest.approx(row["wins"]) for row in standings()["standings"])
    cli("tournament", "game", "standings.toml", 25).refused("1 to 24")
