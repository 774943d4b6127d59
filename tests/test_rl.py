"""The PettingZoo environment, held to PettingZoo's own tests and to docs/learning.md."""

import copy
import pickle
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("pettingzoo", reason="it does not install on every Python")

from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

from ai.encoding import PartialMove
from dragonwood_tui import rl
from dragonwood_tui.api import IllegalAction, Reload, built_in_bot, card, new_game
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.cards import STANDARD_DECK
from tests.rigging import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once it is over
NAMES = [figures[0] for figures in STANDARD_DECK.figures]


def positions(players, seed, variants=VARIANTS):
    """The environment before each move of a game in which `tuned` is seated at every place."""
    env, bot = rl.env(players, variants), built_in_bot("tuned", players)
    env.reset(seed=seed)
    while not any(env.terminations.values()):
        yield env
        view = env.view(env.agent_selection)
        for action in rl.actions_for(view, bot.choose(view)):
            env.step(action)
    yield env


def places(cards):
    colours = ["red", "orange", "green", "blue", "purple"]
    return sorted(12 * colours.index(each.colour) + each.number - 1 for each in cards)


@pytest.mark.parametrize("variants", [(), tuple(VARIANTS)])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoo_accepts_it(players, variants):
    api_test(rl.env(players, variants), num_cycles=1000)
    seed_test(lambda: rl.env(players, variants), num_cycles=500)


def test_it_renders(capsys):
    render_test(rl.env)
    assert "Landscape: 1 " in capsys.readouterr().out


def reachable(view):
    """The move at the end of every path through the masks. A dead end fails."""
    moves, paths, seen = set(), [()], set()
    while paths:
        path, draft, move = paths.pop(), PartialMove(), None
        for action in path:
            move = draft.take(view, action)
        if move is not None:
            assert sorted(rl.actions_for(view, move)) == sorted(path)
            moves.add(move)
            continue
        legal = np.flatnonzero(draft.mask(view)).tolist()
        assert legal
        for longer in [(*path, action) for action in legal if frozenset((*path, action)) not in seen]:
            seen.add(frozenset(longer))
            paths.append(longer)
    return moves


def test_the_masks_lead_to_every_legal_move_and_to_nothing_else():
    kinds = set()
    for seed in range(3):
        for number, env in enumerate(positions(2 + seed, seed)):
            view = env.view(env.agent_selection)
            if view.decision != "over" and (number % 6 == 0 or "spell" in str(view.actions()).lower()):
                assert reachable(view) == set(view.actions())
                kinds |= {str(move).split()[0] for move in view.actions()}
    assert kinds == {"Reload", "Give", "Strike", "Stomp", "Scream", "Spell"}


@pytest.mark.parametrize("hand", ["", "R12 P1", "R1 R2 R3 R5 R6"])
def test_so_they_do_with_every_one_use_enhancement(hand):
    view = new_game(seed=7, first=0).view(0)
    view.held = sum(card(name).bit for name in hand.split())
    view.board.players[0].boosts = 7
    assert reachable(view) == set(view.actions())
    assert any(move.using == ["bunny", "bolt", "potion"] for move in view.captures())


@pytest.mark.parametrize("taken", [[], [0], [62], [0, 1, 60]])
def test_each_action_shows_the_best_chance_that_it_leaves_open(taken):
    view, draft, best = new_game(seed=7, first=0).view(0), PartialMove(), np.zeros(85)
    view.held = sum(card(name).bit for name in ["R1", "R2", "R4", "G5", "P9"])
    view.board.players[0].boosts = 7
    taken = [63 + 4 * 2, *taken]  # a Strike on the Wasps' Nest
    for action in taken:
        draft.take(view, action)
    for move in view.captures():
        actions = set(rl.actions_for(view, move))
        rest = actions - {*taken, 83}
        for action in (rest or {83}) if actions.issuperset(taken) else ():
            if not rest & {60, 61, 62} - {action}:
                best[action] = max(best[action], view.chance(move))
    assert best.any() and np.allclose(draft.features(view)[85:170], best)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_observation_is_laid_out_as_documented(players):
    for env in positions(players, 5, ["dragon_spell"]):
        view, seen = env.view("player_1"), env.observe("player_1")
        features, board = seen["observation"], view.board
        assert env.observation_space("player_1").contains(seen)
        assert not features[:148].any() and features[776:].tolist() == [0, 0, 1]
        assert np.flatnonzero(features[410:470]).tolist() == places(view.discards)
        assert not features[470:530][places(view.hand + view.discards)].any()
        hands, seats = features[170:410].reshape(4, 60), features[675:735].reshape(4, 15)
        assert not hands[players:].any() and not seats[players:].any()
        for place in range(players):
            seat = (1 + place) % players
            player, held = view.players[seat], {each.name for each in view.captured(seat)}
            assert np.flatnonzero(hands[place]).tolist() == places(view.known(seat))
            figures = [1, player.hand_size / 15, player.points / 79, player.creatures / 29]
            assert np.allclose(seats[place], figures + [name in held for name in NAMES[14:25]])
            assert all(features[735 + NAMES.index(name)] > 0 for name in held)
        best = np.zeros((5, 4))
        for move in [move for move in view.captures() if not move.using]:
            aim = board.slot_of(move.target), ["strike", "stomp", "scream", "spell"].index(move.attack)
            best[aim] = max(best[aim], view.chance(move))
        assert np.allclose(features[148:168], best.ravel())
        for each in view.landscape:
            figures = [each.points / 7, each.strike / 15, each.stomp / 15, each.scream / 15]
            row = features[530:675].reshape(5, 29)[board.slot_of(each)]
            assert np.allclose(row, figures + [name == each.name for name in NAMES[:25]])
        decisions = ["turn", "wound", "discard", "discard", "pass"]
        assert [decisions[i] for i in np.flatnonzero(features[764:769])] == [
            view.decision
        ] or env.terminations["player_1"]
        assert np.allclose(features[[769, 772]], [view.deck_size / 64, view.forest_size / 42])
        assert (features[773] > 0) == view.last_round or view.decision == "over"


