"""The config's [keys] table."""

from dataclasses import replace
from pathlib import Path

import pytest

from dragonwood_tui.config.keys import keymap, spellings
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.play.table.commands import Aim, Do
from tests.play.seating import Place
from tests.rigging import played


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[keys]\nreload = 1\nlog = '1'", ["keys.reload and keys.log"]),
        ("[keys]\nreload = true", ["reload", "expected text"]),
        ("[keys]\nreload = 'h'\nhint = 'H'", ["keys.reload and keys.hint"]),
        ("[keys]\nreload = 'entre'", ["Did you mean 'enter'"]),
        ("[keys]\nquit = 'esc'\nback = 'x'", ["escape cannot"]),
    ],
)
def test_a_bad_key_gets_one_line_with_the_cause(cli, text, words):
    Path("config.toml").write_text(text)
    cli("config").refused("config.toml", *words)


def test_a_key_that_another_command_has_by_default_is_taken_over(account, cli):
    keys = keymap({"reload": "h", "hint": "u", "sort": "m"})
    assert (keys["reload"], keys["hint"], "undo" in keys, keys["menu"]) == (["h"], ["u"], False, ["f10"])
    account.config = replace(account.config, keys=keymap({"log": "r", "sort": "2"}))
    ann = Place(account, played("Ann", "eager", moves=0))
    ann.do(Do.MENU)
    assert {Do.RELOAD, Aim(1)} <= set(ann.reply.entries)
    Path("config.toml").write_text("[keys]\nreload = 'u'")
    Path("copy.toml").write_text(cli("config").out)
    assert load_config(Path("copy.toml")).keys == load_config().keys


def test_the_default_keys_work_in_their_places_on_other_layouts():
    typed = spellings(keymap({"log": "й"}))
    assert [typed[key] for key in "кКргіé&\"'("] == [
        *("reload", "reload", "hint", "undo", "sort"),
        *("aim_2", "aim_1", "aim_3", "aim_4", "aim_5"),
    ]
    assert (typed["й"], typed["q"]) == ("log", "quit")
