"""The analysis board, by keys and by mouse."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest

from dragonwood_tui.engine.actions import RELOAD, Capture
from dragonwood_tui.engine.cards import Card
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.analysis.board import AnalysisBoard
from dragonwood_tui.play.table.commands import Aim, Pick
from dragonwood_tui.ui.tui.paint.analysis import lay_out_board, paint_board
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from tests.play.seating import badly_played
from tests.rigging import played
from tests.ui.driving import in_loop, lines, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@asynccontextmanager
async def analysing(account, record, size=(80, 24), **options):
    async with playing(account, size=size) as ann:
        screen = AnalysisScreen(account, record, **options)
        await ann.app.push_screen(screen)
        await ann.until(lambda: screen.board.review)
        await ann.press("")
        yield ann, screen.board


def reviewed_board(account, record, private=None):
    board = AnalysisBoard(account, record, private)
    asyncio.run(board.analyse())
    return board


def painted(board, width, height, overview=False):
    grid = Grid(width, height - 1, pictures=True)
    paint_board(grid, board, lay_out_board(width, height - 1, overview=overview))
    return grid


def text_in(grid, area=None):
    x, y, width, height = area or (0, 0, grid.width, grid.height)
    return "\n".join("".join(glyph for glyph, _ in row[x : x + width]) for row in grid.rows[y : y + height])


@in_loop
async def test_keys_and_clicks_move_through_the_game_in_the_tables_own_turns(account):
    async with analysing(account, badly_played(), (120, 36), at=None) as (ann, board):
        worst, indexes = board.review.mistakes[0][0], list(board.mistakes)
        assert board.index == worst.number - 1 and f"{len(indexes)} mistakes" in ann.text
        assert f"Turn {worst.turn} " in lines(ann.app)[0] and f"turn {worst.turn}: " in ann.text
        await ann.click("50%┤")
        y = next(y for y, line in enumerate(lines(ann.app)) if "50%┤" in line)
        await ann.pilot.click(offset=(118, y))
        assert "The game is over" in await ann.press("") and board.index == len(board.record.moves)
        assert f"Mistake {len(indexes)} of" in await ann.press("up")
        assert f"Mistake {len(indexes) - 1} of" in await ann.press("comma")
        await ann.press("full_stop left")
        assert board.index == indexes[-1] - 1
        before = board.mistakes[indexes[-3]]
        await ann.click(f"Turn {before.turn} ", slice(1, None))
        assert board.mistakes[board.index].turn == before.turn


@in_loop
async def test_a_mistake_can_be_tried_again_and_played_on_from(account):
    record = badly_played()
    async with analysing(account, record) as (ann, board):
        index = next(n for n, each in board.mistakes.items() if each.better == RELOAD)
        ann.app.screen.go_to(index)
        assert "Try a move" in await ann.press("enter")
        await ann.press("r")
        await ann.until(lambda: board.scene().tone == "good")
        assert "Mistake" in await ann.press("escape") and not account.store.names()
        await ann.press("n down enter")
        assert ann.app.table.record.moves == record.moves[:index] and ann.app.table.record.unrated == "helped"


@in_loop
async def test_a_bots_score_is_behind_a_key(account):
    async with analysing(account, played("tuned", "Ann", moves=2), (120, 36)) as (ann, _):
        assert "its score" not in ann.text and "its score" in await ann.press("h")


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
@in_loop
async def test_a_small_window_lists_the_mistakes_and_then_shows_one(account, size):
    async with analysing(account, badly_played(), size, at=None) as (ann, _):
        assert "50%┤" in ann.text and "accuracy" in ann.text
        assert "Better: " in await ann.press("enter") and "50%┤" not in ann.text
        assert "accuracy" in await ann.press("l")
        assert "accuracy" in await ann.press("l escape")


@pytest.mark.parametrize("width", [40, 80, 100])
def test_each_listed_mistake_has_its_better_move_in_one_column(account, width):
    area = lay_out_board(width, 23, overview=True).mistakes
    text = text_in(painted(reviewed_board(account, badly_played()), width, 24, overview=True), area)
    columns = [found.start() for line in text.splitlines() for found in re.finditer(r"✓ \w", line)]
    assert len(columns) == text.count("Turn ") > 3 and len(set(columns)) == 1, text


@pytest.mark.parametrize(("seats", "label"), [(2, "50%┤"), (3, "33%┤"), (4, "25%┤")])
def test_the_even_line_is_at_a_fair_share(account, seats, label):
    board = reviewed_board(account, played("Ann", *["easy"] * (seats - 1), moves=4))
    scale = re.findall(r"\d+%┤", text_in(painted(board, 80, 24, overview=True)))
    assert scale == ["100%┤", label, "0%┤"]


def test_the_board_shows_no_percentage_when_those_are_off(account):
    account.choose(percentages=False)
    board = reviewed_board(account, badly_played())
    for index in [*board.mistakes, *range(8)]:
        board.go_to(index)
        assert "%" not in text_in(painted(board, 120, 36))


def test_every_mistake_marks_just_its_own_cards_and_hides_no_colour_at_any_size(account):
    board = reviewed_board(account, badly_played())
    for size in ((40, 20), (45, 30), (80, 16), (80, 24), (120, 36), (160, 45)):
        for index, mistake in board.mistakes.items():
            board.go_to(index)
            grid, items = painted(board, *size), board.scene().items
            if isinstance(attack := mistake.played, Capture):
                assert board.scene().odds_on(attack.target).chance == mistake.view.chance(attack)
            for area, target in grid.zones:
                if isinstance(target, Pick) and isinstance(card := items[target.index], Card):
                    assert card.colour[:2] in text_in(grid, area), text_in(grid)
            for sign, word, move in (
                ("×", "played", mistake.played),
                ("✓", "better", mistake.better),
            ):
                marked = {
                    items[target.index] if isinstance(target, Pick) else mistake.view.board.at(target.place)
                    for area, target in grid.zones
                    if isinstance(target, Aim | Pick) and re.search(f"{sign}|{word}", text_in(grid, area))
                }
                if isinstance(move, Capture):
                    boosts = mistake.view.board.rules.deck.boosts(move.boosts)
                    assert marked == {move.target, *move.cards, *boosts}, text_in(grid)
                else:
                    assert marked == (set() if move == RELOAD else {move.card}), text_in(grid)


def test_a_guest_sees_only_their_own_hand_and_an_unfinished_game_shows_none(account):
    record = badly_played()
    for board, seat in (
        (reviewed_board(account, record, private=[0]), 0),
        (reviewed_board(account, record, private=[]), SPECTATOR),
        (reviewed_board(account, record.before(40)), SPECTATOR),
    ):
        assert set(board.review.mistakes) <= {0}
        for index in range(len(board.steps)):
            board.go_to(index)
            assert board.scene().view.seat == seat
            assert board.can_try == (record.movers[index : index + 1] == [seat])
        assert board.reviewer.may_play_on == (not board.record.over)
