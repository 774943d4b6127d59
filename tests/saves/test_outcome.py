"""A game's outcome, and that everything which shows or counts one agrees with it."""

import json
import re
from dataclasses import replace

import pytest

from ai.specs import RATINGS, resolve
from dragonwood_tui.play.table.commands import Do, Question
from dragonwood_tui.ssh.lobby.leaderboard import STARTING_RATING, Leaderboard
from dragonwood_tui.ssh.people import People
from dragonwood_tui.words.reactions import parting_words
from saves.outcome import LOSS, WIN, Unrated
from saves.record import Record, Seat, Terms
from saves.store import load
from tests.play.seating import Place, let_bots_play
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
    assert parting_words(record) == 'Pip: "That was fun. Again?"'
    assert (await account.analyst.review(record, [])).chances[-1] == [0, 1, 0]

    async with playing(account, record) as player:
        await player.wait_for("Bob wins!")
        if "Rematch" not in player.text:
            await player.press("enter")
        scores = re.findall(r"(★? ?\b(?:Ann|Bob|Pip)) +\d+ point", await player.wait_for("Rematch"))
        assert [name.strip() for name in scores] == ["★ Bob", "Pip", "Ann"]
        assert "Ann resigned earlier, and came last." in player.text

    board = Leaderboard(tmp_path, People(tmp_path))
    board.count(record)
    ann, bob = (row for row in reversed(board.rows("")) if row.games)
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
        (lambda record: replace(record, help={0: Unrated.HELPED}), Unrated.HELPED, "taken back"),
        (lambda record: replace(record, help={0: Unrated.HINTS}), Unrated.HINTS, "coach"),
        (lambda record: replace(record, unrated=Unrated.WEAKENED_BOT), Unrated.WEAKENED_BOT, "not compiled"),
        (redefined, Unrated.NO_RATED_RIVAL, "standard level"),
        (lambda record: stood_in(record, 0), Unrated.STAND_IN, "stand-in"),
    ],
)
def test_an_unrated_win_is_unrated_everywhere(change, reason, words, account, cli, tmp_path):
    record = change(hosted(finished(played("Ann", "easy", moves=0), "hard")))
    assert record.outcome().winners == [0] and record.outcome().why_unrated(0) == reason
    ann = Place(account, record)
    note = ann.scene.after_the_game[-1]
    assert note.startswith("Not rated: ") and words in note
    assert json.loads(cli("saves", "show", ann.table.name, "--json").out)["unrated"] == [reason, "bot"]
    account.profile.count(record)
    assert account.progress("Ann").rating is None
    board = Leaderboard(tmp_path, People(tmp_path))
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
    assert Place(account, record).scene.standing == "Friendly"


@pytest.mark.parametrize("command", [Do.HINT, Do.UNDO])
def test_the_first_help_asks_once_and_erases_no_loss(account, command):
    ann = Place(account, played("Ann", "easy", moves=0))
    ann.do(Do.RELOAD)
    let_bots_play(ann.table)
    ann.do(command)
    assert "a win does not" in ann.reply.text and ann.scene.standing == "Rated" and ann.moves
    ann.do(ann.reply.yes)
    assert ann.scene.standing == "Rated, helped" and 0 in load(ann.table.file.path).help
    for again in (Do.HINT, Do.UNDO):
        ann.do(again)
        assert not isinstance(ann.reply, Question)
    ann.table.resign(0)
    assert [(each.results, each.points) for each in account.progress().rated] == [(1, 0)]


def test_help_changes_nothing_for_a_rival_and_an_accepted_take_back_is_none():
    record = hosted(played("Ann", "Bob"))
    winner, loser = record.outcome().ranking
    helped = replace(record, help={winner: Unrated.HINTS}).outcome()
    assert (helped.rated_results(winner), helped.rated_results(loser)) == ({}, {winner: LOSS})
    earlier = hosted(played("Ann", "Bob", moves=6)).taken_back(4, 0).outcome()
    assert earlier.help_costs_the_win(0) and earlier.help_costs_the_win(1)


@pytest.mark.parametrize(
    ("flags", "config", "said"),
    [
        ([], "", "This game is rated."),
        (["--friendly"], "", "This game is friendly: hints"),
        (["--seed", 7], "", "friendly, as the seed was chosen"),
        ([], "[ui]\ntutor = true", "friendly, as the tutor was on"),
    ],
)
def test_a_game_is_rated_or_friendly_from_its_start_and_says_which(cli, tmp_path, flags, config, said):
    (tmp_path / "config.toml").write_text(config)
    for command in (["play", "--first", 1, "--save", "game", *flags], ["resume"]):
        out = cli(*command, typed="h\n").out
        assert said in out and ("a win does not" in out) == ("rated." in said)


def test_a_shared_table_that_allows_hints_is_friendly_and_so_is_its_rematch():
    seats = [Seat("ann", person_id="ann"), Seat("bob", person_id="bob")]
    for hints, reason in ((True, Unrated.HINTS_ALLOWED), (False, None)):
        record = Record.deal(seats, None, 0, terms=Terms(hints=hints))
        assert record.outcome().why_friendly(0) == record.rematch().outcome().why_friendly(0) == reason


def test_the_tutor_is_silent_in_a_rated_game_until_its_cost_is_accepted(account):
    ann = Place(account, played("Ann", "easy", moves=0))
    account.choose(tutor=True)
    ann.controller.settings_changed("tutor")
    question = ann.controller.take_pending_reply()
    ann.do(Do.RELOAD)
    assert ann.moves == ["reload"] and not ann.table.record.help
    ann.do(question.yes)
    assert ann.scene.standing == "Rated, helped"


def test_playing_on_from_an_unfinished_game_neither_replaces_its_loss_nor_helps_to_win_it(account):
    account.store.add(record := played("Ann", "easy", moves=8), "game")
    branch = account.start(record.before(6))
    branch.resign(0)
    table = account.resume(account.store.find("game"))
    assert table.record.help == {0: Unrated.SEEN_DEAL} and not account.progress().rated_games
    table.resign(0)
    assert account.progress().rated_games == 1


def test_a_stand_in_can_lose_for_a_player_but_cannot_win():
    record = hosted(played("Ann", "Bob"))
    winner, loser = record.outcome().ranking
    assert stood_in(record, loser).outcome().rated_results(loser) == {winner: LOSS}
    assert stood_in(record, loser).outcome().rated_results(winner) == {loser: WIN}
    assert [stood_in(record, winner).outcome().why_unrated(seat) for seat in (0, 1)] == [Unrated.STAND_IN] * 2
    assert stood_in(record, winner, share=0.5).outcome().rated_results(winner) == {loser: WIN}
