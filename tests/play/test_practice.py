from datetime import date, timedelta

import pytest

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.coaching import hint
from dragonwood_tui.play.commands import Do, Make, Show
from dragonwood_tui.play.practice import NothingToPractise, PracticeTable, controller_for, review_latest_games
from saves.store import Store
from tests.play.seating import Place, badly_played, settled
from tests.ui.driving import in_loop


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
