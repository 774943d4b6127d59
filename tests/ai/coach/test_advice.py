import pytest

from ai.coach.advice import MISTAKE, judge
from dragonwood_tui.api import Reload
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.sampling import sample
from tests.ai.coach.helpers import won_game
from tests.rigging import attack


@pytest.mark.usefixtures("modest_coach")
def test_throwing_away_a_won_game_is_a_mistake_and_winning_it_is_not():
    game = won_game()
    assert judge(game.view(0), attack(game, "Blue", "stomp", "R5 O5 G5 B5 P5")).cost == 0
    found = judge(game.view(0), Reload())
    assert found.better.target.short == "Blue" and found.cost > 0.99 and found.exceeds(MISTAKE)
    assert judge(sample(game.view(0), Rng(9)).view(0), Reload()) == found
