"""`tournament check` says how often each rule mattered."""

import re

from tests.tournaments.runs import write_config
from tournaments.experiments import check


def test_check_counts_each_rules_moves_and_names_those_that_never_mattered(cli, monkeypatch):
    monkeypatch.setattr(check, "GAMES_AT_EACH_SIZE", 4)
    write_config(
        "[bots.waiter]\nrules = [{ reload = 'true' }, { take = 'dragon' }, { never = 'points > 9' }]\n"
        "[bots.stomper]\nrules = [{ never = \"attack != 'stomp'\" }]"
    )
    result = cli("tournament", "check", "waiter")
    turns = re.search(r"([\d,]+) turns, 12 games", result.out)[1]
    assert re.search(rf"1 Reload\. +{turns} +100%", result.out) and result.status == 0
    assert "Rules 2 and 3 of waiter never mattered." in result.out
    assert "Every rule of stomper mattered." in cli("tournament", "check", "stomper").out
    assert "mattered" not in cli("tournament", "check", "tuned").out


def test_check_says_when_a_never_blocks_a_take_and_counts_discards(cli, monkeypatch):
    monkeypatch.setattr(check, "GAMES_AT_EACH_SIZE", 4)
    rules = "{ take = 'dragon' }, { never = 'dragon' }, { discard = 'true' }, { keep = 'number < 6' }"
    write_config(f"[bots.torn]\nrules = [{rules}]")
    out = " ".join(cli("tournament", "check", "torn").out.split())
    assert "Rule 1 of torn never mattered. Rule 2 blocked rule 1 on " in out
