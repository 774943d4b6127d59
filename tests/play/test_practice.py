from datetime import date, timedelta
from itertools import pairwise

import pytest

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play import flows
from dragonwood_tui.play.modes import controller_for, practice
from dragonwood_tui.play.modes.practice import NothingToPractise, PracticeTable, grade_games
from dragonwood_tui.play.table.coaching import hint
from dragonwood_tui.play.table.commands import Do, Make, Menu
from saves.notebook import PracticePosition, ReviewedGame
from saves.store import Store
from tests.play.seating import Place, badly_played, settled
from tests.ui.driving import in_loop


@pytest.fixture(autouse=True)
def _ann_is_playing(account):
    flows.hand_over(account, "Ann")


@pytest.mark.parametrize("answers", ["RRRAB", "RRRR", "AABBR", "RARARARARARARAB"])
def test_no_two_positions_in_a_row_have_the_same_answer_even_if_all_are_missed(account, answers):
    record = badly_played()
    positions = [
        PracticePosition(
            ["Ann", "Bob"],
            record.seed,
            1,
            ["short_game"],
            ",".join(record.moves[:move]),
            date.today(),
            answer=answer,
        )
        for move, answer in enumerate(answers)
    ]
    account.notebook().add(ReviewedGame("game", 0), positions)
    table = PracticeTable(account)
    table.answer(right=False)
    while table.done + 1 < len(table.queue):
        table.advance()
        table.answer(right=False)
    given = [each.answer for each in table.queue]
    assert all(one != other for one, other in pairwise(given)) and {*given} == {*answers}


@in_loop
async def test_what_an_interpreted_build_noted_is_replaced_once_by_a_compiled_one(account, monkeypatch):
    account.store.add(badly_played(), "lost")
    review, reviewed, notes = account.analyst.review, [], []
    account.analyst.review = lambda *game: reviewed.append(practice.COMPILED) or review(*game)
    for compiled in (False, False, True, True, False):
        monkeypatch.setattr(practice, "COMPILED", compiled)
        monkeypatch.setattr(practice, "MISTAKES_A_GAME", 2 if compiled else 3)
        await grade_games(account, "Ann")
        data = account.notebook().read()
        notes.append(([game.rough for game in data.games], len(data.positions)))
    assert reviewed == [False, True] and notes == [([True], 3)] * 2 + [([False], 2)] * 3


@in_loop
async def test_practice_sets_your_mistakes_and_brings_back_those_that_you_miss(account, monkeypatch):
    monkeypatch.setattr(practice, "MISTAKES_A_GAME", 2)
    with pytest.raises(NothingToPractise, match="Finish a game"):
        PracticeTable(account)
    account.store.add(record := badly_played(), "lost")
    said = []
    for _ in range(2):
        await grade_games(account, "Ann", said.append)
    assert said == ["The coach is going over game 1 of 1."]
    account.store.delete(account.store.find("lost"))
    ann = Place(None, controller=controller_for(PracticeTable(account), account))
    assert ann.scene.banner == "Practice 1 of 2" and not ann.controller.allows(Do.HINT)
    missed = list(ann.moves)
    view = ann.scene.view
    wrong, best = (
        read_move(view.board, move) for move in (record.moves[len(missed)], hint(packing.pack(view)).move)
    )
    assert not ann.scene.marked_moves
    await settled(ann, Make(wrong))
    assert ann.scene.tone == "bad" and ann.scene.occasion == "0/1 right" and ann.moves == missed
    assert ann.scene.marked_moves == {"played": wrong, "better": best}
    banners = []
    while ann.do(Do.CONFIRM) and not isinstance(ann.reply, Menu):
        view = ann.scene.view
        banners.append(ann.scene.banner)
        assert not ann.scene.marked_moves
        await settled(ann, Make(best := read_move(view.board, hint(packing.pack(view)).move)))
        assert ann.scene.tone == "good" and ann.scene.marked_moves == {"best": best}
    assert banners == ["Practice 2 of 2", "Second try"]
    assert ann.reply.title == "You got 1 of 2 right at the first try.\nStill to practise: 1 for tomorrow."
    assert list(ann.reply.entries) == [Do.LEAVE, Do.QUIT]
    assert ann.moves == missed and account.store.names() == []
    (left,) = account.notebook().read().positions
    assert (left.record().moves, left.due) == (missed, date.today() + timedelta(days=1))


def test_practice_and_the_record_line_by_line(cli):
    assert "Nothing to practise" in cli("practice").out
    Store.default().add(badly_played(), "lost")
    out = cli("practice", typed="r\n\nq\n").out
    assert out.count("Landscape:") == 2 and "Enter goes on" in out and "Saved" not in out
    assert "in your last game." in cli(typed="record\n").out
    assert "Nobody here is called 'Anne'. Did you mean 'Ann'?" in cli(typed="record Anne\n").out
    assert "\nMistake. " in cli("replay", "lost").out


@in_loop
async def test_a_round_leads_to_another_while_positions_are_due(account, monkeypatch):
    monkeypatch.setattr(practice, "POSITIONS_AT_ONCE", 1)
    account.store.add(badly_played(), "lost")
    await grade_games(account, "Ann")
    ann = Place(None, controller=controller_for(PracticeTable(account), account))
    view = ann.scene.view
    await settled(ann, Make(read_move(view.board, hint(packing.pack(view)).move)))
    assert "Enter shows your score." in ann.do(Do.CONFIRM) and "2 for today" in ann.reply.title
    ann.do(next(iter(ann.reply.entries)))
    assert ann.reply.table.record.moves != ann.moves
    ann.controller.close()
    ann.reply.table.close()


def test_a_missed_position_that_two_copies_set_still_needs_two_days(account):
    position = PracticePosition(["Ann", "Bob"], 1, 1, [], "", date.today(), owed=2)
    account.notebook().add(ReviewedGame("game", 0), [position])
    for table in [PracticeTable(account), PracticeTable(account)]:
        table.answer(right=True)
    assert [each.owed for each in account.notebook().read().positions] == [1]
