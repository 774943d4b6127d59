import pytest

from dragonwood_tui.play.table.commands import Aim, Do
from dragonwood_tui.play.table.typeahead import GUARD_SECONDS, Press, RepeatDetector
from saves.record import Terms
from tests.harness.games import game
from tests.harness.terminal import ENTER, UP
from tests.play.seating import Place, let_bots_play
from tests.rigging import load_dice, rigged


def test_keys_from_before_a_decision_and_a_quick_enter_on_a_wound_are_dropped(account):
    record = rigged("R3 G3", "R1", names=("Ann", "eager"), landscape="Bear")
    load_dice(record.game, 1, 1)
    ann = Place(account, record)
    ann.controller.do(Do.RELOAD, at=ann.controller.guard.shown_at - 1)
    ann.do(Aim(0), Do.CONFIRM)
    ann.controller.do(Do.CONFIRM, at=ann.controller.guard.shown_at + GUARD_SECONDS / 2)
    assert len(ann.moves) == 1 and ann.scene.view.decision == "wound"
    ann.controller.do(Do.CONFIRM, at=ann.controller.guard.shown_at + GUARD_SECONDS * 2)
    assert len(ann.moves) == 2


def family(account):
    record = rigged("R3", "G4", names=("Dad", "Mia"))
    record.terms = Terms(open_hands=True)
    return Place(account, record)


def press(place, command, after):
    """Give a command this many seconds after the decision was shown."""
    place.do()
    place.controller.do(command, at=place.controller.guard.shown_at + after)


def test_a_doubled_reload_does_not_spend_the_next_persons_turn(account):
    both = family(account)
    press(both, Do.RELOAD, 0.01)
    press(both, Do.RELOAD, 0.3)
    assert both.moves == ["reload"]
    press(both, Do.RELOAD, 0.5)
    assert both.moves == ["reload", "reload"]


def test_a_quick_player_is_not_slowed(account):
    ann = Place(account, rigged("R3 G3", "R1", names=("Ann", "eager"), landscape="Bats"))
    load_dice(ann.table.game, 4, 4)
    for command, after in ((Aim(0), 0.01), (Do.CONFIRM, 0.02), (Do.RELOAD, 0.01), (Do.RELOAD, 0.25)):
        press(ann, command, after)
        let_bots_play(ann.table)
    assert ann.table.record.movers.count(0) == 3


@pytest.mark.parametrize("pause", [0.25, 0.5, 0.66, 1.0])
@pytest.mark.parametrize("interval", [0.03, 0.09])
def test_a_held_key_is_doubted_at_its_first_repeat_and_known_at_its_second(pause, interval):
    detector = RepeatDetector()
    presses = [detector.judge("enter", at) for at in (5, *(5 + pause + n * interval for n in range(9)))]
    assert presses == [Press.FRESH, Press.DOUBTFUL, *[Press.HELD] * 8]
    assert detector.judge("enter", 9) is Press.FRESH


def test_a_key_that_is_tapped_is_never_taken_for_held():
    detector = RepeatDetector()
    assert Press.HELD not in [detector.judge("r", n * 0.15) for n in range(20)]


def test_enter_held_for_a_second_attacks_and_leaves_the_wound_to_the_player(tmp_path):
    deal = ("--seed", "7", "--first", "1", "--seat", "Ann", "--seat", "bot:normal", "--no-animation")
    with game(str(tmp_path), "play", *deal) as terminal:
        terminal.wait_for("Your turn")
        terminal.wait_for_keys()
        terminal.press("1" + UP + UP, "Scream at the Sword")
        terminal.press(ENTER, "costs a wound")
        terminal.settle(0.45)
        terminal.send(ENTER * 2)  # together, so that a busy machine cannot part them
        assert "costs a wound" in terminal.wait_for_keys()
        terminal.settle(0.15)
        assert "costs a wound" in terminal.text
        terminal.press(ENTER, "Ann missed(?s:.*)(Your turn|Waiting)|Your turn")
