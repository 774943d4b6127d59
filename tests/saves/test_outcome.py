"""A game's outcome, and that everything which shows or counts one agrees with it."""

import json
import re
from dataclasses import replace

import pytest

from ai.specs import RATINGS, resolve
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.ssh.lobby.leaderboard import STARTING_RATING, Leaderboard
from dragonwood_tui.words import cast
from saves.outcome import LOSS, WIN, Unrated
from saves.record import Seat, Terms
from saves.store import load
from tests.play.seating import Place
from tests.rigging import played, rigged
from tests.saves.games import finished, hosted, stood_in
from tests.ui.driving import in_loop, playing


def places(record):
    return [seat.place for seat in record.outcome().seats]


@pytest.fixture
def resigner_scored_most():
    """Ann resigns at once, and her stand-in outscores both Bob and `easy`."""
    record = hosted(played("Ann", "Bob", "easy", moves=0))
    record.resign(0)
    ann, bob, easy = finished(record, "casual").game.scores()
    assert ann > bob > easy
    return record


@in_loop
async def test_every_view_of_a_game_agrees_that_a_resigner_came_last(
    resigner_scored_most, account, tmp_path, no_guard
):
    record = resigner_scored_most
    assert places(record) == [3, 1, 2] and record.series() == (0, 1, 0)
    assert record.rematch().terms.series == (0, 1, 0)
    assert cast.CAST["easy"].on_losing in cast.parting_words(record)
    assert (await account.analyst.review(record, [])).chances[-1] == [0, 1, 0]

    async with playing(account, record) as player:
        await player.wait_for("Bob wins!")
        if "Rematch" not in player.text:
            await player.press("enter")
        scores = re.findall(r"(★? ?\b(?:Ann|Bob|Pip)) +\d", await player.wait_for("Rematch"))
        assert [name.strip() for name in scores] == ["★ Bob", "Pip", "Ann"]
        assert "Ann resigned earlier, and came last." in player.text

    board = Leaderboard(tmp_path / "board.toml")
    board.count(record)
    ann, bob = sorted(row for row in board.rows("") if row.games)
    assert (ann.wins, bob.wins) == (0, 1) and ann.rating < STARTING_RATING < bob.rating


def test_the_commands_agree_that_a_resigner_came_last(resigner_scored_most, account, cli):
    account.store.add(resigner_scored_most, "game")
    facts = json.loads(cli("saves", "show", "game", "--json").out)
    assert (facts["winners"], facts["places"], facts["unrated"]) == (["Bob"], [3, 1, 2], [None, None, "bot"])
    for command in (["saves", "show", "game"], ["resume", "game", "--plain"]):
        assert "Game over. Bob wins!" in cli(*command).out
    review = cli("review", "game", "--plain", "--seat", 2).out
    assert "won by" not in review and "ended at 100%" in review


def test_a_resigner_loses_to_someone_who_only_reloads(cli):
    seats = ["--seat", "Ann", "--seat", "Bob", "--seat", "bot:easy"]
    typed = "\nresign\nyes\n" + "r\n\n" * 200
    out = cli("play", "--plain", "--speed", "instant", *seats, "--first", 1, "--seed", 1, typed=typed).out
    assert "Ann: 26 + 3 bonus = 29." in out and "Game over. Pip wins!" in out


def test_the_last_player_left_wins_at_once():
    record = played("Ann", "Bob", "Cat", moves=0)
    record.resign(2)
    assert not record.over
    record.resign(0)
    assert record.over and places(record) == [2, 1, 3]


def test_the_orange_dragon_breaks_a_tie_for_any_place():
    record = rigged("", "", "", "", names=("A", "B", "C", "D"))
    for player, points in zip(record.game.board.players, (9, 7, 7, 7), strict=True):
        player.points = points
    record.game.board.players[2].breaks_ties = True
    assert places(record) == [1, 3, 2, 3]


def test_places_follow_the_scores_shown_when_the_resigner_holds_the_bonus():
    record = rigged("", "", "", names=("Ann", "easy", "hard"))
    for player, own in zip(record.game.board.players, [(9, 5), (4, 3), (5, 1)], strict=True):
        player.points, player.creatures = own
    record.resign(0)
    assert record.game.scores() == [12, 4, 5] and places(record) == [3, 2, 1]


def redefined(record):
    record.seats[1] = Seat("expert", resolve({"expert": {"extends": "random"}})["expert"])
    return record


@pytest.mark.parametrize(
    ("change", "reason", "words"),
    [
        (lambda record: replace(record, terms=Terms(guided=True)), Unrated.GUIDED, "guided game"),
        (lambda record: replace(record, helped=True), Unrated.HELPED, "taking back"),
        (lambda record: replace(record, hinted_moves={0}), Unrated.HINTS, "hint"),
        (lambda record: replace(record, weakened_bot=True), Unrated.WEAKENED_BOT, "not compiled"),
        (redefined, Unrated.NO_RATED_RIVAL, "standard level"),
        (lambda record: stood_in(record, 0), Unrated.STAND_IN, "stand-in"),
    ],
)
def test_an_unrated_win_is_unrated_everywhere(change, reason, words, account, cli, tmp_path):
    record = change(hosted(finished(played("Ann", "easy", moves=0), "hard")))
    assert record.outcome().winners == [0] and record.outcome().why_unrated(0) == reason
    ann = Place(account, record)
    (note,) = ann.scene.after_the_game
    assert note.startswith("Not rated: ") and words in note
    assert json.loads(cli("saves", "show", ann.table.name, "--json").out)["unrated"] == [reason, "bot"]
    account.profile.count(record)
    assert account.profile.up_to_date().rating is None
    board = Leaderboard(tmp_path / "board.toml")
    board.count(record)
    assert len(board.rows("")) == len(RATINGS)


def test_an_ordinary_win_is_rated_and_needs_no_note(account):
    record = finished(played("Ann", "easy", "tuned", moves=0), "hard")
    assert record.outcome().rated_results(0) == {1: WIN}
    assert Place(account, record).scene.after_the_game == []


def test_people_who_share_a_terminal_are_not_rated(account):
    record = played("Ann", "Bob", "easy")
    assert record.outcome().why_unrated(0) == Unrated.SHARED_TERMINAL
    assert Place(account, record).scene.after_the_game == []
    assert account.profile.record() == {}


def test_a_hint_at_home_is_saved_with_the_game(account):
    ann = Place(account, played("Ann", "easy", moves=0))
    ann.do(Do.HINT)
    assert load(ann.table.file.path).outcome().why_unrated(0) == Unrated.HINTS


def test_a_stand_in_can_lose_for_a_player_but_cannot_win():
    record = hosted(played("Ann", "Bob"))
    winner, loser = record.outcome().ranking
    assert stood_in(record, loser).outcome().rated_results(loser) == {winner: LOSS}
    assert stood_in(record, loser).outcome().rated_results(winner) == {loser: WIN}
    assert [stood_in(record, winner).outcome().why_unrated(seat) for seat in (0, 1)] == [Unrated.STAND_IN] * 2
    assert stood_in(record, winner, share=0.5).outcome().rated_results(winner) == {loser: WIN}
