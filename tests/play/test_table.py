from dataclasses import replace
from pathlib import Path

import pytest

from dragonwood_tui.api import Reload
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play import live_game as bots
from dragonwood_tui.play.analysis.replay import replay_steps
from dragonwood_tui.play.live_game import Moved
from dragonwood_tui.play.table.commands import Do
from saves.outcome import Unrated
from saves.store import load
from tests.play.seating import Place, finish
from tests.rigging import played
from tests.ui.driving import in_loop


def test_the_revision_only_grows_and_a_move_is_a_typed_notice(account):
    ann, heard = Place(account, played("Ann", "eager", moves=0)), []
    ann.table.watchers.add(lambda notice: heard.append((type(notice) is Moved, ann.table.revision)))
    ann.do(Do.FASTER, Do.RELOAD, Do.SLOWER)
    assert heard == [(False, 1), (True, 2), (False, 3)] and ann.table.asked == 2


@in_loop
async def test_a_broken_bot_is_stood_in_for(account):
    Path("mine.py").write_text("class Mine:\n    def choose(self, view): raise ValueError")
    Path("config.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"')
    account.config = load_config()
    record = played("eager", "eager", moves=0)
    record.seats[0] = account.bot_seat("mine")
    table = account.start(record)
    await finish(table)
    assert "ValueError" in table.stand_ins[0] and 0 in table.record.stand_in_moves
    table.close()


@in_loop
async def test_a_stand_ins_moves_are_its_own_and_the_persons_stay_theirs(account):
    table = account.start(played("Ann", "eager", moves=4))
    table.record.seats[0] = replace(table.record.seats[0], bot=account.config.bot("tuned"), left=True)
    await finish(table)
    record = load(table.file.path)
    texts = [f"{step.caption} {step.score}" for step in replay_steps(record, reveal=True)]
    first, later = texts[0], texts[record.movers.index(0, 4)]
    assert first.startswith("Ann: ") and "Score" not in first
    assert "tuned (for Ann): " in later and "Score" in later
    table.close()
    moves = [line.text for line in Place(account, record).scene.log if line.mover == 0]
    assert moves[0].startswith("Ann ") and moves[-1].startswith("tuned (for Ann) ")


@pytest.mark.parametrize(("level", "reason"), [("expert", Unrated.WEAKENED_BOT), ("easy", None)])
@in_loop
async def test_one_interpreted_move_of_the_expert_is_help_and_erases_no_loss(
    level, reason, account, monkeypatch
):
    monkeypatch.setattr(bots, "COMPILED", True)
    table = account.start(played("Ann", level, moves=0))
    while not table.bot_to_move():
        table.act(0, table.asked, Reload())
    with monkeypatch.context() as interpreted:
        interpreted.setattr(bots, "COMPILED", False)
        interpreted.setattr(bots, "INTERPRETED_PLAYOUTS", 2)
        await table.play_bot(table.bot_to_move())
    table.close()
    table = account.resume(table.file.path)
    table.resign(0)
    table.close()
    assert table.record.help.get(0) == reason and account.progress("Ann").rated_games == 1


@pytest.mark.parametrize(
    ("seats", "compiled", "told"),
    [
        (["Ann", "expert"], False, True),
        (["Ann", "expert"], True, False),
        (["Ann", "hard"], False, False),
        (["Ann", "Bob", "expert"], False, False),  # people who share a terminal are never rated
    ],
)
def test_a_player_is_told_until_their_first_move_that_an_interpreted_expert_is_not_rated(
    seats, compiled, told, account, monkeypatch
):
    monkeypatch.setattr(bots, "COMPILED", compiled)
    ann = Place(account, played(*seats, moves=0))
    assert ann.scene.warning.startswith("A win over Hazel is not rated") == told
    ann.table.act(0, ann.table.asked, Reload())
    assert not ann.scene.warning


def test_the_line_by_line_game_says_so_once_even_if_the_expert_starts(cli, monkeypatch):
    monkeypatch.setattr(bots, "COMPILED", False)
    monkeypatch.setattr(bots, "INTERPRETED_PLAYOUTS", 2)
    seats, deal = ["--seat", "Ann", "--seat", "bot:expert"], ["--first", 2]
    said = cli("play", "--plain", "--speed", "instant", *seats, *deal, typed="hand\nr\n").out
    assert said.count("not rated") == 1 and said.index("not rated") < said.index("\n> ")


def test_one_win_is_recorded_once_however_often_it_is_played_on_or_copied(account):
    whole = played("Ann", "random", seed=2)
    last = len(whole.moves) - 1
    for record in [whole.before(last), *(replace(whole.before(last), unrated=None) for _ in range(2))]:
        table = account.start(record)
        table.act(table.game.actor, table.asked, read_move(table.game.board, whole.moves[-1]))
        assert sum(score.games for score in account.progress().record.values()) == (not record.unrated)


def test_a_move_meant_for_a_position_that_was_taken_back_does_nothing(account):
    ann = Place(account, played("Ann", "eager", moves=0))
    ann.do(Do.RELOAD)
    asked = ann.table.asked
    ann.do(Do.UNDO, Do.RELOAD)
    assert not ann.table.act(1, asked, Reload())
