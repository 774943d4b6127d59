import re

from dragonwood_tui.api import Give
from dragonwood_tui.engine import packing
from dragonwood_tui.play.coaching import hint
from dragonwood_tui.play.commands import Aim, Do
from dragonwood_tui.play.guided import guided_game
from dragonwood_tui.play.snapshot import Stage
from tests.play.seating import Place, let_bots_play


def test_the_guided_game_covers_everything_and_points_only_at_the_coachs_move(account, patient_coach):
    ann, taught = Place(account, guided_game("Ann")), []
    while ann.scene and "whole game" not in " ".join(taught):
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
    assert [topic for topic in topics if topic not in " ".join(taught)] == []
