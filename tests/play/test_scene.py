from dragonwood_tui.engine.board import THUNDER
from dragonwood_tui.play.table.commands import Do, Pick
from tests.play.seating import Place
from tests.rigging import rigged


def test_the_odds_stay_on_anothers_turn_and_a_discard_shows_what_it_breaks(account):
    record = rigged("R3 G3 B3 P11", "R1", names=("Ann", "eager"), landscape="Bear", deck="O7")
    ann, bear = Place(account, record), record.game.board.landscape[0]
    ann.do(Do.RELOAD)
    assert ann.scene.selection is None and round(ann.scene.odds_on(bear).chance, 2) == 0.88
    record.game.board.actor, record.game.board.decision = 0, THUNDER
    ann.controller.catch_up()
    assert "spoils none of your attacks" in ann.scene.aside
    assert ann.do(Pick(0)).endswith("Discard red 3?") and "cuts the Bear from 88% to 36%" in ann.scene.aside
    assert round(ann.scene.odds_on(bear).chance, 2) == 0.36
