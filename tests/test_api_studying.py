"""`position`, `rate_moves`, `load_bot` and `run_tournament`."""

import gc
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.coach.advice import best_move
from dragonwood_tui.api import (
    Reload,
    built_in_bot,
    card,
    load_bot,
    new_game,
    play_out,
    position,
    rate_moves,
    run_tournament,
)
from dragonwood_tui.engine.cards import CARDS, LADYBUG, STANDARD_DECK
from tests.tournaments.runs import all_gone, standings, wait_until, write_config

PATIENT = """
from dragonwood_tui.api import Bot

class Patient(Bot):
    def choose(self, view):
        if view.turn == 99:
            raise KeyError("too late")
        assert view.turn < 2 or view.history
        return view.actions()[0]
"""
BOTS = '[bots.never]\nrules = [{ never = "true" }]\n[bots.patient]\nclass = "patient.py:Patient"\n'


def test_a_position_is_as_given_and_the_rest_comes_from_the_seed():
    def make(seed):
        return position(
            hand="r3, orange 10 blue 3",
            landscape=["hungry bear", "Blue"],
            players=3,
            rivals=[[card("P1"), "P2"], 8],
            captured=[["Sword", "Bats"], [], "Orange, Bolt"],
            discards="G1 G2",
            deck_size=10,
            deck_pass=2,
            turn=40,
            seed=seed,
        )

    game = make(1)
    view = game.view(0)
    assert (game.actor, view.decision, view.turn, view.deck_size, view.deck_pass) == (0, "turn", 40, 10, 2)
    assert (str(view.hand), str(game.view(1).hand)) == ("[R3, B3, O10]", "[P1, P2]")
    assert [each.name for each in view.landscape[:2]] == ["Hungry Bear", "Blue Dragon"]
    assert [player.hand_size for player in view.players] == [3, 2, 8]
    assert view.scores() == [3, 0, 9] and view.players[0].bonuses["strike"] == 2
    assert {card("G1"), card("G2")} <= set(view.discards)
    assert view.known(1) == [] and game.view(1).known(0) == []
    assert str(make(1)) == str(game) != str(make(2))


