import errno
import io
import json
import os
import shutil
import signal
import sys
import tomllib
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from ai.factory import make_bot
from dragonwood_tui.api import Reload
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files import writing
from saves.format import dumps, peek
from saves.store import SaveFile, Store, load
from tests.harness.games import kills
from tests.harness.systems import not_on_windows
from tests.rigging import FIXTURES, played


@pytest.fixture
def store():
    return Store.default()


def test_a_game_resumed_at_every_decision_ends_as_the_unbroken_one(store):
    unbroken = played("normal", "easy", "random", seed=3, variants=["full_forest", "short_game"])
    record = replace(unbroken.before(0), unrated=None)
    with store.create("game") as slot:
        while not record.game.over:
            seat = record.game.actor
            record.play(make_bot(record.seats[seat].bot, 3).choose(record.game.view(seat)))
            slot.write(record)
            record = load(slot.path)
    assert dumps(record) == dumps(replace(unbroken, saved=record.saved))


def test_list_show_and_delete(cli, store):
    record = played("Ann", "tuned", moves=9)
    store.add(record, "Sunday")
    (listed,) = json.loads(cli("saves", "list", "--json").out)
    shown = json.loads(cli("saves", "show", "sunday", "--json").out)
    for facts in (listed, shown):
        assert (facts["name"], facts["turn"], facts["finished"]) == ("Sunday", record.game.turns, False)
        assert facts["players"] == ["Ann", "tuned"]
    assert shown["landscape"] == [record.game.board.at(slot).name for slot in range(5)]
    cli("saves", "delete", "sundae").refused("Did you mean 'Sunday'")
    assert cli("saves", "delete", "Sunday").status == 0 and not list(store.folder.iterdir())
    cli("resume").refused("no unfinished game")


@pytest.mark.parametrize("step", ["write", "fsync", "replace"])
def test_a_failed_save_leaves_the_old_one_and_play_goes_on(account, monkeypatch, step):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    class FullFile(io.FileIO):
        write = full

    table = account.start(played("Ann", "Bob", moves=0), "game")
    before = table.file.path.read_bytes()
    with monkeypatch.context() as patch:
        if step == "write":
            patch.setattr("dragonwood_tui.support.files.writing.open", FullFile, raising=False)
        else:
            patch.setattr(os, step, full)
        assert table.act(0, 0, Reload())
    assert table.save_error == "no space left on device" and table.file.path.read_bytes() == before
    assert not list(account.store.folder.glob("*.tmp"))
    assert table.act(1, 1, Reload())
    assert not table.save_error and load(table.file.path).game.turns == 2


def test_a_late_or_doubled_action_does_nothing(account):
    table = account.start(played("Ann", "Bob", moves=0))
    assert [table.act(*answer, Reload()) for answer in ((1, 0), (0, 0), (0, 0), (1, 0))] == [
        False,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "",
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"reload"', '"give R1"', 1),
        lambda text: text.replace("actor = ", "actor = 1"),
        lambda text: text.replace("seed = 1", "seed = 2"),
        lambda text: text.replace("turn = ", "turn = 9"),
    ],
)
def test_a_damaged_save_is_kept_and_its_backup_offered(cli, store, spoil):
    record = played("Ann", "tuned", moves=12)
    store.add(record, "good")
    path = store.find(store.add(record, "bad"))
    path.write_text(spoilt := spoil(path.read_text()))
    cli("resume", "bad").refused("bad.toml", "saves restore bad\n")
    assert {each["name"]: "error" in each for each in json.loads(cli("saves", "list", "--json").out)} == {
        "good": False,
        "bad": True,
    }
    assert path.read_text() == spoilt and cli("saves", "restore", "bad").status == 0
    assert load(path).moves == record.moves
    assert path.with_name("bad.toml.damaged1").read_text() == spoilt
    cli("saves", "restore", "good").refused("is sound")


def test_a_newer_format_is_refused_untouched(cli, store):
    path = store.find(store.add(played("Ann", "tuned", moves=2), "later"))
    path.write_text(text := path.read_text().replace("format = 4", "format = 99\nnovelty = true"))
    for command in (["resume"], ["saves", "restore"], ["replay"]):
        cli(*command, "later").refused("newer")
    assert path.read_text() == text


def test_a_game_in_play_cannot_be_opened_or_deleted(cli, account):
    table = account.start(played("Ann", "tuned", moves=0), "mine")
    cli("resume", "mine").refused("already open", status=1)
    cli("resume", table.file.path).refused("already open", status=1)
    cli("saves", "delete", "mine").refused("already open", status=1)
    table.close()
    assert cli("resume", "mine").status == 0


def test_a_new_game_never_takes_anothers_place(cli, store):
    for _ in range(2):
        cli("play", "--seed", 5, "--first", 1, typed="r\n")
    cli("play", "--seed", 5, "--first", 1, "--save", "one")
    cli("play", "--save", "ONE").refused("already exists")
    assert store.names() == ["You-Fern", "You-Fern-2", "one"]
    store.find("one").unlink()
    cli("play", "--save", "one").refused("backup", "all that is left")
    assert cli("saves", "restore", "one").status == 0


