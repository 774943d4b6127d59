import re

from dragonwood_tui.api import Give
from dragonwood_tui.engine import packing
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.table.coaching import hint
from dragonwood_tui.play.table.commands import Aim, Do
from dragonwood_tui.play.table.snapshot import Stage
from saves.record import Terms
from saves.store import load
from tests.play.seating import Place, let_bots_play
from tests.rigging import played


def test_the_guided_game_covers_everything_and_points_only_at_the_coachs_move(account, patient_coach):
    ann, taught = Place(account, guided_game("Ann")), []
    while not ann.scene.over:
        view, moves = ann.scene.view, len(ann.moves)
        assert ann.controller.snapshot.stage is Stage.DECIDING and len(ann.scene.prompt) <= 220
        taught.append(ann.scene.prompt)
        if aim := re.search(r"Press (\d) to aim", taught[-1]):
            ann.do(Aim(int(aim[1]) - 1), Do.CONFIRM)
        else:
            ann.do(Do.CONFIRM if isinstance(ann.scene.selection.action, Give) else Do.RELOAD)
        assert ann.moves[moves] == hint(packing.pack(view))[0]
        let_bots_play(ann.table)
    assert taught[0].startswith("The GOAL")
    topics = ["STRIKE", "STOMP", "SCREAM", "DIE", "costs a WOUND", "An ENHANCEMENT", "BONUS", "ENDINGS"]
    topics += ["A ONE-USE", "spend your ONE-USE", "HINT"]
    assert [topic for topic in topics if topic not in " ".join(taught)] == []
    assert len(taught) <= 16 and ["whole game" in text for text in taught].index(True) == len(taught) - 1
    assert list(ann.table.record.outcome().winners) == [0]


def test_a_guided_save_of_the_longer_kind_goes_on_with_its_lessons(account):
    record = played("Ann", "easy", seed=8019, moves=0)  # as 1.1.0 dealt it
    record.terms = Terms(guided=True)
    ann = Place(account, load(account.store.find(account.store.add(record, "old"))))
    assert ann.scene.prompt.startswith("The GOAL") and len(ann.scene.names) == 2
