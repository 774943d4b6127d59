"""The player's record against the bots."""

import errno
import shutil

import pytest

from ai.specs import resolve
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.words.progress import record_lines
from saves import side_file
from saves.notebook import NotebookData
from saves.profile import HeadToHead, Profile
from saves.rating import LevelResults
from saves.record import Seat
from tests.rigging import FIXTURES, played


def page(profile):
    return "\n".join(record_lines(profile.up_to_date(), NotebookData()))


def test_a_game_counts_once_however_many_rivals_it_had(account):
    for rivals in (["easy"], ["normal"], ["easy", "easy", "hard"]):
        account.profile.count(played("Ann", *rivals))
    assert "from 3 games against the levels" in page(account.profile)
    assert account.profile.record()["easy"].games == 2
    rated = [(each.level, each.players, each.results) for each in account.profile.read().rated]
    assert rated == [("easy", 2, 1), ("normal", 2, 1), ("easy", 4, 2), ("hard", 4, 1)]


def test_a_redefined_level_is_listed_apart_from_the_real_one(account):
    record = played("Ann", "random")
    record.seats[1] = Seat("expert", resolve({"expert": {"extends": "random"}})["expert"])
    account.profile.count(record)
    assert "no rating yet" in page(account.profile) and "\nexpert (custom): won 1 of 1." in page(
        account.profile
    )


@pytest.mark.parametrize("next_write", ["reading the record", "choosing a setting", "another game"])
def test_a_game_that_ends_on_a_full_disk_reaches_the_record(account, monkeypatch, next_write):
    def disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    account.choose(theme="light")
    whole = played("Ann", "easy")
    table = account.start(played("Ann", "easy", moves=len(whole.moves) - 1))
    with monkeypatch.context() as patch:
        patch.setattr(side_file, "write_atomically", disk_full)
        patch.setattr("saves.store.write_atomically", disk_full)
        table.act(table.game.actor, table.asked, read_move(table.game.board, whole.moves[-1]))
    assert table.record.over and table.save_error and account.profile.read().record == {}
    table.close()

    profile = Profile(account.store.folder)
    if next_write == "choosing a setting":
        account.choose(theme="dark")
    elif next_write == "another game":
        profile.count(played("Ann", "eager"))
    assert profile.record()["easy"].games == 1
    assert profile.read().record["easy"].games == profile.read().rated_games == 1


def test_finished_saves_from_before_the_profile_are_not_counted_again(account):
    account.store.add(played("Ann", "tuned"), "old")
    shutil.copy(FIXTURES / "profile-1.toml", account.profile.path)  # it lists no ids
    assert account.profile.record() == {"tuned": HeadToHead(games=1)}


def test_format_2_keeps_its_results_through_a_later_game(tmp_path):
    shutil.copy(FIXTURES / "profile-2.toml", tmp_path / ".profile")
    profile = Profile(tmp_path)
    assert "Your rating is 1101, from 1 game" in page(profile)
    profile.count(played("Ann", "hard"))
    data = profile.read()
    assert (data.format, data.rated_games, data.rated[0]) == (3, 2, LevelResults("easy", 2, 1, 1.0))
    assert data.record["easy"] == HeadToHead(games=1, ahead=1) and not data.chosen.bell


@pytest.mark.parametrize(("ids", "games"), [(["a", "b", "c"], 3), (["a"], 5)])
def test_format_2_counts_its_games_by_their_ids_if_it_has_them_all(tmp_path, ids, games):
    tallies = "[record.easy]\ngames = 2\nahead = 1\nlevel = 1\n[record.hard]\ngames = 3\n"
    (tmp_path / ".profile").write_text(f"format = 2\ncounted = {ids}\n[configured]\n{tallies}")
    assert f"from {games} games" in page(Profile(tmp_path))
    assert "Pip (easy): won 1 of 2, and tied 1." in page(Profile(tmp_path))