@settings(max_examples=60)
@given(
    cards=st.permutations(CARDS),
    sizes=st.tuples(st.integers(0, 9), st.integers(0, 40)),
    names=st.permutations([each.name for each in STANDARD_DECK.cards if not each.event]),
    counts=st.tuples(st.integers(0, 5), st.integers(0, 28)),
    players=st.integers(2, 4),
    more=st.sampled_from([{}, {"deck_size": 0}, {"deck_size": 3, "deck_pass": 2}, {"turns_left": 2}]),
)
def test_a_position_that_is_accepted_has_every_card_once_and_plays_out(
    cards, sizes, names, counts, players, more
):
    won = names[5 : 5 + counts[1]]
    try:
        game = position(
            hand=cards[: sizes[0]],
            discards=cards[9 : 9 + sizes[1]],
            landscape=names[: counts[0]],
            captured=[won[::2], won[1::2]],
            players=players,
            **more,
        )
    except ValueError as error:
        assert any(words in str(error) for words in ("Both dragons", "too few are left", "are used"))
        return
    view = game.view(0)
    held = [each for seat in range(players) for each in game.view(seat).hand]
    deck = [CARDS[index] for index in game.deck if index != LADYBUG]
    assert sorted([*held, *deck, *view.discards], key=CARDS.index) == CARDS
    assert (len(game.deck), game.deck.count(LADYBUG)) == (view.deck_size, view.ladybugs)
    forest = [*game.forest, *view.landscape, *view.captured(0), *view.captured(1)]
    assert len(set(forest)) == len(forest) and set(STANDARD_DECK.dragons) <= set(forest)
    assert len(game.forest) == view.forest_size
    assert play_out(view.sample(1)).over and play_out(game).over


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"hand": "R3 R3"}, "R3 is named twice"),
        ({"rivals": ["R3"]}, "R3 is named twice"),
        ({"hand": "R13"}, "no card 'R13'"),
        ({"hand": "R1 R2 R3 R4 R5 R6 R7 R8 R9 R10"}, "0 to 9 cards, not 10"),
        ({"rivals": [-1]}, "0 to 9 cards"),
        ({"rivals": [5, 5]}, "more than the 2 seats"),
        ({"rivals": "R4 R5"}, "an entry for each seat"),
        ({"landscape": ["Hungry Baer"]}, "Did you mean 'Hungry Bear'"),
        ({"landscape": ["Troll"], "captured": [["Troll"]]}, "the deck has only 1"),
        ({"landscape": ["Bats"] * 4 + ["Ants"] * 2}, "holds 5 cards, not 6"),
        ({"landscape": ["Quicksand"]}, "is an event"),
        ({"captured": [["Blue"], ["Orange"]]}, "the game is over"),
        ({"landscape": [], "captured": [[each.name for each in STANDARD_DECK.others[:29]]]}, "only 28"),
        ({"discards": CARDS[3:]}, "too few are left"),
        ({"deck_size": 60}, "0 to 58 cards"),
        ({"deck_size": 0, "deck_pass": 2}, "Give `turns_left`"),
        ({"deck_size": 5, "turns_left": 1}, "only when the deck runs out"),
        ({"deck_pass": 2, "variants": ["short_game"]}, "1 to 1"),
        ({"turns_left": 3}, "1 to 2"),
        ({"turn": -1}, "cannot be -1"),
        ({"players": 5}, "2 to 4"),
        ({"seed": -1}, "a seed runs"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(changes, reason):
    with pytest.raises(ValueError, match=reason):
        position(**{"hand": "R3", "landscape": ["Bear"]} | changes)


def test_rated_moves_are_legal_in_order_and_start_with_the_hint(modest_coach):
    game = new_game(2, seed=3)
    for _ in range(12):
        view = game.view(game.actor)
        moves, chances = zip(*rate_moves(view), strict=True)
        assert moves[0] == best_move(view)
        assert len(set(moves)) == len(moves) and set(moves) <= set(view.actions())
        assert view.decision != "turn" or Reload() in moves
        assert list(chances) == sorted(chances, reverse=True) and 0 < chances[-1] <= chances[0] < 1
        assert rate_moves(game.view(1 - game.actor)) == []
        game.play(moves[0])
    assert rate_moves(play_out(game).view(0)) == []


def test_load_bot_finds_the_config_or_takes_one():
    Path("patient.py").write_text(PATIENT)
    view = position(hand="R3 O3 G3 B3 P3", landscape=["Ogre"]).view(0)
    assert load_bot("Tuned").choose(view) == built_in_bot("tuned").choose(view) != Reload()
    with pytest.raises(ValueError, match="'never'"):
        load_bot("never")
    Path("other.toml").write_text(BOTS)
    assert load_bot("never", config="other.toml").choose(view) == Reload()
    write_config(BOTS)
    assert (
        load_bot("never", 3).choose(position(hand=view.hand, landscape=["Ogre"], players=3).view(0))
        == Reload()
    )


def test_a_loaded_class_plays_raises_its_faults_and_leaves_no_process():
    Path("patient.py").write_text(PATIENT)
    bot = load_bot("patient", config=write_config(BOTS))
    assert play_out(new_game(2, seed=1), [bot, load_bot("eager")]).winners() == [1]
    started = [each for each in psutil.Process().children() if "ai.external.child" in str(each.cmdline())]
    with pytest.raises(RuntimeError, match=r"(?s)patient .*too late"):
        bot.choose(position(hand="R3", landscape=[], turn=99).view(0))
    del bot
    gc.collect()
    assert started
    wait_until(lambda: all_gone(started))


@pytest.mark.parametrize(
    ("bots", "command"),
    [
        (["tuned", "eager", "tuned:risk=0.5"], ["run", "--bots", "tuned,eager,tuned:risk=0.5"]),
        ("eager,eager", ["match", "eager", "eager"]),
    ],
)
def test_run_tournament_gives_what_the_command_gives_and_writes_only_when_asked(cli, bots, command):
    result = run_tournament(bots, games=10, seed=4, variants=["short_game"], jobs=1)
    assert list(Path().iterdir()) == []
    cli("tournament", *command, "--games", 10, "--seed", 4, "--variant", "short_game", "--jobs", 1)
    assert result.pop("run")["jobs"] == 1
    assert result == standings()
    written = run_tournament(bots, games=10, jobs=1, out="asked.toml")
    assert written == tomllib.loads(Path("asked.toml").read_text())


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"bots": ["tuned", "eagre"]}, "Did you mean 'eager'"),
        ({"bots": ["tuned"]}, "at least 2 bots"),
        ({"games": 0}, "games"),
        ({"players": 5}, "players"),
        ({"config": "missing.toml"}, "missing.toml"),
        ({"cards": {"Bear": {"stomp": 99}}}, "at most 24"),
    ],
)
def test_run_tournament_refuses_bad_arguments(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        run_tournament(**{"bots": ["tuned", "eager"]} | arguments)


def test_a_script_with_no_main_guard_runs_once_on_several_processes():
    Path("script.py").write_text(
        "import sys\n"
        "from dragonwood_tui.api import run_tournament\n"
        "print({'numpy', 'textual', 'tournaments', 'dragonwood_tui.config'} & set(sys.modules))\n"
        "result = run_tournament(['tuned', 'eager'], games=8, jobs=2)\n"
        "print(result['run']['jobs'], result['standings'])\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    expected = run_tournament(["tuned", "eager"], games=8, jobs=1)["standings"]
    assert (done.stdout, done.stderr) == (f"set()\n2 {expected}\n", "")
