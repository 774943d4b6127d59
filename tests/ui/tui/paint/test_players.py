"""The players' lines."""

import pytest
from rich.cells import cell_len

from dragonwood_tui.play.table.commands import Aim, Do, Pick
from saves.record import Terms
from tests.play.seating import Place
from tests.rigging import cards, played, rigged
from tests.ui.driving import in_loop, lines, playing
from tests.ui.tui.paint.painting import painted, words_in, words_on


@in_loop
async def test_wide_names_keep_columns_aligned(account):
    async with playing(account, played("龍龍龍", "龍" * 30, "Zoe\u0301", moves=0)) as players:
        rows = lines(players.app)
    assert {cell_len(row) for row in rows} == {80}
    assert any(row.count("★0") == 3 and "Zoe\u0301" in row for row in rows)


def seats(account, size, owns):
    record = rigged("R1 R2 R3 R4 R5 R6 R7 R8 R9 R10", "G4 G5 B9", names=("Ann", "hard"), owns=owns)
    record.game.board.players[1].shown = sum(card.bit for card in cards("G4 G5"))
    grid = painted(Place(account, record).scene, *size)
    return [words_in(grid, area) for area in grid.seat_areas.values()]


@pytest.mark.parametrize("size", [(45, 30), (80, 24), (160, 45)])
def test_the_bonus_stands_apart_from_the_points_and_the_leader_has_a_crown(account, size):
    ann, bram = seats(account, size, ["Spiders Bats Bear", "Ogre Unicorn"])
    assert "★5 +3 ♛" in ann.replace(" bonus", "") and "3 caught" in ann
    assert "★5" in bram and "♛" not in bram and "+1 all" in bram
    assert "♛" not in "".join(seats(account, size, []))


def test_enhancements_that_do_not_fit_by_name_are_added_up(account):
    ann, _ = seats(account, (80, 24), ["Cloak Unicorn Spinach Mushroom"])
    assert ann.endswith("+3 all, +2 Stomp, re-roll")


def test_a_rival_shows_the_cards_that_they_are_known_to_hold_and_no_others(account):
    _, bram = seats(account, (120, 36), [])
    assert "holds 4♣ 5♣" in bram and "9●" not in bram


def test_captures_are_small_pictures_where_there_is_room(account):
    assert "▄" not in seats(account, (80, 24), ["Spiders Bats Bear"])[0]
    assert "▄" in seats(account, (80, 30), ["Spiders Bats Bear"])[0]
    assert (
        "+3"
        in seats(account, (80, 30), ["Spiders Bats Bear Ogre Glob Shadow Python"])[0].partition("caught")[2]
    )


def test_an_open_hand_stands_under_its_owners_name(account):
    record = rigged("R1 R2", "G4 B9", names=("Dad", "Mia"))
    record.terms = Terms(open_hands=True)
    family = Place(account, record)
    family.do(Do.RELOAD)
    grid = painted(family.scene)
    dad, mia = (words_in(grid, area) for area in grid.seat_areas.values())
    assert dad.startswith("Dad") and "1♥ 2♥" in dad and mia.startswith("►Mia") and "♣" not in mia
    assert "Your turn, Mia" in words_in(grid) and "green" in words_on(grid, Pick(0))


@pytest.mark.parametrize("size", [(100, 30), (120, 36)])
def test_an_opponents_portrait_stays_where_it_is_while_the_player_aims(account, size):
    def portrait():
        grid = painted(ann.scene, *size)
        rows = range(grid.seat_areas[0].y, grid.seat_areas[0].y + 4)
        return [(x, y, cell) for y in rows for x, cell in enumerate(grid.rows[y]) if cell[0] in "▀▄"]

    ann = Place(account, rigged("R3 G3 B3 P3", "", names=("Ann", "hard"), owns=["Bolt"]))
    before = portrait()
    ann.do(Aim(4))
    assert len(before) > 10 and portrait() == before