def test_an_attempt_shows_to_its_maker_alone():
    env = rl.env()
    env.reset(seed=7)
    agent, rival = env.agent_selection, next(a for a in env.agents if a != env.agent_selection)
    view, before = env.view(agent), env.observe(rival)["observation"]
    move = max(view.captures(), key=view.chance)
    *chosen, roll = rl.actions_for(view, move)
    for action in chosen:
        env.step(action)
    features = env.observe(agent)["observation"]
    assert roll == 83 and np.flatnonzero(features[:85]).tolist() == sorted(chosen)
    assert features[85 + roll] == pytest.approx(view.chance(move))
    assert (env.observe(rival)["observation"] == before).all() and not env.observe(rival)["action_mask"].any()


def test_secrets_make_no_difference_to_an_observation():
    for env in positions(3, 2):
        game, before = env._game, env.observe("player_0")
        real = [game.deck, game.forest, game.seats[1].held, game.seats[2].held]
        game.deck, game.forest, game.seats[1].held, game.seats[2].held = [], [], real[3], real[2]
        assert all((before[part] == env.observe("player_0")[part]).all() for part in before)
        game.deck, game.forest, game.seats[1].held, game.seats[2].held = real


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_plays_the_game_of_its_seed_and_rewards_the_winners(players):
    bot, shared = built_in_bot("tuned", players), set()
    for seed in range(12):
        *_, env = positions(players, seed, ())
        game = new_game(players, seed=seed)
        while not game.over:
            game.play(bot.choose(game.view(game.actor)))
        rewards = list(env.rewards.values())
        assert [info["score"] for info in env.infos.values()] == game.scores()
        assert sum(rewards) == pytest.approx(0)
        assert [seat for seat, reward in enumerate(rewards) if reward == max(rewards)] == game.winners()
        shared.add(max(rewards))
    assert max(shared) == 1


def test_a_seed_fixes_the_later_deals_too():
    def deals(seed):
        env = rl.env()
        env.reset(seed=seed)
        return [env.reset() or str(env.view("player_0").hand) for _ in range(3)]

    assert deals(np.int64(4)) == deals(4) != deals(5) and len(set(deals(2**64 - 1))) == 3


@pytest.mark.parametrize("action", [83, 85, -1, 10**30, 84.0, None, "reload"])
def test_an_illegal_action_changes_nothing(action):
    env = rl.env(render_mode="ansi")
    env.reset(seed=1)
    before = env.render(), env.last()[0]["observation"].tolist()
    with pytest.raises(IllegalAction, match="ction"):
        env.step(action)
    assert (env.render(), env.last()[0]["observation"].tolist()) == before


def test_mistakes_are_named():
    with pytest.raises(RuntimeError, match="reset"):
        rl.env().step(84)
    with pytest.raises(ValueError, match="2 to 4"):
        rl.env(5)
    with pytest.raises(ValueError, match="short_game"):
        rl.env(2, "short")
    with pytest.raises(IllegalAction, match="not a legal move"):
        rl.actions_for(new_game(first=0).view(1), Reload())


def test_it_can_be_sent_to_another_process():
    env = rl.env(3, ["short_game"])
    env.reset(seed=1)
    for twin in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env)):
        twin.reset(seed=1)
        assert (twin.last()[0]["observation"] == env.last()[0]["observation"]).all()


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "dragonwood_tui.rl")
    with pytest.raises(ModuleNotFoundError, match="This needs the 'rl' extra"):
        import_module("dragonwood_tui.rl")


def test_the_manuals_random_game_prints_what_it_shows():
    manual = (ROOT / "docs" / "learning.md").read_text("utf-8")
    Path("random_game.py").write_text(re.findall(r"(?s)```python\n(.*?)```", manual)[0])
    printed = subprocess.check_output([sys.executable, "random_game.py"], text=True)
    assert f"```text\n{printed}```" in manual


def test_the_manuals_policy_learns_and_becomes_a_bot(cli):
    for name in ("pupil.py", "train_pupil.py"):
        shutil.copy(ROOT / "docs" / "examples" / name, name)

    def win_rate(*options):
        command = ["tournament", "match", "pupil.py", "eager"]
        assert cli(*command, "--jobs", 1, "--time-limit", 60, *options).status == 0
        rows = tomllib.loads(Path("standings.toml").read_text())["standings"]
        assert not any(row["forfeits"] for row in rows)
        return next(row["win_rate"] for row in rows if "pupil" in row["bot"])

    np.save("weights.npy", np.zeros(3))
    untrained = win_rate("--games", 10)
    subprocess.run([sys.executable, "train_pupil.py"], check=True)
    assert win_rate("--games", 40) > untrained + 0.3


def test_an_episode_that_a_wrapper_truncates_is_stepped_out_with_none():
    env, left = TerminateIllegalWrapper(rl.env(3), illegal_reward=-1), []
    env.reset(seed=1)
    env.step(int(np.argmin(env.last()[0]["action_mask"])))
    for agent in env.agent_iter():
        left.append(agent)
        env.step(None)
    assert sorted(left) == env.possible_agents

    env = rl.env(2)
    env.reset(seed=1)
    env.truncations.update(dict.fromkeys(env.agents, True))
    env.step(None)
    env.step(None)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(None)
