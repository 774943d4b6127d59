"""The table's short log."""

from dragonwood_tui.api import Reload
from dragonwood_tui.play.table.commands import Aim, Do
from dragonwood_tui.words.narration import Line
from tests.play.seating import Place, let_bots_play
from tests.rigging import load_dice, rigged
from tests.ui.tui.paint.painting import painted, words_in, words_on


def test_a_roll_is_told_once_and_stays_until_the_next_turn_is_over(account):
    record = rigged("R3 G3", "R1 G1", names=("Ann", "eager"), landscape="Bats Spiders Blue")
    load_dice(record.game, 4, 4, 4, 4)
    ann = Place(account, record)
    ann.do(Aim(0), Do.CONFIRM)
    ann.table.speed = "normal"
    after_a_roll = ann.table.pause_before_bot()
    let_bots_play(ann.table)
    shown = words_in(painted(ann.scene))
    assert "Ann caught Crazy Bats (+1): rolled 8, needed 3." in shown and shown.count("rolled") == 2
    ann.do(Do.RELOAD)
    assert "rolled" not in words_in(painted(ann.scene)) and ann.table.pause_before_bot() < after_a_roll


def test_a_round_at_four_seats_runs_its_headlines_together(account):
    names = ("Ann", "Bob", "Cy", "Di")
    record = rigged("R3 G3", "R4 G4", "R5 G5", "R6 G6", names=names, landscape="Bats Spiders Ants Goblin")
    load_dice(record.game, *[4] * 8)
    for seat in range(4):
        view = record.game.view(seat)
        record.play(max(view.captures(), key=view.chance))
    ann = Place(account, record)
    ann.do(Do.CONFIRM)
    log = words_on(painted(ann.scene), Do.LOG)
    assert all(f"{name} caught" in log for name in names) and "rolled" not in log


def test_talk_is_set_apart_from_what_follows_it(account):
    scene = Place(account, rigged("R3", "", names=("Ann", "eager"))).scene
    scene.log = [Line("Bob says: good", "talk"), Line("Bob drew a card."), Line("Cy says: 2", "talk")]
    assert words_on(painted(scene), Do.LOG) == "Bob says: good · Bob drew a card. Cy says: 2"


def test_runs_of_draws_share_a_line(account):
    record = rigged("", "", "", names=("Ann", "easy", "hard"), deck="R1 G1 B1 R2 G2 B2 R3 G3 B3")
    for _ in range(9):
        record.play(Reload())
    log = words_on(painted(Place(account, record).scene, 160, 45), Do.LOG)
    assert log.endswith("Ann drew red 3. Pip and Bram drew a card each.") and log.count("Pip") == 2
