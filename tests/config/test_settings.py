"""Finding, reading and printing the config, and the kept bots."""

import shutil
import tomllib
from pathlib import Path

import pytest

from dragonwood_tui.config.kept import read_kept
from dragonwood_tui.config.settings import Config, UiSettings, load_config
from dragonwood_tui.support.errors import BadInput
from tests.rigging import FIXTURES, ROOT


@pytest.mark.parametrize("count", [501, 45_000])
def test_a_config_with_too_many_bots_is_refused(cli, count):
    Path("config.toml").write_text("".join(f"[bots.b{n}]\n" for n in range(count)))
    cli("bots").refused("config.toml", "500")


def test_the_first_format_of_kept_bots_opens_whole():
    kept = tomllib.loads((FIXTURES / "kept-bots-1.toml").read_text())["bots"]
    assert {name: bot.table() for name, bot in read_kept(FIXTURES / "kept-bots-1.toml").items()} == kept


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[ui]\nthem = 'dark'", ["'ui.them'", "Did you mean 'theme'"]),
        ("[ui]\n[tornament]", ["Did you mean 'tournament'"]),
        ("games = 3\n[ui]", ["unknown key 'games'", "under [tournament]"]),
        ("[game]\nSpeed = 'fast'", ["'game.Speed'", "under [ui]"]),
        ("[ui]\nvariants = []", ["[game] or [tournament]"]),
        ("[game]\nvariants = 'short_game'", ["a list in [brackets]"]),
        ("[ui]\ntheme = 'dark'\nTheme = 'light'", ["twice"]),
        ("[ui]\nspeed = 'quick'", ["quick", "instant"]),
        ("[tournament]\nplayers = 5", ["players", "at most 4"]),
        ("[tournament]\nbots = ['tunde']", ["Did you mean 'tuned'"]),
        ("[game]\nseats = ['a', 'b', 'c', 'd', 'e']", ["2 to 4"]),
        ("[game]\nvariants = ['short']", ["short_game"]),
        ("[bots.x]\nrisk = nan", ["bots.x", "risk", "nan"]),
        ("[bots.x]\nrisk = 'inf'", ["risk", "inf"]),
        ("[bots.x]\nrsik = 1", ["Did you mean 'risk'"]),
        ("[bots.x.seats.5]\nrisk = 1", ["2, 3, 4"]),
        ("[bots.a]\nextends = 'b'\n[bots.b]\nextends = 'A'", ["loop: a > b > a"]),
        ("[bots.a]\nextends = 'a'", ["loop"]),
        ("[bots.a]\nextends = 'tunes'", ["Did you mean 'tuned'"]),
        ("[bots.a]\nextends = 'eager'\nrisk = 1", ["no weights"]),
        ("[bots.a]\n[bots.A]", ["clash"]),
        ("[bots.a]\nclass = 'a.py'", ["my_bot.py:MyBot"]),
        (f"[bots.{'x' * 65}]", ["1 to 64"]),
    ],
)
def test_a_bad_config_gets_one_line_with_the_cause(cli, text, words):
    Path("config.toml").write_text(text)
    cli("config").refused("config.toml", *words)


def test_the_first_config_found_wins_but_not_another_programs(cli):
    Path("dragonwood").mkdir()
    Path("dragonwood/config.toml").write_text("[tournament]\nseed = 3")
    for foreign in ("[server]\nport = 1", "game = 'chess'", "not = = toml"):
        Path("config.toml").write_text(foreign)
        assert load_config().tournament.seed == 3
    Path("config.toml").write_text("[Tournament]\nseed = 2")
    assert load_config().tournament.seed == 2
    Path("config.toml").write_text("[tournament]\nseed = = 2")
    with pytest.raises(BadInput, match="line 2"):
        load_config()
    Path("given.toml").write_text("[tournament]\nseed = 4")
    assert "seed = 4" in cli("--config", "given.toml", "config").out


def test_a_config_can_extend_a_kept_bot(cli):
    load_config().keep("mine", load_config().bot("tuned:risk=2"))
    Path("config.toml").write_text("[bots.child]\nextends = 'Mine'\nwound = 0")
    weights = load_config().bot("child").weights[2]
    assert (weights["risk"], weights["wound"]) == (2, 0)
    cli("bots", "--forget", "mine").refused("'child' extends 'mine'")


def test_a_users_bot_hides_a_built_in_one_that_differs_only_in_case():
    Path("config.toml").write_text("[bots.Champion]\nrisk = 2")
    config = load_config()
    for changed in (config.for_guests(), config.with_latest_kept().for_guests()):
        assert list(changed.bots) == list(config.bots)
        assert changed.bot("champion") == config.bot("Champion")


def test_the_example_config_is_complete_and_holds_the_defaults():
    defaults = Config().tables(UiSettings())
    assert tomllib.loads((ROOT / "config.toml").read_text().replace("\n# bots = ", "\nbots = ")) == defaults


def test_printed_settings_paste_back(cli):
    Path("config.toml").write_text("".join(cli("bots", name).out for name in Config().bots))
    assert load_config().bots == Config().bots
    shutil.copy(ROOT / "config.toml", "config.toml")
    Path("copy.toml").write_text(cli("config").out)
    assert load_config(Path("copy.toml")).bots == load_config().bots
