"""An example for each rule and ruling."""

from collections import Counter
from fractions import Fraction

import pytest

from dragonwood_tui.api import (
    CardNotAvailable,
    GameOver,
    Give,
    InvalidAttack,
    Reload,
    WrongDecision,
    card,
    new_game,
    odds,
)
from dragonwood_tui.engine.cards import LADYBUG, STANDARD_DECK
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.events import Attacked, Drew, Passed
from tests.rigging import attack, hand, leave_in_deck, load_dice, rig

NINE = "R1 R2 R3 R4 R5 R6 R7 R8 R9"


def shorts(cards):
    return " ".join(each.short for each in cards)


def give(game, *names):
    for name in names:
        game.play(Give(card(name)))


def catch_bats(game, name="R1"):
    load_dice(game, 4)
    game.play(attack(game, "Bats", "strike", name))


def last_roll(game):
    return [event for event in game.log if isinstance(event, Attacked)][-1]


def test_components():
    cards = STANDARD_DECK.cards
    assert Counter(each.kind for each in cards) == {"creature": 29, "enhancement": 9, "event": 4}
    totals = [sum(getattr(each, name) for each in cards) for name in ("points", "strike", "stomp", "scream")]
    assert totals == [79, 275, 228, 276]
    rng = Rng(1)
    rolls = Counter(rng.roll() for _ in range(60_000))
    assert [round(rolls[face] / 10_000) for face in (1, 2, 3, 4)] == [1, 2, 2, 1]


@pytest.mark.parametrize(
    ("dice", "need", "plain", "mushroom"),
    [
        (2, 6, Fraction(13, 36), 0.6111),
        (3, 7, Fraction(156, 216), 0.8912),
        (3, 8, Fraction(108, 216), 0.7307),
        (4, 10, Fraction(779, 1296), 0.8022),
        (4, 11, Fraction(517, 1296), 0.6260),
        (5, 13, Fraction(3888, 7776), 0.7120),
        (6, 15, Fraction(27218, 46656), 0.7722),
        (1, -3, 1, 1),
        (6, 25, 0, 0),
    ],
)
def test_odds(dice, need, plain, mushroom):
    assert odds(dice, need) == plain
    assert round(float(odds(dice, need, mushroom=True)), 4) == mushroom


@pytest.mark.parametrize("dice", [0, 7, 10**30])
def test_odds_refuses_an_impossible_number_of_dice(dice):
    with pytest.raises(ValueError, match="1 to 6 dice"):
        odds(dice, 1)


@pytest.mark.parametrize(("players", "size", "lair"), [(2, 30, 16), (3, 32, 17), (4, 34, 18)])
def test_set_up(players, size, lair):
    depths, starters, returned = set(), set(), 0
    for seed in range(300):
        game = new_game(players, seed=seed)
        assert len(game.forest) + 5 == size
        assert len(game.board.landscape) == 5 and not any(each.event for each in game.board.landscape)
        assert game.board.forest_discards == 0
        if not game.board.returned:
            depths |= {depth for depth, each in enumerate(game.forest) if each.dragon}
        returned += (
            all(each in game.forest for each in STANDARD_DECK.pick(game.board.returned))
            and game.board.returned > 0
        )
        held = sum(len(game.view(seat).hand) for seat in range(players))
        assert held == 5 * players + game.board.ladybugs_out  # each Ladybug became two cards
        assert held + game.board.ladybugs_out + len(game.deck) == 64
        starters.add(game.actor)
    assert depths == set(range(lair))
    assert starters == set(range(players))
    assert returned > 50


def test_play_passes_to_the_left():
    game, order = new_game(3, seed=1, first=1), []
    for _ in range(3):
        order.append(game.actor)
        game.play(Reload())
    assert order == [1, 2, 0]


def test_ladybugs_chain():
    game = rig("R1", "", deck="L L G1 G2 G3 G4")
    game.play(Reload())
    assert hand(game, 0) == "R1 G1 G2 G3"
    assert game.board.ladybugs_out == 2


def test_hand_limit_comes_after_all_drawing():
    game = rig(NINE, "", deck="L G1 G2")
    game.play(Reload())
    assert (game.view(0).decision, len(game.view(0).hand), game.turns) == ("discard", 11, 0)
    give(game, "G1", "R5")
    assert (game.actor, game.turns, len(game.view(0).hand)) == (1, 1, 9)


