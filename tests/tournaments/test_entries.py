from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from tests.tournaments.bots import write_bot
from tests.tournaments.scheduling.test_fairness import standings
from tournaments.scheduling.balance import balanced


def test_a_folder_plays_without_the_entries_that_do_not_load(cli):
    write_bot("class/ann.py", top="import shared")
    Path("class/shared.py").write_text("")
    Path("class/bob.py").write_text("def broken(:\n")
    for name, text in (("cy", "risk = 1"), ("di", "rsk = 1"), ("Random", '[bots.x]\nextends = "eager"')):
        Path("class", name).mkdir()
        Path("class", name, "bot.toml").write_text(text, "utf-16")
    result = cli("tournament", "run", "--entries", "class", "--bots", "tuned", "--games", 2, "--jobs", 1)
    data = standings()
    assert data["tournament"]["entrants"] == ["tuned", "ann", "cy", "Random/"] and result.status == 0
    assert [entry["bot"] for entry in data["left_out"]] == ["bob", "di"]
    assert "bob was left out: it raised SyntaxError" in cli("tournament", "show", "standings.toml").out
    for source in ("class/bob.py", "class/cy/bot.toml"):
        assert cli("tournament", "run", "--entries", "class", "--out", source).status == 2
        assert "standings" not in Path(source).read_bytes().decode("latin-1")
    cli("tournament", "run", "--entries", "nowhere").refused("nowhere")


@pytest.mark.parametrize(
    ("entrants", "seats", "count"),
    [(30, 4, 100), (30, 3, 31), (30, 2, 200), (7, 3, 7), (6, 4, 12), (5, 2, 3), (64, 4, 16), (9, 3, 42)],
)
def test_chosen_lineups_are_balanced(entrants, seats, count):
    groups = balanced(entrants, seats, count, 1)
    games = Counter(one for group in groups for one in group)
    meetings = Counter(pair for group in groups for pair in combinations(group, 2))
    met = [meetings[pair] for pair in combinations(range(entrants), 2)]
    assert len(set(groups)) == count and all(len(set(group)) == seats for group in groups)
    assert len(games) == entrants and max(games.values()) - min(games.values()) <= 1
    assert max(met) - min(met) <= 1


def test_lineups_make_a_large_field_affordable(cli):
    bots = ",".join(f"tuned:risk={number / 10}" for number in range(30))
    run = ["tournament", "run", "--bots", bots, "--players", 4, "--games", 4, "--jobs", 1]
    cli(*run).refused("27,405 line-ups", "--lineups")
    cli(*run, "--lineups", 7).refused("at least 8")
    assert cli(*run, "--lineups", 8).status == 0  # in which most of the field never meet
    assert Counter(row["games"] for row in standings()["standings"]) == {4: 28, 8: 2}
    assert cli("tournament", "game", "standings.toml", 32).status == 0