def test_a_deal_in_which_nobody_moved_leaves_nothing_behind_unless_it_was_named(cli, account, store):
    assert "Saved" not in cli("play", "--first", 2, "--speed", "instant", "--seed", 5).out
    assert list(store.folder.iterdir()) == []
    one, other = (account.start(played("Ann", "easy", moves=0)) for _ in range(2))
    assert (one.name, other.name, account.store.latest()) == ("Ann-Pip", "Ann-Pip-2", None)
    one.move_to(store.create("mine"))
    assert store.names() == ["mine"]


def test_the_list_has_the_unfinished_games_first_and_names_each_winner(cli, store):
    store.add(played("Ann", "easy", moves=3), "going")
    store.add(record := played("Ann", "hard"), "whole")
    store.add(resigned := played("Ann", "easy", moves=80), "resigned")
    assert resigned.game.scores()[0] > resigned.game.scores()[1]
    resigned.resign(0)
    with SaveFile(store.find("resigned")) as file:
        file.write(resigned)
    going, gap, gave_up, whole = cli("saves", "list").out.splitlines()
    assert going.startswith("going") and not gap and "Pip won with" in gave_up
    ann, bram = record.game.scores()
    assert whole.endswith(f"Bram won with {bram}; Ann {ann}")


def test_a_list_reads_again_only_the_saves_that_have_changed(store, monkeypatch):
    for name in ("a", "b"):
        store.add(played("Ann", "easy", moves=3), name)
    store.entries()
    read = []
    monkeypatch.setattr("saves.store.peek", lambda text, path: read.append(path.stem) or peek(text, path))
    with SaveFile(store.find("a")) as file:
        file.write(played("Ann", "easy"))
    assert [entry.summary.finished for entry in store.entries()] == [True, False] and read == ["a"]


def test_a_save_from_elsewhere_is_offered_for_import_and_imported_once(cli, store, account):
    Path("brought.toml").write_text(dumps(played("Ann", "easy", moves=3)), "utf-8")
    Path("won.toml").write_text(dumps(played("Gran", "easy")), "utf-8")
    assert "dragonwood saves import " in cli("resume", "./brought.toml").out
    for _ in range(2):
        assert cli("saves", "import", "brought.toml").out.endswith("dragonwood resume brought\n")
    assert "dragonwood resume brought\n" in cli("resume").out
    cli("saves", "import", "won.toml")
    assert store.names() == ["brought", "won"] and not account.progress("Gran").collected
    cli("saves", "import", "missing.toml").refused("missing.toml")


@not_on_windows("has no such permissions")
def test_saves_are_private_and_older_ones_become_so(cli, store):
    cli("play", "--save", "new", "--first", 1, "--seed", 5, typed="r\n")
    assert not any(path.stat().st_mode & 0o077 for path in store.folder.glob("new*"))
    for name in ("old.toml", "old.toml.bak", "old.toml.damaged1"):
        shutil.copy(FIXTURES / "save-2.toml", store.folder / name)
    (store.folder / "other.toml").write_text("theirs = true")
    for path in store.folder.glob("o*"):
        path.chmod(0o644)
    cli("config")
    assert [path.name for path in store.folder.glob("o*") if path.stat().st_mode & 0o077] == ["other.toml"]


@pytest.mark.parametrize(
    "name", ["../out", "a/b", "a\\b", "..", "", ".hidden", "x" * 65, "nul", "a\x1b[2Jb", "c:d"]
)
def test_a_name_cannot_leave_the_folder(store, name):
    with pytest.raises(BadInput, match="cannot name a save"):
        store.create(name)


def test_delete_takes_no_path(cli, store):
    store.add(played("Ann", "tuned", moves=0), "mine")
    Path("outside.toml").write_text("precious")
    cli("saves", "delete", "../outside").refused("no save")
    assert Path("outside.toml").exists()


def test_renaming_moves_the_save(account):
    table = account.start(played("Ann", "tuned", moves=0))
    table.move_to(account.store.create("龍 [red] it's"))
    assert account.store.names() == ["龍 [red] it's"]


