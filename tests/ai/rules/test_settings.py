"""A bot's rules and params are settings: they are inherited, printed, changed, stored and sent."""

import asyncio
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from ai import specs
from ai.factory import make_bot
from ai.rules.rule import Rule
from dragonwood_tui.config.kept import FORMAT
from dragonwood_tui.config.printing import describe_differences, differences
from dragonwood_tui.config.settings import kept_path, load_config
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.support.errors import BadInput
from saves.record import Record, Seat
from saves.store import Store, load
from tests.ai.rules.helpers import HUNTER
from tests.saves.games import finished
from tests.ssh.lobbying import guest, lobby_in
from tests.tournaments.runs import standings, write_config

FAMILY = f"""{HUNTER}
[bots."Cub #1"]
EXTENDS = "Hunter"
Params = {{ SURE = 1, pet = "Wasps' Nest" }}
risk = 0.5
seats.4.wound = 3
Rules = [{{ Take = "Target == Pet AND NOT last_round" }}]
"""


@pytest.fixture
def config():
    write_config(FAMILY)
    return load_config()


def test_a_bot_has_its_own_rules_and_then_the_inherited_ones(config):
    hunter, cub = config.bot("hunter"), config.bot("cub #1")
    assert cub.rules[0].kind == "take" and cub.rules[1:] == hunter.rules
    assert (cub.params, hunter.params, cub.about) == ({"sure": 1, "pet": "Wasps' Nest"}, {"sure": 0.75}, "")
    assert describe_differences(cub, 4) == (
        ["sure 1", "pet Wasps' Nest", "risk 0.5", "wound 3"],
        ["Attack when the target is the Wasps' Nest and it is not the last round."],
    )
    again = specs.resolve({"hunter": hunter.table(), cub.name: {"extends": "hunter", **differences(cub)}})
    assert again[cub.name] == cub


def test_a_name_can_change_a_param(cli, config):
    changed = config.bot("hunter:Sure=0.8:risk=1")
    assert (changed.params, changed.weights[2]["risk"], len(changed.rules)) == ({"sure": 0.8}, 1, 6)
    cli("bots", "hunter:sure=80").refused("rule 2", "Write 0.8")
    cli("bots", "hunter:shure=0.8").refused("Did you mean 'sure'?")
    cli("bots", "hunter:playouts=9").refused("cannot use rules")


def test_a_param_hides_a_weight_in_a_name():
    bot = specs.from_table("mine", {"params": {"risk": 0.5}, "rules": [{"never": "chance < risk"}]})
    changed = specs.altered(bot, "other", {"risk": 0.9})
    assert (changed.params, changed.weights) == ({"risk": 0.9}, bot.weights)


def test_a_level_with_rules_is_no_longer_that_level():
    assert not specs.level_of(specs.resolve({"easy": {"rules": [{"reload": "true"}]}})["easy"], 2)


def test_a_bot_prints_what_it_changes_first_and_reads_back_whole(cli, config):
    printed = cli("bots", "cub #1").out
    changes, _, rest = printed.partition("those of hunter")
    assert "# 3. Never attack when the target is a creature, the chance is below 100%" in changes
    assert "risk = 0.5" in changes and "At 4 seats it changes wound = 3" in changes
    assert "spinach" not in changes and "spinach" in rest
    for name, spec in config.bots.items():
        assert tomllib.loads(cli("bots", name).out) == {"bots": {name: spec.table()}}


def test_rules_on_tuned_are_not_inherited_twice_from_a_printed_config(cli):
    write_config(
        f'[bots.tuned]\nrules = [{{ prefer = "dragon", by = 1 }}]\n{HUNTER}[bots.shy]\nextends = "cautious"'
    )
    before = load_config().bots
    assert [len(before[name].rules) for name in ("tuned", "hunter", "shy")] == [1, 7, 0]
    write_config(cli("config").out)
    assert load_config().bots == before


def test_a_save_resumes_with_no_config(cli, config):
    cli("play", "--seat", "Ann", "--seat", "bot:cub #1", "--seed", 3, "--save", "game", typed="r\nr\n")
    Path("config.toml").unlink()
    assert cli("resume", "game", typed="r\n").status == 0
    record = finished(load(Store.default().find("game")), "tuned")
    cub, checked = make_bot(config.bot("cub #1"), 2), 0
    for index, seat in enumerate(record.movers):
        if seat == 1:
            earlier = record.before(index)
            earlier.play(cub.choose(earlier.game.view(1)))
            assert earlier.moves[-1] == record.moves[index]
            checked += 1
    assert checked > 10


def test_a_stored_slip_still_plays_though_a_config_may_not_hold_it(cli):
    table = {"rules": [{"never": "points == 1 or 2"}]}
    with pytest.raises(BadInput, match="stands alone"):
        specs.resolve({"idle": table})
    Store.default().add(
        Record.deal([Seat("Ann"), Seat("idle", specs.from_table("idle", table))], 1, 0), "game"
    )
    assert cli("resume", "game", typed="r\nr\n").status == 0
    record = finished(load(Store.default().find("game")), "tuned")
    assert record.game.board.players[1].attempts == 0


