import random
from dataclasses import replace
from fractions import Fraction

import pytest

from ai.factory import heuristic, make_bot
from ai.specs import built_in
from dragonwood_tui.api import Give, Reload, built_in_bot, capture, new_game
from dragonwood_tui.engine.board import VARIANTS, WOUND
from dragonwood_tui.engine.cards import COLOURS
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.sampling import sample
from tests.rigging import leave_in_deck, played, rig


def quick(name, seats):
    spec = built_in()[name]
    return make_bot(replace(spec, playouts=min(spec.playouts, 4)), seats)


@pytest.mark.parametrize("name", built_in())
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_bot_plays_legally_and_ignores_what_is_hidden(name, seats):
    """Each move is the same in a game whose hidden cards and future dice are all different."""
    game, bot, rng = (
        new_game(seats, seed=seats, variants=list(VARIANTS)[4 - seats :]),
        quick(name, seats),
        Rng(5),
    )
    while not game.over:
        seat = game.actor
        action = bot.choose(game.seats[seat])
        other = sample(game.view(seat), rng)
        assert other.dice.state() != game.dice.state()
        assert quick(name, seats).choose(other.seats[seat]) == action
        game.play(action)


def by_the_book(view, name):
    """The yardsticks' specification, written out plainly."""
    hand = sorted(view.hand, key=lambda each: (each.number, COLOURS.index(each.colour)))
    if view.decision != "turn":
        return Give(hand[0])
    runs = []
    for start in range(1, 13):
        run = []
        while len(run) < 6 and (found := [each for each in hand if each.number == start + len(run)]):
            run.append(found[0])
        runs.append(run)
    groups = {
        "strike": max(runs, key=len),
        "stomp": max(([each for each in hand if each.number == n] for n in range(1, 13)), key=len),
        "scream": max(([each for each in hand if each.colour == colour][:6] for colour in COLOURS), key=len),
    }
    bonuses = {
        "Sword": [2, 0, 0],
        "Spinach": [0, 2, 0],
        "Disguise": [0, 0, 2],
        "Cloak": [2] * 3,
        "Unicorn": [1] * 3,
    }
    options = []
    for target in view.landscape if hand else []:
        for index, (kind, cards) in enumerate(groups.items()):
            bonus = sum(bonuses.get(each.short, [0] * 3)[index] for each in view.captured(view.seat))
            need = getattr(target, kind) - (bonus if target.kind == "creature" else 0)
            if name == "eager" and (margin := Fraction("2.5") * len(cards) - need) >= 0:
                options.append(((target.points, margin), capture(target, kind, cards)))
            if (
                name == "threshold"
                and (margin := Fraction("2.88") * len(cards) - Fraction("0.13") - need) > 0
            ):
                options.append((-margin, capture(target, kind, cards)))
    return max(options, key=lambda option: option[0])[1] if options else Reload()


@pytest.mark.parametrize("name", ["eager", "threshold"])
def test_yardsticks_follow_their_specification(name):
    bot, chance = built_in_bot(name), random.Random(1)
    for seed in range(40):
        game = new_game(2 + seed % 3, seed=seed, variants=["dragon_spell"])
        while not game.over:
            view = game.view(game.actor)
            assert bot.choose(view) == by_the_book(view, name)
            hoard = view.decision == "turn" and chance.random() < 0.3  # so that large groups come up too
            game.play(Reload() if hoard else bot.choose(view))


def test_pruning_never_changes_the_heuristics_move_and_terms_add_up():
    bot = heuristic(built_in()["collector"], 2)
    for seed in range(8):
        game = new_game(2, seed=seed, variants=["dragon_spell"])
        while not game.over:
            view = game.view(game.actor)
            ranked = bot.rank(view)
            assert bot.choose(view) == ranked[0].action
            assert all(sum(option.terms.values()) == pytest.approx(option.score) for option in ranked)
            game.play(ranked[0].action)


def tuned_move(game):
    return str(built_in_bot("tuned").choose(game.view(0)))


def test_tuned_ends_the_game_only_when_that_wins():
    hand = "R5 O5 G5 B5 P5"
    assert tuned_move(rig(hand, "", landscape="Blue", owns=["Orange", "Ogre"])).startswith(
        "Stomp Blue Dragon"
    )
    assert tuned_move(rig(hand, "", landscape="Blue", owns=["", "Orange Ogre"])) == "Reload"


def test_tuned_spends_everything_on_its_last_turn():
    game = rig("R5", "", landscape="Troll", owns=["Bolt Bunny Potion"])
    game.board.turns_left = 1
    assert tuned_move(game).endswith("+Bunny +Bolt +Potion")


def test_tuned_keeps_its_groups_and_plays_no_more_cards_than_it_needs():
    game = rig("R5 O5 G5 B5 P11", "", landscape="Troll")
    leave_in_deck(game, 40)
    game.board.decision, game.board.wounds = WOUND, 1
    assert tuned_move(game) == "Give P11"
    view = rig("R1 R3 R5 R7 R9 R11", "", landscape="Goblin").view(0)
    attacks = [option.action for option in heuristic(built_in()["tuned"], 2).rank(view)]
    assert len(next(each for each in attacks if each != Reload()).cards) < 5


def test_personalities_play_differently():
    style = {}
    for name in ("cautious", "reckless", "collector", "tuned"):
        players = [played(name, "tuned", seed=seed).game.board.players[0] for seed in range(40)]
        hits = sum(player.hits for player in players)
        style[name] = (hits / sum(p.attempts for p in players), hits - sum(p.creatures for p in players))
    assert style["cautious"][0] > style["tuned"][0] + 0.1 > style["reckless"][0] + 0.3
    assert style["collector"][1] > 1.4 * style["tuned"][1]
