"""Tournaments with the changed cards of a config."""

import re
from pathlib import Path

from dragonwood_tui.api import run_tournament
from dragonwood_tui.config.cards import changes_in
from saves.store import Store, load
from tests.tournaments.runs import standings, write_config

CARDS = "[cards.spiders]\npoints = 20\n[cards.'Orange Dragon']\nstomp = 2\nscream = 12\n"
CHANGES = {"Spooky Spiders": {"points": 20}, "Orange Dragon": {"stomp": 2}}
MATCH = ("tournament", "match", "tuned", "eager", "--jobs", 1, "--games")


def test_standings_record_the_changes_and_every_report_says_so(cli):
    cli(*MATCH, 10, "--out", "usual.toml")
    write_config(CARDS)
    assert "changed cards" in cli(*MATCH, 10, "--jobs", 2).out
    usual, changed = standings("usual.toml"), standings()
    assert "cards" not in usual["tournament"] and changed["tournament"]["cards"] == CHANGES
    assert changed["standings"][0]["mean_score"] > usual["standings"][0]["mean_score"] + 10
    Path("config.toml").unlink()
    pages = [
        cli("tournament", "show", "standings.toml", "--format", form).out
        for form in ("text", "html", "markdown")
    ]
    for text in pages:
        assert "changed cards" in text and re.search(r"Stomp 2 \\?\(usually 11", text)


def test_a_game_of_the_run_has_its_cards_whatever_the_config_says_now(cli):
    write_config(CARDS)
    cli(*MATCH, 2)
    write_config("[cards.Bats]\npoints = 9")
    names = [cli("tournament", "game", "standings.toml", number).out.strip() for number in (1, 2)]
    games = [load(Store.default().find(name)).game for name in names]
    assert [changes_in(game.board.rules.deck) for game in games] == [CHANGES, CHANGES]
    scores = sum(score for game in games for score in game.scores())
    assert scores == sum(2 * row["mean_score"] for row in standings()["standings"])


def test_a_run_goes_on_with_the_cards_that_it_recorded(cli):
    write_config(CARDS)
    cli(*MATCH, 8, "--out", "whole.toml")
    cli(*MATCH, 2)
    write_config("[cards.Spiders]\npoints = 20")
    assert "keeps its own settings for the cards" in cli(*MATCH, 8, "--extend").err
    assert standings() == standings("whole.toml")


def test_standings_with_impossible_cards_are_refused(cli):
    write_config(CARDS)
    cli(*MATCH, 2)
    path = Path("standings.toml")
    path.write_text(path.read_text().replace("stomp = 2 ", "stomp = 200 "))
    cli("tournament", "show", path).refused("standings.toml", "Orange Dragon", "at most 24")


def test_a_script_gets_changed_cards_only_if_it_asks():
    def run(**more):
        result = run_tournament(["tuned", "eager"], games=6, jobs=1, **more)
        del result["run"]
        return result

    usual = run()
    write_config(CARDS + "[tournament]\ntime_limit = 2.0")
    assert run() == usual != run(config="config.toml") == run(cards=CHANGES)
    write_config("[tournament]\nvariants = ['short_game']")
    assert run() == usual != run(config="config.toml")
