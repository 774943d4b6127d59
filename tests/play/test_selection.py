from dragonwood_tui.play.table.commands import Aim, Do
from dragonwood_tui.play.table.selection import Selection
from tests.play.seating import Place
from tests.rigging import played, rigged


def steps(place, command, count):
    return [place.do(command) and place.selected.split(" with ")[1] for _ in range(count)]


def test_aiming_spares_a_card_that_adds_little_and_one_key_steps_through_the_counts(account):
    ann = Place(account, rigged("R3 G3 B3", "", names=("Ann", "eager")))
    assert steps(ann, Aim(0), 1)[0].endswith("2 dice, 97%.")
    assert [step.split(" on ")[1] for step in steps(ann, Do.COUNT, 3)] == [
        *("3 dice, 100%.", "1 die, 50%.", "2 dice, 97%.")
    ]


def test_a_cards_key_steps_through_likelier_attacks_then_cheaper_ones_as_the_prompt_promises(account):
    record = rigged("R3 G4 B5 P6", "", names=("Ann", "eager"), landscape="Ants", owns=["Bolt"])
    ann, seen = Place(account, record), []
    ann.do(Aim(0))
    for _ in range(3):
        seen.append((ann.selected.split(": ")[1], ann.scene.aside))
        ann.do(Aim(0))
    assert seen == [
        ("7+ on 3 dice, 72%.", "Press 1 again: 97% with 4 cards."),
        ("7+ on 4 dice, 97%.", "Press 1 again: 72% with 3 cards."),
        seen[0],
    ]
    record = rigged("R3 G4 B5", "", names=("Ann", "eager"), landscape="Troll", owns=["Bolt"])
    ann = Place(account, record)
    ann.do(Aim(0))
    assert ann.scene.aside == "Press 1 again: 97% with 3 cards and the Bolt."
    assert steps(ann, Aim(0), 2) == ["R3 G4 B5 +Bolt: 5+ on 3 dice, 97%.", "R3 G4 B5: 9+ on 3 dice, 28%."]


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