def test_a_rule_that_many_bots_inherit_is_checked_once(monkeypatch):
    built, live = [], Rule.live
    monkeypatch.setattr(
        Rule, "live", lambda rule, *rest, **how: built.append(rule) or live(rule, *rest, **how)
    )
    rules = [{"never": f"chance < sure and turn == {1000 + number}"} for number in range(50)]
    heirs = {f"heir{number}": {"extends": "base", "risk": number} for number in range(100)}
    specs.resolve({"base": {"rules": rules, "params": {"sure": 0.5}}, **heirs})
    assert len(built) <= 2 * len(rules)  # as it was written, and as it is inherited


def test_a_bot_on_blank_prints_and_reads_back_whole(cli):
    write_config(
        '[bots.mine]\nextends = "blank"\nparams = { cost = 0.5 }\n'
        'rules = [{ take = "missed", order = ["points", "-cards"] },'
        '{ prefer = "true", by = "points - cost" }]'
    )
    before = load_config().bot("mine")
    write_config(cli("bots", "mine").out)
    assert load_config().bot("mine") == before and before.blank
    assert specs.from_table("mine", {"extends": "blank", **differences(before)}) == before
    cli("bots", "mine:risk=1").refused("no weights")


def test_a_kept_bot_keeps_its_rules(config):
    cub = config.bot("cub #1")
    config.keep("kept", cub)
    Path("config.toml").unlink()
    assert load_config().bot("kept") == replace(cub, name="kept")
    assert tomllib.loads(kept_path().read_text("utf-8"))["format"] == FORMAT


def test_a_server_offers_the_bot_and_reopens_its_table_with_no_config(config, tmp_path):
    async def host():
        with lobby_in(tmp_path / "server") as lobby:
            lobby.config = replace(lobby.config, bots=config.bots)
            ann = guest(lobby, "Ann")
            assert config.bot("hunter") in ann.opponents()
            person, bot = NewGame.against(ann, "hunter").seats
            lobby.open(Record.deal([replace(person, person_id="SHA256:Ann"), bot], 7, 0), "SHA256:Ann")
        with lobby_in(tmp_path / "server") as lobby:
            (table,) = lobby.tables
            assert table.record.seats[1].bot.rules == config.bot("hunter").rules

    asyncio.run(host())


def test_standings_hold_the_rules_and_refuse_to_go_on_with_others(cli, config):
    match = ("tournament", "match", "hunter", "tuned", "--jobs", 1)
    cli(*match, "--games", 4)
    assert specs.from_table("hunter", standings()["tournament"]["bots"]["hunter"]) == config.bot("hunter")
    for old, new, key in (("by = 2", "by = 3", "rules"), ("0.75", "0.7", "params")):
        write_config(FAMILY.replace(old, new))
        cli(*match, "--games", 8, "--extend").refused(f"its setting '{key}' has changed")
    write_config(FAMILY)
    cli(*match, "--games", 8, "--extend")
    cli(*match, "--games", 8, "--out", "fresh.toml")
    assert standings() == standings("fresh.toml")


def test_standings_hold_the_rules_and_the_run_goes_on_with_no_config(cli, config):
    match = ("tournament", "match", "hunter", "tuned", "--jobs", 1)
    cli(*match, "--games", 8, "--out", "fresh.toml")
    cli(*match, "--games", 4)
    Path("config.toml").unlink()
    cli("tournament", "match", "--extend", "--games", 8)
    assert standings() == standings("fresh.toml")


def test_sweep_reaches_a_param_and_keeps_a_chance_fractional(cli, config):
    out = cli("tournament", "sweep", "cub #1", "sure", 0, 1, "--steps", 3, "--games", 20, "--jobs", 1).out
    rates = {line.split()[0]: line.split()[1] for line in out.splitlines() if "━" in line and "-" in line}
    assert list(rates) == ["0", "0.5", "1"] and float(rates["0"][:-1]) > float(rates["1"][:-1])


def test_tune_only_fits_what_it_is_told_to(cli, config):
    tune = (
        "tournament",
        "tune",
        "cub #1",
        "--generations",
        2,
        "--games",
        2,
        "--opponents",
        "eager",
        "--jobs",
        1,
    )
    (table,) = tomllib.loads(cli(*tune, "--only", "SURE,card").out)["bots"].values()
    changes = differences(replace(specs.from_table("tuned cub", table), base=config.bot("cub #1")))
    assert changes.keys() == {"params", "seats"} and changes["seats"].keys() == {"2"}
    assert list(changes["seats"]["2"]) == ["card"] and 0 <= changes["params"]["sure"] < 1
    cli(*tune, "--only", "crad").refused("Did you mean 'card'?")
