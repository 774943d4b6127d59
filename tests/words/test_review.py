import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from rich.console import Console

from ai.coach.review import Review, TurningPoint
from dragonwood_tui.words.review import review_in_words, review_report, turning_point
from tests.ai.coach.helpers import CARD, reviewed
from tests.rigging import played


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


@pytest.mark.parametrize(("after", "blamed"), [([0.2, 0.8], True), ([0.9, 0.1], False)])
def test_a_turning_point_is_called_a_mistake_only_if_it_hurt_the_mover(after, blamed):
    record = played("Ann", "eager", moves=2)
    point = TurningPoint(number=1, seat=0, chances=after, roll=None, reloaded=True)
    result = Review(
        chances=[[0.5, 0.5], after],
        turns=[1, 2],
        turning_point=point,
        mistakes={0: [SimpleNamespace(number=1)]},
    )
    assert ("a mistake" in turning_point(result, record, 0)) == blamed
