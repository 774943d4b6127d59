"""Editing a bot's rules and params, directly and through the line-by-line game."""

import asyncio

import pytest

from ai import specs
from ai.rules.rule import MAX_RULES, Rule
from dragonwood_tui.config.settings import Config, TournamentSettings, load_config
from dragonwood_tui.lab.draft import BotDraft, keep
from dragonwood_tui.lab.rulebook import Rulebook
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from saves.store import Store
from tests.lab.test_lab import Typist
from tests.ui.driving import in_loop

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


def test_an_example_is_a_start_unless_the_player_has_a_bot_of_its_name(account):
    assert "the attack is not a Stomp" in asyncio.run(Typist(account).type("edit stomper"))
    account.config = account.config.keep("Stomper", HUNTER)
    assert "below 90%" in asyncio.run(Typist(account).type("edit stomper"))


@in_loop
async def test_rules_are_written_reordered_tried_and_kept_a_line_at_a_time(account):
    ann = Typist(account)
    assert "cautious: " in await ann.type("edit")
    assert "no rules yet" in await ann.type("edit tuned")
    assert "wins_game: " in await ann.type("facts")
    await ann.type("param Sure = 0.75")
    assert "below 75%" in await ann.type("rule never chance < sure")
    await ann.type("rule reload hand < 3")
    await ann.type('rule NEVER attack != "stomp"')
    await ann.type("rule 3 up")
    await ann.type("rule 1 down")
    await ann.type("rule 3 prefer dragon by -2")
    assert "Rule 3" not in await ann.type("rule 1 remove")
    await ann.type("undo")
    await ann.type("about Stomps, and shuns dragons.")
    await ann.type("edit sure=0.8 risk=0.5")
    assert "You have not kept" in await ann.type("edit cautious", "no")
    said = await ann.type("try")
    assert 'the rule "never chance < sure"' in said and "new tuned is worse than tuned" in said
    await ann.type("keep stomper")
    kept = load_config().bots["stomper"]
    assert kept.rules == (
        Rule("never", 'attack != "stomp"'),
        Rule("never", "chance < sure"),
        Rule("prefer", "dragon", -2),
    )
    assert (kept.params, kept.weights[2]["risk"]) == ({"sure": 0.8}, 0.5)
    assert "About: Stomps, and shuns dragons." in await ann.type("edit stomper")
    await ann.type("rule 3 remove")
    await ann.type("keep other")
    assert load_config().bots["other"].rules == kept.rules[:2]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rule", "starts with one of"),
        ("rule always dragon", "starts with one of"),
        ("rule never", "empty"),
        ("rule never chance < 75", "0.75 for 75%"),
        ("rule prefer dragon", "by 2"),
        ("rule prefer dragon by nan", "Give it a number"),
        ("rule reload dragon", "about an attempt"),
        ("rule 3 remove", "has 2 rules"),
        ("param sure", "a name and a value"),
        ("param sure=75%", "no % sign"),
        ("param sure=7", "break rule 1"),
        ("param not=1", "could not name"),
        ("param sure remove", "Rule 1 uses"),
        ("undo", "No change"),
        (f"about {'x' * 201}", "limit of 200"),
        ("try", "Change a rule"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(account, line, words):
    account.config = account.config.keep("hunter", HUNTER)
    ann = Typist(account)
    asyncio.run(ann.type("edit hunter"))
    with pytest.raises(BadInput, match=words):
        asyncio.run(ann.type(line))
    assert "with no changes" in asyncio.run(ann.type("edit"))
