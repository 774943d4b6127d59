import re

import pytest

from saves.store import Store
from tests.rigging import played


@pytest.mark.usefixtures("modest_coach")
def test_replay_shows_a_bots_terms(cli):
    Store.default().add(played("tuned", "eager"), "done")
    out = cli("replay", "done").out
    assert (
        re.search(r"tuned: Stomp .* Score [\d.]+ = prize \+[\d.]+, cards played -", out) and "Hand: " in out
    )
