"""The small files that several copies of the program share."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec import Struct

from dragonwood_tui.config.settings import load_config
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files import writing
from dragonwood_tui.support.files.formats import TomlFile


class Guests(Struct):
    format: int = 2
    people: list[str] = []


PATH = Path("folder/guests.toml")


def guests(**options):
    return TomlFile(PATH, Guests, table="people", newest=2, **options)


def add(name, **options):
    with guests(**options).edit() as file:
        file.people.append(name)


def test_edits_at_the_same_time_all_count_and_leave_no_other_file():
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: add(name, durable=False), "abcdefgh"))
    assert sorted(guests().load().people) == list("abcdefgh")
    assert list(PATH.parent.iterdir()) == [PATH]


def test_an_edit_that_fails_or_changes_nothing_writes_nothing():
    with guests().edit():
        pass
    with pytest.raises(KeyError), guests().edit() as file:
        file.people.append("ann")
        raise KeyError
    assert not PATH.exists()


def test_an_older_file_is_upgraded_as_it_is_loaded():
    def upgrade(tables, version):
        return {"format": version, "people": tables["people"].split()}

    add("")
    PATH.write_text("format = 1\npeople = 'ann bob'")
    add("cy", upgrade=upgrade)
    assert guests(upgrade=upgrade).load() == Guests(2, ["ann", "bob", "cy"])


def test_only_a_file_that_may_start_afresh_is_set_aside_and_never_a_newer_one():
    add("ann")
    for text in ("people = [", "format = 2\npeople = 3"):
        PATH.write_text(text)
        assert guests().read() == Guests()
        with pytest.raises(BadInput):
            add("bob")
        add("cy", starts_afresh=True)
    assert guests().load().people == ["cy"]
    assert Path("folder/guests.toml.damaged").read_text() == "people = ["
    PATH.write_text("format = 3")
    with pytest.raises(BadInput, match="newer"):
        add("dee", starts_afresh=True)
    assert PATH.read_text() == "format = 3"


def test_a_file_is_never_written_past_its_limit():
    add("ann")
    with pytest.raises(Problem, match="limit of 1 MB"):
        add("x" * 2**20)
    assert guests().load().people == ["ann"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_a_private_file_is_the_owners_alone_and_another_keeps_its_permissions():
    add("ann", private=True)
    assert (PATH.parent.stat().st_mode & 0o777, PATH.stat().st_mode & 0o777) == (0o700, 0o600)
    PATH.chmod(0o640)
    add("bob")
    assert PATH.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (100, "old")])
def test_windows_is_given_a_moment_while_a_scanner_has_the_file_open(monkeypatch, refusals, content):
    path, replace, attempts = Path("save.toml"), os.replace, iter(range(refusals))
    path.write_text("old")

    def scanned(*paths):
        if next(attempts, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "replace", scanned)
        patch.setattr(writing.time, "sleep", lambda seconds: None)
        try:
            writing.write_atomically(path, "new")
        except PermissionError:
            assert content == "old"
    assert path.read_text() == content and not list(Path().glob(".*.tmp"))


def test_two_copies_of_the_game_never_replace_each_others_kept_bot_unasked():
    first, second = load_config(), load_config()
    first = first.keep("my-tuned", first.bot("cautious"))
    with pytest.raises(BadInput, match="has just kept a different bot as 'My-Tuned'"):
        second.keep("My-Tuned", second.bot("reckless"))
    assert load_config().bots["my-tuned"].weights == first.bots["cautious"].weights
    second = second.keep("other", second.bot("reckless"))
    assert second.kept == {"my-tuned", "other"}
    second.keep("my-tuned", second.bot("reckless"))  # now it knows what it replaces
    with pytest.raises(BadInput, match="different bot"):
        first.forget("my-tuned")
