"""What becomes of the files that a run replaces."""

import errno
from pathlib import Path

import pytest

from dragonwood_tui.api import run_tournament
from dragonwood_tui.config.settings import Config
from dragonwood_tui.support.files import replacing
from tests.tournaments.runs import write_config
from tournaments import planning
from tournaments.tournament import Tournament

OUT = Path("standings.toml")
RUN = ("tournament", "run", "--jobs", 1, "--bots", "eager,threshold", "--games", 4)


def kept(name=OUT.name):
    return [path.read_bytes() for path in sorted(Path(f"{name}.earlier").glob("*"))]


def test_bare_commands_one_after_another_lose_nothing(cli):
    earlier = []
    for command in (
        RUN,
        ("tournament", "compare", "tuned", "random"),
        ("tournament", "match", "eager", "random"),
    ):
        result = cli(*command, "--games", 24)
        assert kept() == earlier and ("is kept as standings.toml.earlier" in result.err) == bool(earlier)
        earlier.append(OUT.read_bytes())


@pytest.mark.parametrize("more", [(), ("--resume",), ("--extend", "--games", 8, "--add", "random")])
def test_the_same_run_sets_nothing_aside(cli, more):
    cli(*RUN, "--games-out", "games.csv")
    result = cli(*RUN, *more, "--games-out", "games.csv")
    assert result.status == 0 and "kept" not in result.err and not list(Path().glob("*.earlier"))


def test_a_whole_run_is_set_aside_before_the_first_checkpoint_and_outlives_interrupted_repeats(cli):
    cli(*RUN, "--games", 400)
    whole = OUT.read_bytes()

    def look_and_stop(games):
        assert kept()[0] == whole and "unfinished" in cli("tournament", "show", OUT).out
        tournament.stop()

    for _ in range(2):
        tournament = Tournament(
            planning.match(planning.with_options(Config(), games=400), RUN[5].split(",")), OUT
        )
        tournament.play(1, progress=look_and_stop)
    assert kept()[0] == whole


def test_another_file_of_games_is_set_aside_and_so_are_the_rows_of_a_dropped_bot(cli):
    Path("games.csv").write_text("my marks")
    result = cli(*RUN, "--bots", "eager,threshold,random", "--games-out", "games.csv")
    assert "games.csv.earlier" in result.err and kept("games.csv") == [b"my marks"]
    standings, rows = OUT.read_bytes(), Path("games.csv").read_bytes()
    cli("tournament", "run", "--extend", "--drop", "random")
    assert (kept(), kept("games.csv")) == ([standings], [b"my marks", rows])
    assert Path("games.csv").read_bytes().splitlines() == rows.splitlines()[:9]


def test_a_script_is_refused_a_config_too_and_hears_of_no_flag():
    text = Path(write_config("[bots.mine]\nrisk = 1")).read_text()
    with pytest.raises(ValueError, match=r"Cannot write config.toml: [^-]*$"):
        run_tournament("tuned,eager", out="config.toml")
    assert Path("config.toml").read_text() == text
    OUT.write_text("notes")
    run_tournament("tuned,eager", games=2, out=OUT)
    assert kept() == [b"notes"]


def test_a_newer_releases_standings_are_refused(cli):
    OUT.write_text("format = 99\n[[standings]]")
    cli(*RUN).refused("newer Dragonwood", "another --out")


def test_a_failed_write_leaves_the_earlier_standings_in_place(cli, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli(*RUN)
    earlier = OUT.read_bytes()
    monkeypatch.setattr(replacing, "write_atomically", full_disk)
    result = cli(*RUN, "--seed", 2)
    assert result.status == 1 and "no space" in result.err and "kept" not in result.err
    assert OUT.read_bytes() == earlier and not kept()
