import json
import shutil

import pytest

from dragonwood_tui.ssh.views.lobbying import players_of
from dragonwood_tui.words import cast
from dragonwood_tui.words.prompts import describe_listing
from saves.record import Seat
from saves.store import Store, load
from tests.rigging import FIXTURES, played
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out, sit
from tests.ui.driving import in_loop


def test_levels_have_names_on_screen_but_not_in_the_save():
    record = played("Fern", "normal", "normal", "tuned", moves=0)
    assert cast.shown_names(record) == ["Fern", "Fern 2", "Fern 3", "tuned"]
    assert record.names == ["Fern", "normal", "normal 2", "tuned"]


@in_loop
async def test_a_level_has_one_name_at_the_table_in_the_log_the_lobby_the_saves_and_the_leaderboard(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "normal")
        ann = sit(lobby, table, "ann")
        play_out(table, moves=6)
        assert ann.scene.names == ["ann", "Fern"]
        assert {line.text.split()[0] for line in ann.scene.log if line.mover == 1} == {"Fern"}
        assert players_of(table, guest(lobby, "ann")) == "ann, Fern (bot)"
        (save,) = Store(table.file.path.parent).entries()
        assert ", Fern " in describe_listing(save)
        assert "Fern (normal)" in [row.name for row in lobby.leaderboard.rows("")]


@pytest.mark.parametrize("edited", [False, True])
def test_saves_are_listed_and_shown_with_the_tables_names_and_json_keeps_the_bots_own(cli, edited):
    record = played("easy", "Fern", "normal", moves=0)
    record.seats[0] = Seat("easy")  # a person, whatever they call themselves
    path = Store.default().find(Store.default().add(record, "game"))
    if edited:
        path.write_text(path.read_text("utf-8") + "# A note.\n", "utf-8")
    assert cli("saves", "list").out.endswith("easy 0, Fern 0, Fern 2 0\n")
    assert "\nFern 2: 0 points" in cli("saves", "show", "game").out
    assert json.loads(cli("saves", "list", "--json").out)[0]["players"] == ["easy", "Fern", "normal"]


@pytest.mark.parametrize("name", ["save-1.toml", "save-2.toml"])
def test_an_old_save_is_listed_with_the_names_that_it_opens_with(tmp_path, name):
    shutil.copy(FIXTURES / name, tmp_path)
    (save,) = Store(tmp_path).entries()
    assert cast.shown_names(save) == cast.shown_names(load(save.path))