def test_reshuffle_waits_for_a_draw_and_includes_ladybugs():
    game = rig("R1", "", deck="G1")
    leave_in_deck(game, 1)
    game.play(Reload())
    assert (game.board.deck_left, game.board.deck_pass, game.view(0).last_round) == (0, 1, False)
    game.play(Reload())
    assert (game.board.deck_pass, game.board.discards) == (2, 0)
    assert game.deck.count(LADYBUG) + game.board.ladybugs_out == 4


HAND = "R1 R2 R3 R4 R5 R6 R7 R12 O3 G3 G4 B3 B5 P3"


@pytest.mark.parametrize(
    ("kind", "names", "using", "dice"),
    [
        ("strike", "R3 G4 B5", "", 3),
        ("stomp", "R3 O3", "", 2),
        ("scream", "R1 R5 R12", "", 3),
        *[(kind, "R7", "", 1) for kind in ("strike", "stomp", "scream")],
        ("strike", "R1 R2 R3 R4 R5 R6", "", 6),
        ("strike", "R3 B5", "potion", 3),
        ("strike", "R12", "potion", 2),
        ("stomp", "R3 O3 G3 B3 P3", "potion", 6),
        ("scream", "", "potion", 1),
        ("scream", "R1 R2 R3 R4", "potion bunny bolt", 6),
    ],
)
def test_legal_attacks_roll_a_die_a_card(kind, names, using, dice):
    game = rig(HAND, "", owns=["Potion Bunny Bolt"])
    game.play(attack(game, "Troll", kind, names, using))
    assert len(last_roll(game).dice) == dice


@pytest.mark.parametrize(
    ("target", "kind", "names", "using", "error"),
    [
        ("Troll", "strike", "R12 R1", "", InvalidAttack),
        ("Troll", "strike", "R12 R1", "potion", InvalidAttack),
        ("Troll", "strike", "R3 O3 G4", "", InvalidAttack),
        ("Troll", "strike", "R1 R3 R5", "potion", InvalidAttack),
        ("Troll", "stomp", "R3 G4", "", InvalidAttack),
        ("Troll", "scream", "R3 G3", "", InvalidAttack),
        ("Troll", "scream", "", "", InvalidAttack),
        ("Troll", "scream", "", "bunny", InvalidAttack),
        ("Troll", "scream", "R1 R2 R3 R4 R5 R6 R7", "", InvalidAttack),
        ("Troll", "scream", "R1 R2 R3 R4 R5", "potion bunny", InvalidAttack),
        ("Sword", "scream", "R1", "bunny", InvalidAttack),
        ("Sword", "scream", "R1", "potion", InvalidAttack),
        ("Troll", "spell", "R1 R2 R3", "", InvalidAttack),
        ("Troll", "scream", "P12", "", CardNotAvailable),
        ("Troll", "scream", "R1", "bolt", CardNotAvailable),
    ],
)
def test_illegal_attacks_change_nothing(target, kind, names, using, error):
    game = rig(HAND, "", owns=["Potion Bunny"])
    before = (game.dice.state(), len(game.log), hand(game, 0), game.board.step, game.board.players[0].boosts)
    with pytest.raises(error):
        game.play(attack(game, target, kind, names, using))
    assert (
        game.dice.state(),
        len(game.log),
        hand(game, 0),
        game.board.step,
        game.board.players[0].boosts,
    ) == before


def test_a_hit_takes_the_card_and_refills_its_place():
    game = rig("R3 G3 B9", "")
    load_dice(game, 3, 3)
    game.play(attack(game, "Bear", "stomp", "R3 G3"))
    view = game.view(0)
    assert (hand(game, 0), shorts(view.captured(0)), view.discards) == (
        "B9",
        "Bear",
        [card("R3"), card("G3")],
    )
    assert (game.board.at(2).short, game.actor) == ("Ants", 1)


def test_a_miss_costs_any_one_card_and_the_target_stays():
    game = rig("R3 G3 B9", "R1")
    load_dice(game, 3, 2)
    game.play(attack(game, "Bear", "stomp", "R3 G3"))
    with pytest.raises(WrongDecision):
        game.play(Reload())
    with pytest.raises(CardNotAvailable):
        give(game, "R1")
    give(game, "B9")
    assert (hand(game, 0), game.board.at(2).short, game.actor) == ("R3 G3", "Bear", 1)
    assert game.view(1).known(0) == [card("R3"), card("G3")]
    with pytest.raises(WrongDecision):
        give(game, "R1")


