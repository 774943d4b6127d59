import re

import pytest

from ai.coach import aiming
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.table.commands import Aim, Do, Question
from saves.record import Terms
from saves.store import load
from tests.play.seating import Place, let_bots_play
from tests.rigging import played


def learn(ann, least):
    """Yield each prompt for a pupil who obeys orders, or else takes the biggest prize with this chance."""
    while not ann.scene.over:
        prompt, view = ann.scene.prompt, ann.scene.view
        yield prompt
        likely = [card for card in view.landscape if aiming.aimed_chance(view, view.held, card) >= least]
        if ann.scene.selection.giving:
            ann.do(Do.CONFIRM)
        elif order := re.search(r"Press (\d) to aim", prompt):
            yield ann.do(Aim(int(order[1]) - 1))
            ann.do(Do.CONFIRM)
        elif likely and "Press r to Reload" not in prompt:
            yield ann.do(Aim(view.board.slot_of(max(likely, key=aiming.worth))))
            ann.do(Do.CONFIRM)
        else:
            ann.do(Do.RELOAD)
        if isinstance(ann.reply, Question):
            ann.do(ann.reply.yes)
        let_bots_play(ann.table)


@pytest.mark.parametrize("least", [0.1, 0.6, 0.8])
def test_the_guided_game_gives_two_orders_and_covers_everything_whatever_the_pupil_chooses(account, least):
    account.choose(percentages=False)
    ann = Place(account, guided_game("Ann"))
    taught = list(learn(ann, least))
    everything = " ".join(taught)
    assert taught[0].startswith("The GOAL") and "Press Enter to roll" in taught[1] and "RELOAD" in taught[2]
    assert len(re.findall(r"Press \d to aim|Press r to Reload", everything)) == 2
    topics = ["STRIKE", "STOMP", "SCREAM", "CHANCE", "An ENHANCEMENT", "BONUS", "ENDINGS", "HINT", "AGAIN"]
    assert [topic for topic in topics if topic not in everything] == []
    assert max(map(len, taught)) <= 200 and "%" not in everything
    if least < 0.5:
        assert everything.count("Any card will do") == 1 and "will probably miss" in everything
    else:
        assert list(ann.table.record.outcome().winners) == [0]


def test_the_guided_game_leads_to_pip(account):
    ann = Place(account, guided_game("Ann"))
    list(learn(ann, 0.6))
    assert "Press Enter to play Pip" in ann.scene.after_the_game[0]
    ann.do(Do.REMATCH)
    record = ann.reply.table.record
    assert [seat.bot and seat.bot.name for seat in record.seats] == [None, "easy"] and not record.terms.guided


def test_a_guided_save_of_the_longer_kind_goes_on_with_its_lessons(account):
    record = played("Ann", "easy", seed=8019, moves=0)  # as 1.1.0 dealt it
    record.terms = Terms(guided=True)
    ann = Place(account, load(account.store.find(account.store.add(record, "old"))))
    assert ann.scene.prompt.startswith("The GOAL") and len(ann.scene.names) == 2


def test_line_by_line_enter_at_the_end_leads_to_pip(cli):
    out = cli("--plain", typed="learn\n" + "r\n\n" * 40 + "quit\n").out
    assert "Dragonwood: You, Pip (easy)." in out.partition("Press Enter to play Pip")[2]
