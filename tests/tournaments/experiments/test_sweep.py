"""`tournament sweep`"""

import tomllib
from pathlib import Path

import pytest

from ai.specs import built_in
from dragonwood_tui.support.files import replacing
from dragonwood_tui.support.files.locks import sole_writer
from dragonwood_tui.support.files.writing import write_atomically
from tournaments.scheduling.schedule import Conditions, Schedule
from tournaments.tournament import Tournament

SMALL = ["tournament", "sweep", "tuned", "reload", 0, 3, "--steps", 2, "--games", 10, "--jobs", 1]


def test_sweep_finds_the_peak(cli):
    result = cli("tournament", "sweep", "tuned", "reload", -3, 3, "--steps", 3, "--games", 40, "--jobs", 1)
    assert "Best here: reload = 0" in result.out and result.out.count("●") == 4
    cli("tournament", "sweep", "tuned", "relaod", 0, 1).refused("Did you mean 'reload'")


def test_out_holds_the_figures_and_opens_with_the_table(cli):
    result = cli(*SMALL, "--out", "sweep.toml")
    text = Path("sweep.toml").read_text()
    data = tomllib.loads(text)
    assert data["format"] == 1 and data["experiment"]["kind"] == "sweep" and data["experiment"]["best"] == 0
    assert text.startswith("# Best here: reload = 0")
    assert [each["value"] for each in data["values"]] == [0, 3]
    for each in data["values"]:
        assert f"{each['win_rate']:.1%}" in result.out and f"{each['win_rate']:.1%}" in text
    cli("tournament", "show", "sweep.toml").refused("is the result of an experiment")


def test_out_destroys_nothing(cli):
    Path("notes.toml").write_text("mine")
    assert "kept as notes.toml.earlier" in cli(*SMALL, "--out", "notes.toml").err
    assert "kept as" not in cli(*SMALL, "--out", "notes.toml").err
    assert "kept as notes.toml.earlier" in cli(*SMALL, "--seed", 9, "--out", "notes.toml").err
    first, second = sorted(Path("notes.toml.earlier").iterdir())
    assert first.read_text() == "mine" and "seed = 1" in second.read_text()
    Path("config.toml").write_text("")
    cli(*SMALL, "--config", "config.toml", "--out", "config.toml").refused("a config", "another --out")
    cli(*SMALL, "--out", "nowhere/sweep.toml").refused("no folder nowhere")
    cli(*SMALL, "--out", ".").refused("is a folder")


@pytest.mark.parametrize("command", [SMALL[1:], ["cards", *SMALL[-4:]], ["explain", "eager", *SMALL[-4:]]])
def test_no_experiment_writes_a_file_that_a_run_is_writing(cli, command):
    schedule = Schedule((built_in()["tuned"], built_in()["eager"]), Conditions(2, 1), 2)
    run = Tournament(schedule, Path("standings.toml"))
    cli("tournament", *command, "--out", "standings.toml").refused("another run is writing", "another --out")
    run.play(1)


def test_a_sweep_keeps_its_file_locked_until_it_is_written(cli, monkeypatch):
    def write(path, text):
        with pytest.raises(TimeoutError), sole_writer(path):
            pass
        write_atomically(path, text)

    monkeypatch.setattr(replacing, "write_atomically", write)
    assert cli(*SMALL, "--out", "sweep.toml").status == 0
    assert Path("sweep.toml").exists() and not list(Path().glob(".*"))