@pytest.mark.parametrize(
    ("owned", "bonuses"),
    [
        ("Sword", [2, 0, 0]),
        ("Spinach", [0, 2, 0]),
        ("Disguise", [0, 0, 2]),
        ("Sword Cloak Unicorn", [5, 3, 3]),
    ],
)
def test_bonuses_add_up_against_creatures_only(owned, bonuses):
    for kind, bonus in zip(("strike", "stomp", "scream"), bonuses, strict=True):
        for target, expected in (("Troll", bonus), ("Bolt", 0)):
            game = rig("R1", "", landscape="Troll Bolt", owns=[owned])
            game.play(attack(game, target, kind, "R1"))
            assert last_roll(game).bonus == expected


@pytest.mark.parametrize(("faces", "hit"), [((4, 4), True), ((1, 1), False)])
def test_one_use_enhancements_are_spent_whatever_the_result(faces, hit):
    game = rig("R1", "", owns=["Bunny Bolt Potion"])
    load_dice(game, *faces)
    game.play(attack(game, "Troll", "stomp", "R1", "bunny bolt"))
    assert (last_roll(game).bonus, last_roll(game).hit) == (4, hit)
    assert [each.short for each in game.view(0).captured(0) if not each.creature] == ["Potion"]


@pytest.mark.parametrize(
    ("target", "faces", "dice", "hit"),
    [
        ("Bear", (1, 3, 3), (3, 3), True),
        ("Bear", (3, 2, 1), (3, 1), False),  # only once
        ("Bear", (2, 4, 1), (2, 4), True),  # not after a hit
        ("Sword", (1, 3, 4), (1, 3), False),  # not against an enhancement
    ],
)
def test_mushroom(target, faces, dice, hit):
    game = rig("R1 G1", "", owns=["Mushroom"])
    load_dice(game, *faces)
    game.play(attack(game, target, "stomp", "R1 G1"))
    assert (last_roll(game).dice, last_roll(game).hit) == (dice, hit)


def test_a_hopeless_attempt_is_legal_and_an_empty_hand_gives_no_wound():
    game = rig("", "", owns=["Potion"])
    game.play(attack(game, "Troll", "strike", "", "potion"))
    assert (last_roll(game).chance, game.actor, game.view(1).decision) == (0, 1, "turn")


def test_the_landscape_shrinks_when_its_deck_is_empty():
    game = rig("R1", "", forest="")
    catch_bats(game)
    assert len(game.board.landscape) == 4


def rig_event(event, *hands, **more):
    """Seat 1 of three has just caught the Bats, and the event is next."""
    game = rig(*hands, forest="Ants Wasps Boar", **more)
    game.forest.append(next(each for each in STANDARD_DECK.cards if each.name == event))
    game.board.forest_left += 1
    game.board.current = game.board.actor = 1
    catch_bats(game, "P12")
    return game


def test_sunny_day_draws_in_turn_order_and_then_discards():
    game = rig_event("Sunny Day", NINE, "P12", "O1 O2 O3 O4 O5 O6 O7 O8", deck="G1 G2 G3 G4 G5 G6")
    assert [(e.seat, str(e.cards)) for e in game.log if isinstance(e, Drew)][3:] == [
        (1, "(G1, G2)"),
        (2, "(G3, G4)"),
        (0, "(G5, G6)"),
    ]
    assert (game.actor, len(game.board.landscape)) == (2, 4)
    give(game, "O1", "R1", "R2")
    assert (game.actor, game.view(2).decision, len(game.board.landscape)) == (2, "turn", 5)


def test_thunder_storm_skips_an_empty_hand():
    game = rig_event("Thunder Storm", "R1 R2", "P12", "O1")
    give(game, "O1", "R2")
    assert (hand(game, 0), hand(game, 2), game.turns) == ("R1", "", 1)


def test_wind_storm_moves_all_together_to_the_right_in_secret():
    game = rig_event("Wind Storm", "R1 R2", "P12 G1", "O1")
    give(game, "G1", "O1")
    assert hand(game, 0) == "R1 R2"
    give(game, "R2")
    assert [hand(game, seat) for seat in range(3)] == ["R1 G1", "O1", "R2"]
    seen = {e.seat: str(e.card) for e in game.events(0) if isinstance(e, Passed)}
    assert seen == {0: "R2", 1: "G1", 2: "None"}


