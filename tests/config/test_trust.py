"""A config that was only found in the current folder runs no code unasked."""

import shutil
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import load_config, user_config_path
from tests.tournaments.bots import MATCH, write_bot

MINE = '[bots.mine]\nclass = "mine.py:Mine"\n'
RAN = Path("ran")


@pytest.fixture(autouse=True)
def _a_bot_that_leaves_a_mark():
    write_bot("mine.py", top="open('ran', 'w')")


def download(monkeypatch):
    """Go into a copy of this folder's files, in which the user has asked for nothing."""
    Path("download").mkdir()
    for name in ("config.toml", "mine.py", "standings.toml"):
        if Path(name).exists():
            shutil.copy(name, "download")
    monkeypatch.chdir("download")


@pytest.mark.parametrize("name", ["normal", "Tuned", "learned", '"tuned:risk=1"'])
def test_a_built_in_name_never_stands_for_code(cli, name):
    Path("config.toml").write_text(MINE.replace("bots.mine", f"bots.{name}"))
    for flags in ((), ("--config", "config.toml")):
        cli("play", "--plain", *flags).refused("runs no code", "Rename")
    assert not RAN.exists()


@pytest.mark.parametrize("seat", ["bot:mine", "bot:mine.py"])
def test_its_seats_run_code_only_once_the_user_has_named_that_bot(cli, seat):
    Path("config.toml").write_text(f'[game]\nseats = ["Ann", "{seat}"]\n{MINE}')
    assert cli("play", "--plain", typed="quit\n").status == 0 and not RAN.exists()
    assert seat in load_config().notice and load_config(Path("config.toml")).game.seats[1] == seat
    cli("play", "--plain", "--seat", "Ann", "--seat", seat, typed="quit\n")
    assert RAN.exists() and load_config().game.seats[1] == seat


def test_another_command_under_the_same_name_must_be_asked_for_again():
    Path("config.toml").write_text(MINE)
    load_config().bot("mine")
    assert load_config().vouches_for("mine:greed=1")
    Path("config.toml").write_text('[bots.mine]\ncommand = ["other"]\n')
    assert not load_config().vouches_for("mine")


def test_the_users_own_config_needs_no_asking(monkeypatch):
    user_config_path().parent.mkdir(parents=True, exist_ok=True)
    user_config_path().write_text(MINE)
    assert load_config().vouches_for("mine")
    monkeypatch.chdir(user_config_path().parent)
    assert load_config().vouches_for("mine")


def test_a_save_resumes_with_its_bot_only_where_that_was_asked_for(cli, monkeypatch):
    Path("config.toml").write_text(MINE)
    cli("play", "--plain", "--seat", "Ann", "--seat", "bot:mine", "--save", "ours", typed="quit\n")
    RAN.unlink()
    assert cli("resume", "ours", "--plain", typed="quit\n").status == 0 and RAN.exists()
    download(monkeypatch)
    assert "pick it for a new game" in cli("resume", "ours", "--plain", typed="quit\n").out
    assert not RAN.exists()
    cli("play", "--plain", "--seat", "Ann", "--seat", "bot:mine", typed="quit\n")
    assert "plays for" not in cli("resume", "ours", "--plain", typed="quit\n").out


def test_standings_run_its_code_only_where_that_was_asked_for(cli, monkeypatch):
    Path("config.toml").write_text(MINE)
    game = ("tournament", "game", "standings.toml", 1)
    cli(*MATCH, "mine", "eager")
    assert cli(*game).status == 0
    download(monkeypatch)
    cli(*game).refused("needs the code")
    assert not RAN.exists() and cli(*game, "--bot", "mine").status == 0
