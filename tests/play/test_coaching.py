"""The tutor, practice, the daily deal and the player's record."""

import shutil
from datetime import date, timedelta

import pytest

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play import daily
from dragonwood_tui.play.coaching import hint
from dragonwood_tui.play.commands import Do, Make, Question, Show, Work
from dragonwood_tui.play.practice import NothingToPractise, PracticeTable, controller_for, review_latest_games
from dragonwood_tui.words import progress
from saves.notebook import Notebook, ReviewedGame
from saves.record import Seat
from saves.store import Store, load
from tests.play.seating import Place
from tests.rigging import FIXTURES, played, rigged
from tests.ui.driving import in_loop, playing


async def settled(place, *commands):
    place.do(*commands)
    if isinstance(place.reply, Question):
        place.do(place.reply.yes)
    while isinstance(place.reply, Work):
        place.reply = await place.reply.result()
    return place.scene.prompt


def badly_played():
    record = played("random", "tuned", variants=["short_game"])
    record.seats[0] = Seat("Ann")
    return record


@in_loop
async def test_the_tutor_asks_before_a_costly_move_and_only_then(account):
    def last_turn():
        record = rigged(
            "R5 O5 G5 B5 P5", "", names=("Ann", "eager"), landscape="Blue", owns=["Cloak", "Ogre"]
        )
        record.game.board.turns_left = 1
        return Place(account, record)

    account.choose(tutor=True)
    ann = last_turn()
    await settled(ann, Do.RELOAD)
    assert "Blue Dragon" in ann.reply.text and ann.moves == []
    ann.do(ann.reply.yes)
    assert ann.moves == ["reload"]
    ann = last_turn()
    await settled(ann, Make(read_move(ann.scene.view.board, "stomp 1 R5 O5 G5 B5 P5")))
    assert ann.reply is None and ann.moves


@in_loop
async def test_practice_sets_your_mistakes_and_brings_back_those_that_you_miss(account):
    with pytest.raises(NothingToPractise, match="Finish a game"):
        PracticeTable(account)
    account.store.add(record := badly_played(), "lost")
    for games in ([(1, 1)], []):
        steps = []
        await review_latest_games(account, lambda *step, steps=steps: steps.append(step))
        assert steps == games
    account.store.delete(account.store.find("lost"))
    ann = Place(None, controller=controller_for(PracticeTable(account), account))
    assert ann.scene.banner == "Practice 1 of 3" and not ann.controller.allows(Do.HINT)
    missed = list(ann.moves)
    await settled(ann, Make(read_move(ann.scene.view.board, record.moves[len(missed)])))
    assert ann.scene.tone == "bad" and ann.scene.banner == "Practice 1 of 4" and ann.moves == missed
    while ann.do(Do.CONFIRM) and ann.reply is not Show.MAIN_MENU:
        view = ann.scene.view
        await settled(ann, Make(read_move(view.board, hint(packing.pack(view))[0])))
        assert ann.scene.tone == "good"
    assert ann.moves == missed and account.store.names() == []
    (left,) = account.notebook.read().positions
    assert (left.record().moves, left.due) == (missed, date.today() + timedelta(days=1))


def test_practice_and_the_record_line_by_line(cli):
    assert "Nothing to practise" in cli("practice").out
    Store.default().add(badly_played(), "lost")
    out = cli("practice", typed="r\n\nq\n").out
    assert out.count("Landscape:") == 2 and "Enter goes on" in out and "Saved" not in out
    assert "in your last 1 game." in cli(typed="record\n").out
    assert "\nMistake. " in cli("replay", "lost").out


@in_loop
async def test_the_replay_marks_mistakes_and_jumps_between_them(account, no_guard):
    async with playing(account, badly_played()) as ann:
        await ann.press("right right enter")
        while ann.app.screen.replay.mistakes is None:
            await ann.pilot.pause(0.02)
        first, second = sorted(ann.app.screen.replay.mistakes)[:2]
        assert f"Mistake {second + 1}/" in await ann.press("full_stop " * (1 + (first > 0)))
        assert f"Mistake {first + 1}/" in await ann.press("comma")


def test_the_daily_deal_is_everyones_and_is_played_once(cli, account, monkeypatch):
    today = date.today()
    assert daily.deal_of(date(2027, 1, 1), "Ann").seed == daily.deal_of(date(2027, 1, 1), "Bob").seed
    assert daily.deal_of(today, "Ann").seed != daily.deal_of(today + timedelta(days=1), "Ann").seed
    monkeypatch.setattr(daily, "YARDSTICK", "hard")
    account.store.add(played("Ann", "eager", moves=0), f"daily-{today}")  # a game that merely has its name
    cli("daily", typed="r\n")
    out = cli("daily", typed="resign\nyes\n").out
    record = load(account.store.find(f"daily-{today}-2"))
    assert record.moves[0] == "reload" and len(account.store.names()) == 2
    mine, theirs = played("hard", "normal", seed=record.seed).game.scores()
    assert "you resigned. In your seat, the expert " in out and f" {mine} to {theirs}." in out


def test_accuracy_is_given_as_a_trend_of_the_graded_games():
    games = [ReviewedGame(str(n), 0, accuracy) for n, accuracy in enumerate([0.5, -1, *[0.8] * 5])]
    trend = progress.accuracy_lines(games, bars=False)[0]
    assert trend == "Accuracy: 80% in your last 5 games, and 50% in the 1 before."


def test_the_first_format_of_notebook_opens(tmp_path):
    shutil.copy(FIXTURES / "notebook-1.toml", tmp_path / ".notebook")
    contents = Notebook(tmp_path).read()
    assert (
        0 < contents.games[0].accuracy < 1
        and [each.record().game.actor for each in contents.positions] == [0] * 3
    )
