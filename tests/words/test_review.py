import re
from dataclasses import replace

import pytest
from rich.console import Console

from ai.coach.review import Mistake, Review, TurningPoint
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.words.review import review_in_words, review_report, turning_point
from tests.ai.coach.helpers import CARD, reviewed
from tests.rigging import played, rigged


@pytest.mark.usefixtures("modest_coach")
@pytest.mark.parametrize("moves", [0, 1, 10**6])
def test_a_review_fits_any_width_and_can_be_heard(moves):
    record = played("[b]Ann" + "n" * 50, "easy", "random", variants=["short_game"], moves=moves)
    result = reviewed(record)
    for width in (40, 57, 120):
        console = Console(width=200)
        with console.capture() as capture:
            console.print(review_report(result, record, [0, 1], width))
        lines = capture.get().splitlines()
        assert max(len(line.rstrip()) for line in lines) <= width and "[b]Ann" in capture.get()
        assert sum("100%┤" in line for line in lines) == 1
    heard = " ".join(review_in_words(result, record, [0, 1]))
    assert heard.isascii() and not CARD.search(heard) and "dice" in heard


@pytest.mark.usefixtures("modest_coach")
def test_a_review_speaks_to_a_player_called_you():
    record = played("random", "tuned", variants=["short_game"], moves=30)
    record.seats[0] = replace(record.seats[0], name="You")
    heard = " ".join(review_in_words(reviewed(record), record, [0]))
    assert heard.startswith("The winning chance for you began") and not re.search("[a-z] You", heard)


@pytest.mark.parametrize(
    ("played_move", "deed"), [("reload", "passed up the Ogre"), ("strike 2 R5", "went for the Bats")]
)
def test_a_mistake_that_is_the_turning_point_says_what_was_wrong(played_move, deed):
    record = rigged("R5 G5 B5 P5", "R1", landscape="Ogre Bats")
    view = record.game.view(0)
    moves = (read_move(view.board, move) for move in (played_move, "stomp 1 R5 G5 B5 P5"))
    point = TurningPoint(1, 0, Mistake(1, view, *moves, 0.3))
    result = Review(chances=[[0.5, 0.5], [0.2, 0.8]], turns=[1, 2], turning_point=point)
    assert turning_point(result, record, 0) == (
        f"On turn 1 Ann {deed}, a mistake: Ann's chance fell from 50% to 20%."
    )
