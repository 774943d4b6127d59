"""A folder of entries."""

from pathlib import Path

from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings


def test_a_folder_plays_without_the_entries_that_do_not_load(cli):
    write_bot("class/ann.py", top="import shared")
    Path("class/shared.py").write_text("")
    Path("class/bob.py").write_text("def broken(:\n")
    for name, text in (("cy", "risk = 1"), ("di", "rsk = 1"), ("Random", '[bots.x]\nextends = "eager"')):
        Path("class", name).mkdir()
        Path("class", name, "bot.toml").write_text(text, "utf-16")
    result = cli("tournament", "run", "--entries", "class", "--bots", "tuned", "--games", 2, "--jobs", 1)
    data = standings()
    assert data["tournament"]["entrants"] == ["tuned", "ann", "cy", "Random/"] and result.status == 0
    assert [entry["bot"] for entry in data["left_out"]] == ["bob", "di"]
    assert "bob was left out: it raised SyntaxError" in cli("tournament", "show", "standings.toml").out
    for source in ("class/bob.py", "class/cy/bot.toml"):
        assert cli("tournament", "run", "--entries", "class", "--out", source).status == 2
        assert "standings" not in Path(source).read_bytes().decode("latin-1")
    cli("tournament", "run", "--entries", "nowhere").refused("nowhere")
