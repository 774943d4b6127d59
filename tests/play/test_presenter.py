from dragonwood_tui.play.table.commands import Aim, Do
from tests.play.seating import Place, let_bots_play
from tests.rigging import load_dice, rigged


def test_your_roll_stays_until_your_next_turn_is_over_and_no_longer(account):
    record = rigged("R3 G3", "R1 G1", names=("Ann", "eager"), landscape="Bats Spiders Blue")
    load_dice(record.game, 4, 4, 4, 4)
    ann = Place(account, record)
    ann.do(Aim(0), Do.CONFIRM)
    ann.table.speed = "normal"
    after_a_roll = ann.table.pause_before_bot()
    let_bots_play(ann.table)
    assert [roll.seat for roll in ann.scene.rolls] == [0, 1]
    ann.do(Do.RELOAD)
    assert ann.scene.rolls == [] and ann.table.pause_before_bot() < after_a_roll
