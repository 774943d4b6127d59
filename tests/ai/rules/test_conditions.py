"""What a condition means, and what a mistaken one is told."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.rules.conditions import MAX_DEPTH, MAX_LENGTH, TARGETS, Builder, parse
from ai.rules.facts import FactValues
from ai.rules.rule import KINDS, MAX_RULES, Rule, rule_error
from ai.rules.wording import describe_rule
from tests.tournaments.runs import write_config

WORDS = ["==", "in", "not", "attack", "target", "'bear'", "pet", "chance", "1j", "...", "min", "or", "2"]
OPERATORS = st.sampled_from(["+", "-", "*", "/", "<", "<=", "==", "!=", ">", ">=", "and", "or"])
CONDITIONS = st.recursive(
    st.sampled_from(["hand", "lead", "last_round", "some", "0", "2", "0.5", "True"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, OPERATORS, inner)
        | st.builds("({} {} {} {} {})".format, inner, OPERATORS, inner, OPERATORS, inner)
        | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner)
        | st.builds("({} {})".format, st.sampled_from(["not", "-", "+"]), inner)
        | st.builds("({} {} (0, 2, some))".format, inner, st.sampled_from(["in", "not in"]))
    ),
    max_leaves=8,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(CONDITIONS, st.integers(0, 3), st.integers(-2, 2))
def test_a_condition_means_what_it_does_in_python(condition, hand, lead):
    facts = FactValues()
    facts.hand.number, facts.lead.number = float(hand), float(lead)
    try:
        expected = eval(condition, {"hand": hand, "lead": lead, "last_round": False, "some": 3})
    except ZeroDivisionError:
        expected = False
    assert Builder({"some": 3}, facts, ["position"]).whole(parse(condition.upper())).value() == expected
    assert describe_rule(Rule("reload", condition), {"some": 3}).startswith("Reload")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"()[],.'\\-<\0é", *WORDS])))
def test_any_text_is_either_worded_or_refused(words):
    rule, params = Rule("take", " ".join(words)), {"pet": "bear"}
    assert rule_error(rule, params) or describe_rule(rule, params)


def test_a_param_hides_a_fact():
    assert Builder({"chance": 75}, FactValues(), []).whole(parse("chance == 75")).value()


@pytest.mark.parametrize(
    ("rule", "fix"),
    [
        ('never = "chanse < 0.5"', "Did you mean 'chance'?"),
        ('never = "weather"', "dragonwood bots --facts"),
        ("never = \"target == 'hungry baer'\"", "Did you mean 'hungry bear'?"),
        ("never = \"target == 'Quicksand'\"", "no card 'quicksand' to capture"),
        ("never = \"target == 'dragon'\"", "Write the fact dragon by itself"),
        ("never = \"attack in ['strike', 'stamp']\"", "Did you mean 'stomp'?"),
        ('never = "attack == stomp"', "Write attack == 'stomp'"),
        ('never = "target == Hungry Bear"', "name in quotes"),
        ("never = \"attack == 'strike' or 'stomp'\"", "can only be compared"),
        ("never = \"target in ('bear')\"", "square brackets"),
        ("never = \"points == '3'\"", "numbers take no quotes"),
        ("never = \"attack < 'stomp'\"", "no order"),
        ('never = "chance >= 75"', "Write 0.75 for 75%"),
        ('never = "0.5 < threat < 80"', "Write 0.8 for 80%"),
        ('never = "chance < big"', "big is 60. Write 0.6"),
        ('never = "chance >= 75%"', "Write 75% as 0.75"),
        ('never = "chance >= 0,75"', "takes a point"),
        ('never = "points = 3"', "write =="),
        ('never = "points => 3"', "write >="),
        ('never = "dragon && creature"', "write 'and'"),
        ('never = "attack == ‘stomp’"', "curly quotes"),
        ('never = "(dragon"', "Close each bracket"),
        ('never = ""', "empty"),
        ("never = \"open('made', 'w')\"", "cannot be used"),
        ('never = "target.points > 3"', "cannot be used"),
        ('never = "9 ** 9 ** 9"', "cannot be used"),
        ('never = "points < 1e999"', "too large"),
        (f'never = "{"dragon or " * 60}dragon"', f"limit of {MAX_LENGTH}"),
        (f'never = "{"not " * MAX_DEPTH}dragon"', f"limit of {MAX_DEPTH}"),
        (f'never = "{"(" * 240}1{")" * 240}"', f"limit of {MAX_DEPTH}"),
        ('reload = "chance < 0.5"', "Use a never, prefer or take rule"),
        ('never = "run < 3"', "Use a discard or keep rule"),
        ('keep = "dragon"', "cannot see"),
        ('never = "points == 1 or 2"', "Write points in [1, 2]"),
        ('never = "points != 1 and 2"', "Write points not in [1, 2]"),
        ('never = "3 or dragon"', "Name a fact on each side"),
        ('never = "points in [1-3]"', "1 <= points <= 3"),
        ('never = "lead in [1-3]"', "a subtraction"),
        ('never = "points == 1 - 3"', "never true, since points is a whole number, from 0 to 20"),
        ('never = "chance > 1"', "never true"),
        ('never = "0 <= chance < 0.5"', "'0 <= chance' is always true"),
        ('never = "cards in [2, 7]"', "'cards == 7' is never true"),
        ('never = "lead != 0.5"', "always true, since lead is a whole number."),
        ('never = "dragon == 2"', "true or false"),
        ('reload = "hand > 9"', "from 0 to 9"),
        ('take = "true", order = ["players > 4"]', "never true"),
        ('take = "true", order = ["target"]', "can only be compared"),
        ('take = "true", order = [1]', "formulas in quotes"),
        ('never = "dragon", order = ["points"]', "only with take or discard"),
        ('prefer = "true", by = "min(points)"', "two or more"),
        ('prefer = "true", by = true', "a formula in quotes"),
        ('prefer = "dragon"', "by = 2"),
        ('prefer = "dragon", by = "lots"', "no fact or param 'lots'"),
        ('prefer = "dragon", by = nan', "Give it a number"),
        ('take = "dragon", by = 2', "only with prefer"),
        ('take = "dragon", never = "creature"', "exactly one"),
        ('nevr = "dragon"', "Did you mean 'never'?"),
        ("never = 3", "text in quotes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_refused_with_the_bot_the_rule_and_the_fix(cli, rule, fix):
    write_config(f'[bots.mine]\nparams = {{ big = 60 }}\nrules = [{{ take = "dragon" }}, {{ {rule} }}]')
    cli("tournament", "match", "mine", "tuned").refused("bots.mine, rule 2: ", fix)


@pytest.mark.parametrize(
    "kind",
    ['extends = "eager"', 'extends = "expert"', "network = true", 'class = "a.py:A"', 'command = ["node"]'],
)
def test_only_a_bot_of_weights_takes_rules(cli, kind):
    write_config(f'[bots.mine]\n{kind}\nrules = [{{ never = "dragon" }}]')
    cli("bots").refused("bots.mine", "cannot use rules", "'tuned'")


@pytest.mark.parametrize(
    ("table", "fix"),
    [
        ("min_chance = 0.75", "write rules"),
        ('never = "dragon"', "write rules"),
        ("wond = 1", "Did you mean 'wound'?"),
        ("params = { risk = 1 }", "Weights go straight in its table"),
        ('rules = "dragon"', "must be a list"),
        ('params = { min-odds = 1 }\nrules = [{ never = "dragon" }]', "like min_odds"),
        ("rules = [" + '{ never = "dragon" },' * (MAX_RULES + 1) + "]", f"the limit is {MAX_RULES}"),
    ],
    ids=lambda text: text[:20],
)
def test_other_mistakes_in_a_bot_are_explained(cli, table, fix):
    write_config(f"[bots.mine]\n{table}")
    cli("bots").refused("bots.mine", fix)


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        (Rule("never", "Sure > CHANCE"), "Never attack when the chance is below 75%."),
        (Rule("reload", "true"), "Reload."),
        (Rule("prefer", "true", "Sure*min(Points,3)"), "Add 0.75 * min(points, 3) to an attack's score."),
        (
            Rule("take", "missed", order=("lasting", "-cards")),
            "Attack when it missed this target on its last turn. Choose by whether the target is a lasting "
            "enhancement (yes first), then the number of cards played (lowest first).",
        ),
        (
            Rule("keep", "hand > 9 and not passing"),
            "Keep a card when the number of cards in hand is above 9 and it does not go to a rival.",
        ),
        (
            Rule("prefer", "not dragon and (attack == 'stomp' or target in ['bear', 'wasps'])", -1),
            "Mark an attack down by 1 point when the target is no dragon and "
            "(the attack is a Stomp or the target is the Hungry Bear or the Wasps' Nest).",
        ),
    ],
)
def test_a_rule_is_put_into_words(rule, sentence):
    assert not rule_error(rule, {"sure": 0.75}) and describe_rule(rule, {"sure": 0.75}) == sentence


def test_each_kinds_example_is_sound():
    assert not any(rule_error(kind.example, {}) for kind in KINDS.values())


def test_no_fact_takes_a_cards_name_away():
    assert [name for name in TARGETS if rule_error(Rule("never", f'target == "{name}"'), {})] == []
