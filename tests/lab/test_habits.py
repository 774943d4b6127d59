"""The bot editor's Explain, line by line and on the full screen."""

import pytest

from ai import specs
from ai.coach.habits import Habit
from ai.coach.remedies import Remedy
from ai.rules.rule import Rule
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.support import compiling
from dragonwood_tui.support.errors import BadInput
from tests.ui.driving import in_loop
from tests.ui.tui.test_lab_screens import account_with, in_lab
from tournaments.experiments import explain
from tournaments.experiments.explain import Finding, RemedyTrial

pytestmark = pytest.mark.skipif(not COMPILED, reason="it plays hundreds of games")

GAMBLER = specs.with_rules(specs.built_in()["tuned"], [Rule("take", "chance < 0.3")])


@pytest.fixture
def gambler(monkeypatch):
    monkeypatch.setattr(explain, "GAMES", 6)
    account = account_with()
    account.config = account.config.keep("gambler", GAMBLER)
    return account


@in_loop
async def test_a_study_waits_for_the_compile_and_can_be_stopped_meanwhile(gambler, monkeypatch):
    monkeypatch.setattr(compiling, "is_compiling", lambda: True)
    study = HabitStudy(gambler, BotDraft(GAMBLER, 2))
    await study.play(lambda: study.progress == compiling.WAITING and study.stop())
    assert study.result is None

    monkeypatch.setattr(compiling, "is_compiling", iter([True, False]).__next__)
    study, said = HabitStudy(gambler, BotDraft(GAMBLER, 2)), []
    await study.play(lambda: said.append(study.progress))
    assert said[0] == compiling.WAITING and compiling.WAITING not in said[1:] and study.findings


@pytest.mark.usefixtures("no_guard")
@in_loop
async def test_on_the_full_screen_the_advice_is_taken(gambler):
    async with in_lab(gambler) as ann:
        await ann.press("down enter enter h")
        assert "it attacks at poor odds" in await ann.wait_for("Remove rule 1")
        assert "Watch the move" in await ann.press("enter")
        await ann.press("enter")
        assert "below 30%" not in await ann.wait_for("gambler, 1 change")


def test_a_suggested_rule_goes_first_and_only_once(account):
    draft, rule = BotDraft(GAMBLER, 2), Rule("never", "loses_game")
    finding = Finding(Habit.ENDS_BEHIND, 1, None, None, None, trial=RemedyTrial(Remedy(rule), None, 1))
    study = HabitStudy(account, draft)
    study.apply(finding)
    assert draft.current().rules == (rule, *GAMBLER.rules)
    with pytest.raises(BadInput, match="already"):
        study.apply(finding)