def test_a_save_runs_no_code_and_keeps_its_own_bots_and_deck(cli, store):
    Path("mine.py").write_text(
        "open('ran', 'w')\nclass Mine:\n    def choose(self, view): return view.actions()[0]"
    )
    Path("own.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"\n[bots.odd]\nrisk = 7')
    seats = ["--seat", "Ann", "--seat", "bot:mine", "--seat", "bot:odd"]
    deal = ["--seed", 5, "--first", 1]  # one with no storm in its first turns
    cli("play", "--config", "own.toml", *seats, *deal, "--save", "s")
    Path("ran").unlink()
    path = store.find("s")
    path.write_text(path.read_text().replace('"Wild Boar" = [2, 3,', '"Wild Boar" = [2, 9,'))
    assert "'tuned' plays for mine" in cli("resume", "s", typed="r\n").out
    assert not Path("ran").exists()
    saved = tomllib.loads(path.read_text())
    assert (
        saved["seats"][2]["settings"]["risk"],
        saved["deck"]["Wild Boar"][1],
        saved["summary"]["turn"],
    ) == (7, 9, 3)


def test_settings_and_record_outlast_the_program(cli, account):
    account.choose(theme="light").result()
    assert 'theme = "light"' in cli("config").out
    account.choose(speed="slow").result()
    Path("config.toml").write_text('[ui]\nspeed = "fast"')  # changed since, so the file wins
    assert 'speed = "fast"' in cli("config").out and 'theme = "light"' in cli("config").out
    whole = played("Ann", "random", "tuned", seed=2)
    table = account.start(replace(whole.before(len(whole.moves) - 1), unrated=None))
    table.act(table.game.actor, table.asked, read_move(table.game.board, whole.moves[-1]))
    record = account.progress().record
    ann, random, tuned = whole.game.scores()
    assert random < ann < tuned
    assert [(record[bot].games, record[bot].ahead) for bot in ("random", "tuned")] == [(1, 1), (1, 0)]


@not_on_windows("needs a pty")
def test_killing_the_full_screen_game_loses_no_turn_that_it_showed(tmp_path):
    assert kills(str(tmp_path), 3) > 0


def play_until_killed(account, path, moves, step):
    """Resume a save in a forked process, which is killed at this step of writing it.

    Returns the number of moves that the table's watchers had been told of.
    """
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            table, steps = account.resume(path), count()
            table.watchers.add(lambda notice: os.write(writer, b"."))

            def kill_in_time(frame, event, function):
                in_a_write = event == "c_return" and frame.f_globals is vars(writing)
                if in_a_write and next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.setprofile(kill_in_time)
            for move in moves:
                table.act(table.game.actor, table.asked, read_move(table.game.board, move))
        finally:
            os._exit(1)
    os.close(writer)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    with os.fdopen(reader, "rb") as told:
        return len(told.read())


@not_on_windows("needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_kill_at_any_step_of_a_save_loses_nothing(account):
    whole = played("Ann", "Bob").moves
    path = account.store.find(account.store.add(played("Ann", "Bob", moves=0), "victim"))
    account.resume(path).close()  # which writes the profile, so that the steps are all the save's
    saved, moves_told = [], []
    while not any(moves_told):  # until a kill comes after the save and its backup, so every step is tried
        moves_told.append(play_until_killed(account, path, whole[len(saved) :], step=len(moves_told)))
        before, saved = saved, load(path).moves  # loading checks every card and die against the seed
        assert saved == whole[: len(saved)] and len(saved) >= len(before) + moves_told[-1]
        load(path.with_name("victim.toml.bak"))
    assert len(moves_told) > 10
    account.resume(path).close()
    assert not list(path.parent.glob(".*.tmp"))


def test_a_bot_seated_by_its_file_runs_again_only_if_the_command_line_names_it(cli):
    Path("mine.py").write_text("class Mine:\n    def choose(self, view): return view.actions()[0]")
    out = cli("play", "--seat", "Ann", "--seat", "bot:mine.py", "--seed", 5, "--first", 1, "--save", "s").out
    assert "plays for" not in cli(*out.splitlines()[-1].partition("dragonwood ")[2].split(), typed="r\n").out
    assert "'tuned' plays for mine.py" in cli("resume", "s").out


def test_format_2_opens_whole():
    record = load(FIXTURES / "save-2.toml")
    old, new = tomllib.loads((FIXTURES / "save-2.toml").read_text("utf-8")), tomllib.loads(dumps(record))
    old["game"]["unrated"] = "hints"
    assert old | {"checksum": 0, "format": 4} == new | {"checksum": 0}
    assert (record.terms.clock, record.terms.series, record.seats[2].left) == (60, (1, 0, 2, 0), True)
    assert record.hinted_moves == {8} and record.stand_in_moves


def test_renaming_moves_the_backup_too_and_replaces_nothing(tmp_path):
    store = Store(tmp_path / "own")
    for name in ("one", "lost"):
        store.add(played("Ann", "eager", moves=3), name)
    store.find("lost").unlink()  # its backup is all that is left
    text = store.find("one").read_text()
    for refused in ("LOST", "../out", ""):
        with pytest.raises(BadInput):
            store.rename(store.find("one"), refused)
    store.rename(store.rename(store.find("one"), " two "), "Two")
    assert store.names() == ["Two"] and store.names(".toml.bak") == ["Two", "lost"]
    assert store.find("Two").read_text() == text


def test_a_name_changes_its_case_on_a_drive_that_ignores_such_a_rename(cli, store, monkeypatch):
    store.add(played("Ann", "eager", moves=3), "sunday")
    rename = Path.rename
    monkeypatch.setattr(
        Path, "rename", lambda old, new: old.name.lower() == new.name.lower() or rename(old, new)
    )
    assert "now called 'Sunday'" in cli(typed="rename sunday\nSunday\n").out
    assert store.names() == store.names(".toml.bak") == ["Sunday"]
