"""`tournament sweep`"""

import tomllib
from pathlib import Path

SMALL = ["tournament", "sweep", "tuned", "reload", 0, 3, "--steps", 2, "--games", 10, "--jobs", 1]


def test_sweep_finds_the_peak(cli):
    result = cli("tournament", "sweep", "tuned", "reload", -3, 3, "--steps", 3, "--games", 40, "--jobs", 1)
    assert "Best here: reload = 0" in result.out and result.out.count("█") == 4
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
    assert "kept as notes.toml.bak." in cli(*SMALL, "--out", "notes.toml").err
    assert "kept as" not in cli(*SMALL, "--out", "notes.toml").err
    assert "kept as notes.toml.bak2." in cli(*SMALL, "--seed", 9, "--out", "notes.toml").err
    assert Path("notes.toml.bak").read_text() == "mine"
    Path("config.toml").write_text("")
    cli(*SMALL, "--config", "config.toml", "--out", "config.toml").refused("your settings")
    cli(*SMALL, "--out", "nowhere/sweep.toml").refused("no folder nowhere")
    cli(*SMALL, "--out", ".").refused("is a folder")
