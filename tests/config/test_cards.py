"""A config's `[cards]`."""

import tomllib
from pathlib import Path

import pytest

from dragonwood_tui.config.cards import changes_in
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.engine.cards import STANDARD_DECK
from tests.tournaments.runs import write_config


@pytest.mark.parametrize("name", ["Wasps' Nest", "WASPS", "wasps_nest", " wasps’ nest "])
def test_a_card_goes_by_any_spelling_and_all_its_copies_change(name):
    Path("config.toml").write_text(f'[Cards."{name}"]\nStomp = 24\npoints = 2', "utf-8")
    deck = load_config().deck
    assert changes_in(deck) == {"Wasps' Nest": {"stomp": 24}}
    assert [(card.strike, card.stomp) for card in deck.cards if card.short == "Wasps"] == [(5, 24)] * 2


def test_the_usual_figures_change_nothing():
    write_config("[cards.Bear]\nstomp = 6\n[cards.Sword]")
    assert load_config().deck is STANDARD_DECK


def test_the_printed_config_has_the_changes(cli):
    write_config("[cards.bear]\nstomp = 7")
    assert tomllib.loads(cli("config").out)["cards"] == {"Hungry Bear": {"stomp": 7}}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[cards.Bearr]\nstomp = 7", "Did you mean 'Bear'?"),
        ("[cards.Bear]\nstomp = 0", "at least 1"),
        ("[cards.Bear]\nstomp = 25", "at most 24"),
        ("[cards.Bear]\npoints = 21", "at most 20"),
        ("[cards.Bear]\nstomp = 6.5", "a whole number"),
        ("[cards.Bear]\nstomps = 7", "Did you mean 'stomp'?"),
        ("[cards]\nBear = 7", "must be a table"),
        ("[cards]\nstomp = 7", "needs a card"),
        ("[cards.Sword]\npoints = 1", "has no points"),
        ("[cards.Quicksand]\nstomp = 1", "is an event"),
        ("[cards.Bear]\n[cards.'Hungry Bear']", "changed twice"),
    ],
)
def test_a_bad_change_is_refused(cli, text, words):
    write_config(text)
    cli("config").refused("config.toml", words)
