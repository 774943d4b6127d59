"""Older saves, profiles and notebooks."""

import os
import shutil
import time
from datetime import date

import pytest

from saves.format import dumps
from saves.notebook import Notebook, ReviewedGame
from saves.outcome import Unrated
from saves.player import HeadToHead
from saves.rating import LevelResults
from saves.store import load
from tests.rigging import FIXTURES, played


def with_profile(account, name):
    """Put an older profile beside the saves, as if it was written after them."""
    account.store.folder.mkdir(exist_ok=True)
    shutil.copy(FIXTURES / name, account.profile.path)
    os.utime(account.profile.path, (time.time() + 0.01,) * 2)


def test_the_record_goes_whole_to_the_name_that_played_most_and_old_games_fill_the_albums(account):
    for number, name in enumerate(["Mia", "Dad", "dad"]):
        account.store.add(played(name, "easy", seed=number), f"old-{number}")
    account.store.add(played("Mia", "Gran"), "family")
    with_profile(account, "profile-3.toml")
    data = account.profile.read()
    dad, mia, _ = data.players
    assert data.playing.lower() == dad.name.lower() == "dad" and data.chosen.theme == "light"
    assert (dad.rated_games, dad.dailies) == (2, [date(2026, 12, 25)])
    assert dad.record == {"easy": HeadToHead(1, 1), "normal": HeadToHead(2, 1)} and {"easy", "normal"} <= {
        *dad.trophies
    }
    assert dad.rated == [
        LevelResults("easy", 3, 1, 1.0),
        LevelResults("normal", 3, 1, 1.0),
        LevelResults("normal", 2, 1, 0.0),
    ]
    assert dad.album and mia.album and mia.rivals["gran"].games == 1 and not (mia.record or mia.rated)
    assert account.profile.file.load() == data


def test_the_first_to_play_after_the_upgrade_does_not_get_the_record(account):
    with_profile(account, "profile-1.toml")
    os.utime(account.profile.path, (1e9, 1e9))
    account.store.add(played("Mia", "easy"), "new")
    assert account.progress("You").record == {"tuned": HeadToHead(games=1)}
    assert account.progress("Mia").record == {"easy": HeadToHead(1, 1)}


def test_format_2_keeps_its_results_through_a_later_game(account):
    with_profile(account, "profile-2.toml")
    assert round(account.progress().rating) == 1101
    account.profile.count(played("You", "hard"))
    data = account.profile.file.load()
    (you,) = data.players
    assert (data.format, you.rated_games, you.rated[0]) == (4, 2, LevelResults("easy", 2, 1, 1.0))
    assert you.record["easy"] == HeadToHead(games=1, ahead=1) and not data.chosen.bell


@pytest.mark.parametrize(
    ("ids", "games"), [(["a", "daily-2027-01-01", "daily-x"], 3), (["daily-2027-01-01"], 5)]
)
def test_format_2_counts_its_games_by_their_ids_if_it_has_them_all(account, ids, games):
    tallies = "[Record.easy]\ngames = 2\nahead = 1\nlevel = 1\n[Record.hard]\ngames = 3\n"
    account.store.folder.mkdir()
    account.profile.path.write_text(f"format = 2\ncounted = {ids}\n[configured]\n{tallies}")
    you = account.progress()
    assert (you.rated_games, you.record["easy"], you.dailies) == (
        games,
        HeadToHead(2, 1, 1),
        [date(2027, 1, 1)],
    )


@pytest.mark.parametrize(
    ("old", "reason"),
    [("", None), ("helped = true", Unrated.HELPED), ("Weakened_Bot = true", Unrated.WEAKENED_BOT)],
)
def test_a_game_stays_as_it_was_counted_even_at_a_table_that_allowed_hints(tmp_path, old, reason):
    text = (FIXTURES / "save-3.toml").read_text("utf-8").replace("days = 7", old)
    (tmp_path / "old.toml").write_text(text, "utf-8")
    record = load(tmp_path / "old.toml")
    assert record.terms.hints and record.unrated == reason and not record.help


def test_a_reason_may_be_retyped_in_capitals(tmp_path):
    (tmp_path / "new.toml").write_text(
        (FIXTURES / "save-4.toml").read_text("utf-8").replace('"hints"', '"HINTS"'), "utf-8"
    )
    assert load(tmp_path / "new.toml").help == {0: Unrated.HINTS}


def test_a_level_with_an_older_description_is_still_its_character(tmp_path):
    record = played("Ann", "easy", moves=2)
    about = record.seats[1].bot.about
    text = (
        dumps(record)
        .replace("format = 4", "format = 2")
        .replace(about, "Often moves at random. A child can win.")
    )
    (tmp_path / "old.toml").write_text(text, "utf-8")
    assert load(tmp_path / "old.toml").seats[1].bot.about == about


def test_accuracy_on_the_first_scale_is_converted_until_the_game_is_graded_again(tmp_path):
    shutil.copy(FIXTURES / "notebook-1.toml", tmp_path / ".notebook")
    notebook = Notebook(tmp_path)
    notebook.add(ReviewedGame("new", 2e9, 0.9), [])
    data = notebook.load()
    assert data.format == 3 and data.accuracies == [pytest.approx(0.4243 * 0.18 / 0.495, abs=1e-4), 0.9]
    assert [each.record().game.actor for each in data.positions] == [0] * 3
    notebook.add(ReviewedGame(data.games[0].id, data.games[0].played, 0.3), data.positions)
    assert notebook.read().accuracies == [0.3, 0.9] and len(notebook.read().positions) == 3


def test_notebook_2_opens_whole(tmp_path):
    shutil.copy(FIXTURES / "notebook-2.toml", tmp_path / ".notebook")
    data = Notebook(tmp_path).load()
    assert [(game.accuracy, game.rough) for game in data.games] == [(0.4492, True), (0.5878, False)]
    assert [each.game for each in data.positions] == 3 * ["bdedf3a8d0dc791b"] + 3 * ["daily-2026-12-25"]
    assert [each.owed for each in data.positions] == [1, 1, 1, 1, 1, 2]
