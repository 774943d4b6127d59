"""Games with the changed cards of a config."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from ai.coach import advice
from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.config.cards import MAX_POINTS, MAX_VALUE, changed_deck, changes_in
from dragonwood_tui.config.settings import Config, load_config
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.modes.daily import open_daily
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ui.tui.paint.table import paint_table
from dragonwood_tui.words.progress import rating_notes
from saves.outcome import Unrated
from saves.record import Record, Seat, distinct
from saves.store import Store, load
from tests.ai.rules.helpers import HUNTER
from tests.play.seating import Place
from tests.ssh.lobbying import lobby_in
from tests.tournaments.runs import write_config
from tests.ui.tui.paint.test_table import SIZES, CheckedGrid

EASY_DRAGON = changed_deck({"Orange": {"stomp": 5}})


def deck_of(points, values):
    """Return a deck in which every figure of every card is drawn from these."""
    chance, tables = random.Random(1), {}
    for card in STANDARD_DECK.cards:
        if not card.event:
            tables[card.name] = {attack: chance.choice(values) for attack in ("strike", "stomp", "scream")}
        if card.creature:
            tables[card.name]["points"] = chance.choice(points)
    return changed_deck(tables)


LIMITS = {
    "rich and easy": deck_of([MAX_POINTS], [1]),
    "poor and hard": deck_of([1], [MAX_VALUE]),
    "mixed": deck_of([1, MAX_POINTS], [1, MAX_VALUE]),
}


def finish(record, bots):
    while not record.game.over:
        record.play(bots[record.game.actor].choose(record.game.view(record.game.actor)))
    return record


def test_new_games_have_the_changes_but_the_daily_deal_and_the_guided_game_do_not(tmp_path):
    account = Account(Config(deck=EASY_DRAGON), Store.default())
    with lobby_in(tmp_path) as lobby:
        lobby.config = replace(lobby.config, deck=EASY_DRAGON)
        lobby.people.add("SHA256:Ann", "Ann")
        served = NewGame.against(GuestAccount(lobby, "SHA256:Ann", "Ann", {}), "easy").deal()
    for record in (NewGame.against(account, "easy").deal(), NewGame.usual(account).deal().rematch(), served):
        assert record.game.board.rules.deck is EASY_DRAGON
    for record in (open_daily(account).record, guided_game("Ann")):
        assert record.game.board.rules.deck is STANDARD_DECK


def test_the_table_says_so_and_the_save_keeps_its_cards(cli):
    write_config("[cards.Orange]\nstomp = 5")
    said = cli("play", "--plain", "--seed", 5, "--first", 1, "--save", "easy", typed="cards\n").out
    assert "Changed cards." in said and "Changed: Orange Dragon has Stomp 5 (usually 11)." in said
    Path("config.toml").unlink()
    assert changes_in(load(Store.default().find("easy")).game.board.rules.deck) == changes_in(EASY_DRAGON)
    assert json.loads(cli("saves", "show", "easy", "--json").out)["changed_cards"] == changes_in(EASY_DRAGON)


@pytest.mark.parametrize(("deck", "reason"), [(STANDARD_DECK, None), (EASY_DRAGON, Unrated.CHANGED_CARDS)])
def test_such_a_game_is_not_rated(deck, reason):
    record = Record.deal([Seat("Ann"), Seat("hard", built_in()["hard"])], 1, 0, deck=deck)
    outcome = finish(record, [make_bot(built_in()["eager"], 2)] * 2).outcome()
    assert outcome.why_unrated(0) is reason
    assert rating_notes(outcome, [0]) == (["Not rated: some cards were changed."] if reason else [])


@pytest.mark.parametrize("limit", LIMITS)
def test_every_bot_plays_legally_at_the_limits(cli, limit):
    config = write_config(cli("bots", "--examples").out + HUNTER)
    specs = [
        replace(spec, playouts=min(spec.playouts, 4)) for spec in load_config(Path(config)).bots.values()
    ]
    assert any(spec.rules for spec in specs) and any(spec.playouts for spec in specs)
    for first in range(0, len(specs), 4):
        table = (specs * 2)[first : first + 4]
        seats = distinct(Seat(spec.name, spec) for spec in table)
        record = Record.deal(seats, first, 0, ["dragon_spell", "short_game"], deck=LIMITS[limit])
        assert finish(record, [make_bot(spec, 4) for spec in table]).over


@pytest.mark.parametrize("limit", LIMITS)
def test_the_coach_plays_legally_at_the_limits_and_reviews_the_game(cli, limit, monkeypatch):
    monkeypatch.setattr(advice, "PLAYOUTS", 4)
    record = Record.deal([Seat("Ann"), Seat("Bob")], 2, 0, ["short_game"], deck=LIMITS[limit])
    rival = make_bot(built_in()["random"], 2)
    while not record.game.over:
        view = record.game.view(record.game.actor)
        record.play(advice.advise(view).move if view.seat == 0 else rival.choose(view))
    result = cli("review", Store.default().add(record, "limit"))
    assert result.status == 0 and "Bob" in result.out


@pytest.mark.parametrize("limit", LIMITS)
def test_the_table_draws_at_the_limits(account, limit):
    seats = [Seat("Ann"), *distinct([Seat("eager", built_in()["eager"])] * 3)]
    record = Record.deal(seats, 1, 0, deck=LIMITS[limit])
    bot = make_bot(built_in()["eager"], 4)
    while record.game.turns < 20 or record.game.actor:
        record.play(bot.choose(record.game.view(record.game.actor)))
    scene = Place(account, record).scene
    for width, height in SIZES[::17]:
        grid = CheckedGrid(width, height - 1, pictures=height % 2 == 0)
        paint_table(grid, scene)
        text = grid.text_in()
        assert "Changed" in text, (width, height)
        assert all(f"★{card.points}" in text for card in scene.view.landscape if card.creature)
