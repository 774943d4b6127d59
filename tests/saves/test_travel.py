"""Saves in folders that other programs change."""

import os
import shutil
from pathlib import Path

from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.controller import Controller
from saves.format import dumps
from saves.store import Store, load
from tests.play.seating import Place
from tests.rigging import FIXTURES, played


def test_a_save_replaced_while_open_is_kept_and_so_is_the_game_in_play(account):
    ann = Place(account, played("Ann", "eager", moves=0))
    theirs, name = ann.table.file.path, ann.table.name
    theirs.write_text(text := dumps(played("Ann", "eager", moves=12)))
    ann.do(Do.RELOAD)
    assert theirs.read_text() == text and load(ann.table.file.path).moves == ["reload"]
    assert f"'{name}' was changed" in ann.scene.warning and ann.table.name in ann.scene.warning
    account.resume(theirs).close()


def test_a_save_whose_line_endings_were_changed_is_still_ours(account):
    ann = Place(None, controller=Controller(account.start(played("Ann", "eager", moves=0), "mine"), account))
    path = ann.table.file.path
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    ann.do(Do.RELOAD)
    assert len(account.store.names()) == 1 and not ann.scene.warning


def test_the_latest_game_is_known_by_the_save_and_not_by_its_files_time(account):
    for name in ("older", "newer"):
        account.store.add(played("Ann", "eager", moves=40), name)
    os.utime(account.store.find("newer"), (0, 0))
    assert account.store.latest().label == "newer"


def test_a_linked_save_stays_a_link(account):
    real = Path(shutil.copy(FIXTURES / "save-1.toml", "elsewhere.toml")).absolute()
    account.store.folder.mkdir()
    (link := account.store.folder / "linked.toml").symlink_to(real)
    table = account.resume(link)
    table.act(table.game.actor, table.asked, table.game.view(table.game.actor).actions()[0])
    assert link.is_symlink() and load(real).moves == table.record.moves and not table.save_error


def test_a_folder_that_vanishes_is_made_again_and_locked_again(account, cli):
    ann = Place(account, played("Ann", "eager", moves=0))
    shutil.rmtree(account.store.folder)
    ann.do(Do.RELOAD)
    assert load(ann.table.file.path).moves == ["reload"]
    cli("resume").refused("already open", status=1)


def test_a_save_is_restored_from_its_backup_alone(cli):
    store = Store.default()
    store.find(store.add(record := played("Ann", "eager", moves=9), "lost")).unlink()
    assert store.free_name("lost") != "lost"
    cli("resume", "lost").refused("missing", "saves restore")
    assert cli("saves", "restore", "lost").out == "Restored lost.\n"
    assert load(store.find("lost")).moves == record.moves
