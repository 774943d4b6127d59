"""Editing a bot's rules and params, directly and through the line-by-line game."""

import pytest

from ai import specs
from ai.rules.rule import MAX_RULES, Rule
from dragonwood_tui.config.settings import Config, TournamentSettings, load_config
from dragonwood_tui.lab.draft import BotDraft, keep
from dragonwood_tui.lab.rulebook import Rulebook
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from saves.store import Store

HUNTER = specs.from_table(
    "hunter",
    {"params": {"sure": 0.9}, "rules": [{"never": "chance < sure"}, {"prefer": "dragon", "by": 2}]},
)


@pytest.fixture
def account():
    return Account(Config(tournament=TournamentSettings(jobs=1)), Store.default())


def test_a_param_stops_where_a_rule_would_object_and_comes_back_to_no_change():
    draft = BotDraft(HUNTER, 2)
    for step, expected in [(1, 0.95), (1, 1), (1, 1), (-1, 0.95), (-1, 0.9)]:
        draft.rulebook.nudge_param("sure", step)
        assert draft.rulebook.params == {"sure": expected}
    assert draft.count_changes() == 0


def test_a_second_copy_of_a_rule_is_a_change():
    draft = BotDraft(HUNTER, 2)
    draft.rulebook.put(2, HUNTER.rules[1])
    assert draft.count_changes() == 1


def test_a_weight_is_changed_even_where_a_param_has_its_name():
    draft = BotDraft(specs.with_rules(HUNTER, HUNTER.rules, {"sure": 0.9, "risk": 3}), 2)
    draft.set("risk", "0.25")
    assert (draft.bot().weights[2]["risk"], draft.bot().params["risk"]) == (0.25, 3)


def test_no_rule_is_added_past_the_limit_or_to_a_network_bot():
    full = specs.with_rules(HUNTER, [Rule("never", "dragon")] * MAX_RULES)
    for bot, why in [(full, "at most"), (specs.built_in()["expert"], "network")]:
        with pytest.raises(BadInput, match=why):
            Rulebook(bot).put(len(bot.rules), Rule("never", "dragon"))


def test_a_bot_kept_with_long_rules_and_no_about_opens_again(account):
    draft = BotDraft(HUNTER, 2)
    draft.rulebook.put(0, Rule("never", " or ".join(["dragon"] * 40)))
    kept = keep(account, "long", draft.bot(), HUNTER)
    assert load_config().bots["long"] == kept and kept.about.startswith("Yours: hunter with")