def test_wind_storm_with_an_empty_hand_still_receives():
    game = rig_event("Wind Storm", "R1", "P12", "O1")
    give(game, "O1", "R1")
    assert [hand(game, seat) for seat in range(3)] == ["", "O1", "R1"]


def test_quicksand_sweeps_once():
    game = rig("R1", "", landscape="Bats Sword Bolt Bear Troll", forest="Quicksand Cloak Ants Wasps Boar")
    catch_bats(game)
    assert shorts(game.board.landscape) == "Bear Troll Cloak Ants Wasps"


def test_the_second_dragon_ends_the_game_with_no_refill():
    game = rig("R1 O1 G1", "", landscape="Blue Bats", owns=["", "Orange"])
    load_dice(game, 4, 4, 4)
    game.play(attack(game, "Blue", "stomp", "R1 O1 G1"))
    assert (game.over, shorts(game.board.landscape), game.turns) == (True, "Bats", 1)
    with pytest.raises(GameOver):
        game.play(Reload())


@pytest.mark.parametrize(("variants", "deck_pass"), [((), 2), (["short_game"], 1)])
def test_last_round(variants, deck_pass):
    game = rig("", "", "", deck="G1", variants=variants)
    leave_in_deck(game, 1)
    game.board.deck_pass = deck_pass
    order = []
    while not game.over:
        order.append(game.actor)
        game.play(Reload())
        assert game.view(0).last_round
        if game.board.deck_left:
            leave_in_deck(game, 1)  # running out again restarts nothing
    assert order == [0, 1, 2, 0]


def test_the_second_dragon_cuts_the_last_round_short():
    game = rig("", "R1 O1 G1", landscape="Blue", owns=["Orange"], deck="G2", variants=["short_game"])
    leave_in_deck(game, 1)
    game.play(Reload())
    load_dice(game, 4, 4, 4)
    game.play(attack(game, "Blue", "stomp", "R1 O1 G1"))
    assert game.over


@pytest.mark.parametrize(
    ("owns", "scores", "winners"),
    [
        (["Spiders Spiders Cloak", "Ogre", ""], [5, 5, 0], [0, 1]),
        (["Spiders", "Ogre", ""], [3, 7, 0], [1]),
        (["Cloak", "", ""], [0, 0, 0], [0, 1, 2]),
        (["Wolves Spiders", "Orange", ""], [7, 7, 0], [1]),
        (["Ogre Glob", "Blue Python", "Orange"], [12, 12, 7], [0, 1]),
    ],
)
def test_scoring(owns, scores, winners):
    game = rig("", "", "", owns=owns)
    assert (game.scores(), game.winners()) == (scores, winners)


def test_full_forest_removes_nothing():
    assert len(new_game(2, seed=1, variants=["full_forest"]).forest) == 37


def spell_game():
    return rig(
        "R1 R2 R3 R4 G3",
        "",
        landscape="Blue Troll",
        owns=["Cloak Mushroom Potion"],
        variants=["dragon_spell"],
    )


def test_dragon_spell_needs_six_on_two_unaided_dice():
    game = spell_game()
    load_dice(game, 2, 3, 4)
    game.play(attack(game, "Blue", "spell", "R1 R2 R3"))
    assert (last_roll(game).dice, last_roll(game).chance) == ((2, 3), 13 / 36)
    give(game, "G3", "R1")
    assert game.actor == 1
    game = spell_game()
    load_dice(game, 3, 3)
    game.play(attack(game, "Blue", "spell", "R1 R2 R3"))
    assert game.board.dragons_left == 1


@pytest.mark.parametrize(
    "cast",
    [
        ("Troll", "R1 R2 R3", ""),
        ("Blue", "R1 R2 G3", ""),
        ("Blue", "R1 R2", "potion"),
        ("Blue", "R1 R2 R3 R4", ""),
    ],
)
def test_dragon_spell_refusals(cast):
    game = spell_game()
    with pytest.raises(InvalidAttack):
        game.play(attack(game, cast[0], "spell", *cast[1:]))


@pytest.mark.parametrize(
    "bad", [{"players": 5}, {"players": 1}, {"seed": -1}, {"first": 2}, {"variants": ["x"]}]
)
def test_bad_set_up(bad):
    with pytest.raises(ValueError):
        new_game(**bad)
