import copy
import json
import multiprocessing
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ai.factory import PortableBot
from ai.specs import built_in, from_table
from dragonwood_tui import api
from dragonwood_tui.api import (
    Bot,
    IllegalAction,
    built_in_bot,
    card,
    load_game,
    new_game,
    odds,
    play_out,
)
from saves.store import load
from tests.harness.patching import calling
from tests.rigging import FIXTURES


def positions(players, seed):
    game, bot = new_game(players, seed=seed, variants=["dragon_spell"]), built_in_bot("tuned", players)
    while not game.over:
        yield game
        game.play(bot.choose(game.view(game.actor)))
    yield game


@pytest.mark.parametrize("players", [2, 4])
def test_a_view_accounts_for_every_card_and_its_history_explains_it(players):
    for game in positions(players, 3):
        view = game.view(1)
        known = [each for seat in range(players) for each in view.known(seat)]
        assert len({*known, *view.discards, *view.unseen}) == len(known + view.discards + view.unseen) == 60
        hidden = sum(player.hand_size for player in view.players) - len(known)
        assert len(view.unseen) + view.ladybugs == view.deck_size + hidden
        assert len(view.forest_unseen) == view.forest_size + 16 - 2 * players
        kinds = [event.kind for event in view.history]
        assert (view.turn, view.deck_pass) == (game.turns, 1 + kinds.count("reshuffled"))
        assert (view.turns_left is not None) == view.last_round == ("last_round" in kinds)
        for seat, player in enumerate(view.players):
            hits = [
                e.action.target for e in view.history if e.kind == "attacked" and e.hit and e.seat == seat
            ]
            assert player.points == sum(each.points for each in hits)
            assert player.bonuses["stomp"] == sum(each.bonuses["stomp"] for each in hits)
    assert kinds[-1] == "ended" and view.variants == ["dragon_spell"]
    assert (view.scores(), view.winners()) == (game.scores(), game.winners())


def test_a_view_keeps_the_history_that_it_was_made_with():
    views = [game.view(0) for game in positions(2, 1)]
    assert len(views[0].history) == 2 and views[9].history == views[-1].history[: len(views[9].history)]


def test_a_sample_owes_nothing_to_the_real_secrets():
    for game in positions(3, 5):
        if game.turns == 30:
            break
    view = game.view(game.actor)
    twin = view.sample(1).view(view.seat)
    assert pickle.dumps(view.sample(2).deck) == pickle.dumps(twin.sample(2).deck) != pickle.dumps(game.deck)
    assert len({tuple(view.sample(seed).view((view.seat + 1) % 3).hand) for seed in range(9)}) > 1


def test_play_out_is_the_plain_loop_on_a_copy():
    class Mine(Bot):
        def choose(self, view):
            assert view.history
            return tuned.choose(view)

    tuned, game = built_in_bot("tuned", 4), new_game(4, seed=3, variants=["dragon_spell"])
    *_, finished = positions(4, 3)
    assert play_out(game).scores() == play_out(game, [Mine(), tuned] * 2).scores() == finished.scores()
    assert game.turns == 0
    with pytest.raises(ValueError, match="4 seats"):
        play_out(game, [tuned])


def test_games_and_their_parts_pickle_and_hash_by_value():
    for game in positions(2, 8):
        if game.board.step % 15 == 0 and not game.over:
            view = game.view(game.actor)
            parts = [view.hand, view.landscape, view.actions(), view.history]
            assert pickle.loads(pickle.dumps(parts)) == parts == copy.deepcopy(parts)
            assert pickle.loads(pickle.dumps(view)).history == view.history
            twin = pickle.loads(pickle.dumps(game))
            assert play_out(twin).scores() == play_out(game).scores() and twin.log == game.log
    assert list(set(map(card, ["G3", "R2", "R1"]))) == [card("R1"), card("R2"), card("G3")]
    assert hash(view.landscape[0]) == view.landscape[0].index


def test_numpy_integers_pass_for_ints():
    one, two = np.int64(1), np.uint8(2)
    view = new_game(two, seed=np.uint64(5), first=one).view(one)
    assert (
        view.hand
        == new_game(2, seed=5, first=1).view(1).hand
        == view.known(one)
        == view.sample(two).view(1).hand
    )
    assert view.captured(one) == [] and odds(two, np.int32(6), np.True_) == odds(2, 6, mushroom=True)
    assert built_in_bot("tuned", two, risk=np.float32(0.5)).choose(view) in view.actions()
    with pytest.raises(TypeError):
        new_game(2.0)


def test_a_built_in_bot_takes_weights():
    view = new_game(2, seed=1, first=0).view(0)
    assert [repr(built_in_bot("tuned", reload=worth).choose(view)) == "Reload" for worth in (99, -99)] == [
        True,
        False,
    ]
    with pytest.raises(ValueError, match="Did you mean 'risk'"):
        built_in_bot("tuned", rsk=1)


def test_captures_look_ahead_during_a_wound_but_are_not_legal():
    game = next(game for game in positions(2, 2) if game.view(0).decision == "wound")
    view = game.view(game.actor)
    assert view.captures() and not set(view.captures()) & set(view.actions())
    with pytest.raises(IllegalAction):
        game.play(view.captures()[0])


def test_load_game():
    path = FIXTURES / "save-1.toml"
    assert load_game(str(path)).view(0).history == load(path).game.events(0) != []
    with pytest.raises(FileNotFoundError):
        load_game("nothing.toml")
    with pytest.raises(ValueError, match="not a Dragonwood save"):
        load_game(Path(FIXTURES / "standings-1.toml"))


class Remembers(Bot):
    def __init__(self, notes):
        self.notes = notes


def first_move(bot, view):
    return bot.choose(view)


def copy_everything_public():
    game = new_game(2, seed=1, first=0)
    view = game.view(0)
    errors = (api.IllegalAction, api.GameOver, api.WrongDecision, api.CardNotAvailable, api.InvalidAttack)
    values = [view.hand[0], view.landscape[0], api.Reload(), api.Give(view.hand[0]), view.captures()[0]]
    others = [game, view, view.players[0], Bot(), api.Action(), *(error("why") for error in errors)]
    named = [getattr(api, name) for name in api.__all__]
    for duplicate in (copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))):
        assert [duplicate(each) for each in named + values] == named + values
        assert [type(duplicate(each)) for each in others] == [type(each) for each in others]
        assert duplicate(Remembers(["seen"])).notes == ["seen"]
    bots = [built_in_bot(name) for name in built_in()] + [built_in_bot("tuned", reload=-99)]
    bots.append(PortableBot(from_table("ruled", {"rules": [{"never": "chance < 0.75"}]}), 2))
    quick = [bot for bot in bots if not bot.spec.playouts]
    assert [copy.deepcopy(bot).spec for bot in bots] == [copy.copy(bot).spec for bot in bots]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(len, [bots]).get(60) == len(bots)
        moves = pool.starmap_async(first_move, [(bot, view) for bot in quick]).get(60)
    assert moves == [bot.choose(view) for bot in quick]
    print(json.dumps(sorted({type(each).__name__ for each in values + others})))


@pytest.mark.parametrize("interpreted", ["", "1"], ids=["as built", "interpreted"])
def test_every_public_object_and_built_in_bot_is_pickled_and_copied(interpreted, monkeypatch):
    monkeypatch.setenv("DRAGONWOOD_INTERPRETED", interpreted)
    tried = json.loads(subprocess.check_output(calling(copy_everything_public)))
    assert tried == sorted(name for name in api.__all__ if isinstance(getattr(api, name), type))
