import re
from dataclasses import replace

import pytest
from rich.console import Console

from dragonwood_tui.words.review import review_in_words, review_report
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
