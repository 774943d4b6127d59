"""From tallies to standings."""

from tests.tournaments.runs import standings


def test_a_match_with_repeats_has_one_row_a_bot(cli):
    cli("tournament", "match", "eager", "tuned", "eager", "eager", "--games", 41, "--jobs", 1)
    data = standings()
    assert [(row["bot"], row["games"]) for row in data["standings"]] == [("tuned", 44), ("eager", 132)]
    assert data["matches"][0]["wins"][1] == data["standings"][0]["wins"]
