from dragonwood_tui.play.table.commands import Aim, Do
from dragonwood_tui.play.table.selection import Selection
from tests.play.seating import Place
from tests.rigging import played, rigged


def test_aiming_spares_a_card_that_adds_little_and_one_key_steps_through_the_counts(account):
    ann = Place(account, rigged("R3 G3 B3", "", names=("Ann", "eager")))
    assert "2 dice, 97%" in ann.do(Aim(0))
    steps = [ann.do(Do.COUNT).split(" on ")[1] for _ in range(3)]
    assert steps == [
        "3 dice, 100%.",
        "1 die, 50%. Your best, 100%, takes 3 cards.",
        "2 dice, 97%. Your best, 100%, takes 3 cards.",
    ]


def test_the_suggested_discard_never_weakens_the_best_attack_when_a_card_is_spare():
    def best(view):
        attacks = [each for each in view.captures() if not each.using and each.attack != "spell"]
        return max((view.chance(each) * (each.target.points or 2) for each in attacks), default=0)

    def without(view, gone):
        less = view.on(view.board)
        less.held &= ~gone.bit
        return best(less)

    checked = 0
    for seed in range(6):
        whole = played("reckless", "cautious", seed=seed)
        record = whole.before(0)
        for move in whole.moves:
            view = record.game.view(record.game.actor)
            if view.decision != "turn" and any(without(view, each) == best(view) for each in view.hand):
                assert without(view, Selection(view, "number").action.card) == best(view)
                checked += 1
            record.replay([move])
    assert checked > 50
