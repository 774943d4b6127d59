"""The bot editor's Explain."""

import pytest

from ai import specs
from ai.coach.remedies import Remedy
from ai.rules.rule import Rule
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.lab.drafts import Draft
from dragonwood_tui.lab.habits import HabitStudy
from tests.ui.driving import in_loop
from tests.ui.tui.test_lab_screens import account_with, in_lab
from tournaments.experiments import explain

GAMBLER = specs.with_rules(specs.built_in()["tuned"], [Rule("take", "chance < 0.3")])


@pytest.fixture
def gambler():
    account = account_with()
    account.config = account.config.keep("gambler", GAMBLER)
    return account


@pytest.mark.skipif(not COMPILED, reason="it plays hundreds of games")
@pytest.mark.usefixtures("no_guard")
@in_loop
async def test_the_advice_is_taken_into_the_text_and_can_be_undone(gambler, monkeypatch):
    monkeypatch.setattr(explain, "GAMES", 6)
    async with in_lab(gambler) as ann:
        await ann.press("down enter enter ctrl+r")
        assert "it attacks at poor odds" in await ann.wait_for("Remove rule 1")
        assert "Watch the move" in await ann.press("enter")
        await ann.press("enter")
        assert "below 30%" not in await ann.wait_for("changed, not kept")
        assert "below 30%" in await ann.press("ctrl+z")


@pytest.mark.parametrize(
    "remedy",
    [Remedy(Rule("never", "loses_game")), Remedy(without=1), Remedy(weights={"risk": 1, "wound": 0.5})],
)
def test_a_remedy_in_the_text_gives_the_bot_that_was_tried(gambler, remedy):
    draft = Draft.of(gambler, gambler.config.bot("gambler"))
    tried = remedy.applied_to(draft.bot())
    draft.change(HabitStudy(draft).cured(remedy).text)
    assert draft.plays_as(tried)
