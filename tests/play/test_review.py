import re

import pytest

from dragonwood_tui.engine.view import SPECTATOR
from saves.store import Store, load
from tests.ai.coach.helpers import CARD
from tests.rigging import played


@pytest.mark.usefixtures("modest_coach")
def test_review_then_play_on_from_a_mistake(cli):
    record = played("random", "tuned", variants=["short_game"])
    Store.default().add(record, "lost")
    result = cli("review", "lost", "--seat", "1")
    assert result.status == 0 and "Reviewing" in result.err
    assert "100%" in result.out and result.out.count("accuracy") == 2
    moves = re.findall(
        r"Turn \d+ \(move (\d+)\) cost about (\d+)% of a win\.\n  Played: .*\n  Better: ", result.out
    )
    costs = [int(cost) for _, cost in moves]
    assert len(moves) == 3 and costs == sorted(costs, reverse=True)
    plain = cli("review", "lost", "--seat", "1", "--plain").out
    assert plain.isascii() and re.findall(r"Turn \d+ \(move (\d+)\) cost about (\d+)%", plain) == moves
    name = cli("review", "lost", "--from-move", moves[0][0]).out.strip()
    assert load(Store.default().find(name)).moves == record.moves[: int(moves[0][0]) - 1]


@pytest.mark.usefixtures("modest_coach")
def test_an_unfinished_game_gives_no_hidden_card_away(cli):
    record = played("Ann", "tuned", seed=4, moves=30)
    Store.default().add(record, "open")
    public = set(CARD.findall(repr(record.game.events(SPECTATOR))))
    assert set(CARD.findall(repr(record.game.view(1).hand))) - public
    for command in (
        ["replay"],
        ["review"],
        ["review", "--seat", "2"],
        ["saves", "show"],
        ["saves", "show", "--json"],
    ):
        result = cli(*command, "open")
        assert result.status == 0 and set(CARD.findall(result.out.replace("Or", "O"))) <= public
