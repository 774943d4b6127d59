"""The changes that a search makes to rules."""

from random import Random

import pytest

from ai.rules import editing
from ai.rules.rule import Rule, rule_error


@pytest.mark.parametrize(
    ("rule", "doubled"),
    [
        (Rule("prefer", "hand >= 7", -1), Rule("prefer", "hand >= 7", -2)),
        (
            Rule("prefer", "chance > 0.6", "3 * (1 - chance) - 0.25 * (hand == 9) + p2"),
            Rule("prefer", "chance > 0.99", "6 * (1 - chance) - 0.5 * (hand == 9) + p2"),
        ),
        (Rule("prefer", "true", "chance > 0.6"), Rule("prefer", "true", "chance > 0.6")),  # 1.2 is no chance
    ],
)
def test_amounts_and_chances_move_but_counts_do_not(rule, doubled):
    assert editing.with_numbers(rule, lambda number: 2 * number, {"p2": 1}) == doubled


def test_numbers_are_rounded_to_their_first_digits():
    rule = Rule("prefer", "true", "0.0468 * hand - 12.6 * chance + 0")
    assert editing.rounded(rule, 2, {}).by == "0.047 * hand - 13 * chance + 0"


def test_a_formula_is_the_sum_of_its_terms():
    formula = "-(hand - 2) / 3 - (points - cards) + -lead * 2 - min(1, turn)"
    terms = editing._terms_of(editing.parse(formula))
    values = {"hand": 7, "points": 3, "cards": 5, "lead": 4, "turn": 9}
    assert len(terms) == 4 and eval(editing._sum_of(terms[::-1]), values) == pytest.approx(
        eval(formula, values)
    )


def test_a_random_walk_keeps_rules_sound_and_few_and_makes_every_kind():
    rules, chance, kinds = (), Random(1), set()
    for _ in range(60):
        changes = editing.variations(rules, {}, 4, 5, chance)
        assert len(changes) == 5 and rules not in changes and max(map(len, changes)) <= 4
        rules = chance.choice(changes)
        assert not any(rule_error(rule, {}) for rule in rules)
        kinds |= {rule.kind for each in changes for rule in each}
    assert len(kinds) == 6
