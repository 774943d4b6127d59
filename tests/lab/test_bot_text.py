"""A bot's text: what its lines mean, where its mistakes are, and the edits that the editor makes in it."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.players.weights import WEIGHTS
from ai.rules.facts import FACTS
from ai.rules.rule import KINDS
from dragonwood_tui.config.settings import Config
from dragonwood_tui.lab.bot_text import BotText
from dragonwood_tui.support.errors import BadInput

HUNTER = """\
[bots.hunter]  # mine {
params = { sure = 0.75 }
rules = [
  { never = "chance < sure" },  # "careful" }

  { prefer = "dragon",
    by = 2 },
]
wound = 9

[bots.hunter.seats.3]
risk = 1
"""
NEVER = {"never": "hand < 3"}


def read(text):
    return BotText(text, Config(), 2)


def selected(edited):
    return edited.text[slice(*edited.selected)]


def test_each_rule_and_weight_is_a_sentence_beside_its_line():
    remarks = read(HUNTER).remarks
    assert [each.line for each in remarks] == [4, 6, 9, 0]
    assert remarks[0].text == "Never attack when the chance is below 75%."
    assert remarks[2].text.startswith("Cost of a wound: 9, where tuned has ")
    assert remarks[3].text.startswith("Otherwise it plays as tuned does.")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('sure" },', 'sure" }', 4, "A comma is missing after this rule."),
        ("chance <", "chanse <", 4, "Did you mean 'chance'?"),
        ("chance <", "xyz <", 4, "Tab goes to a list of the facts."),
        ("wound = 9", "xyz = 9", 9, "Tab goes to a list of the weights."),
        ("by = 2", "", 6, "needs the points"),
        ("prefer", "prefr", 6, "Did you mean 'prefer'?"),
        ("wound = 9", "wond = 9", 9, "Unknown key 'wond'. Did you mean 'wound'?"),
        ("wound = 9", "wound = 'a'", 9, "expected a number"),
        ("wound = 9", "extends = 'tund'", 9, "Did you mean 'tuned'?"),
        ("wound = 9", "extends = 'eager'", 9, "bots of rules and weights"),
        ("0.75", "[]", 2, "must be a number"),
        ("risk = 1", "rsik = 1", 11, "Did you mean 'risk'?"),
        ("[bots.hunter.seats.3]", "[bots.other]", 1, "holds one bot"),
        ("wound = 9", "network = true", 1, "cannot use rules"),
        (HUNTER, "", 1, "holds one bot"),
    ],
)
def test_a_mistake_is_given_with_its_line(old, new, line, words):
    reading = read(HUNTER.replace(old, new))
    assert reading.bot is None and [each.line for each in reading.mistakes] == [line]
    assert words in reading.mistakes[0].text and "bots.hunter" not in reading.mistakes[0].text


def test_every_mistake_is_listed_and_the_sound_lines_keep_their_sentences():
    reading = read(HUNTER.replace("dragon", "dragoon").replace("wound", "wund"))
    assert [each.line for each in reading.mistakes] == [6, 9]
    assert [each.line for each in reading.remarks] == [4]


def test_a_users_code_is_never_taken():
    assert "rules and weights" in read("[bots.a]\ncommand = ['true']").mistakes[0].text


@pytest.mark.parametrize(
    "rules",
    [
        "",
        "rules = []",
        "rules = [  # none\n]",
        "rules = [{ take = 'dragon' }]",
        "rules = [{ take = 'dragon' }, { take = 'creature' }]",
        "rules = [\n  { take = 'dragon' }  # no comma\n]",
        "rules = [\n  { take = 'dragon' },\n]\n[bots.a.seats.3]\nrisk = 1",
        "risk = 1  # last\n\n[bots.a.seats.3]\nrisk = 1",
    ],
)
def test_a_rule_is_added_at_the_cursor_and_removed_however_the_list_is_laid_out(rules):
    before = read(f"[bots.a]\n{rules}")
    for place, index in ((0, 0), (len(before.text), len(before.bot.rules))):
        edited = before.with_rule(NEVER, place)
        after = read(edited.text)
        assert selected(edited) == "hand < 3" and after.bot.rules[index].table() == NEVER
        assert read(after.without_rule(index).text).bot == before.bot
        assert edited.text.count("#") == before.text.count("#")


def test_every_kind_of_rule_and_fact_and_weight_can_be_picked():
    bare = read("[bots.a]\nextends = 'blank'\n")
    for name, kind in KINDS.items():
        edited = bare.with_rule(kind.example.table(), 0)
        reading = read(edited.text)
        assert reading.bot.rules == (kind.example,) and reading.key_at(edited.selected[0]) == name
        assert reading.condition_at(edited.selected[0]) == edited.selected
    with pytest.raises(BadInput, match="blank has no weights"):
        bare.with_weight("risk")
    tuned = read("[bots.a]")
    for weight in WEIGHTS:
        assert read(tuned.with_weight(weight).text).bot.weights[2] == tuned.bot.weights[2]
    assert {fact.about for fact in FACTS.values()} <= {
        about for kind in KINDS.values() for about in kind.sees
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("|", "hand"),
        ("ha|", "hand"),
        ("dragon|", "dragon and hand"),
        ("chance < 0.5|", "chance < 0.5 and hand"),
        ("dragon or|", "dragon or hand"),
        ("cards < |", "cards < hand"),
        ("ca|rds < 3", "hand < 3"),
        ('dragon" },|  #"', 'dragon and hand" },  #"'),
    ],
)
def test_a_fact_goes_where_it_makes_sense(before, after):
    text = f'[bots.a]\nrules = [\n{{ take = "{before}" }},\n]'
    place = text.index("|")
    assert f'"{after}"' in read(text.replace("|", "")).with_fact("hand", (place, place)).text


def test_a_weight_is_found_if_it_is_there_and_a_remedy_sets_it_at_every_size_of_table():
    reading = read(HUNTER)
    assert reading.with_weight("wound").text == HUNTER and selected(reading.with_weight("wound")) == "9"
    for weight in ("risk", "wound", "race"):
        bot = read(reading.with_weight(weight, 0.25).text).bot
        assert {own[weight] for own in bot.weights.values()} == {0.25}


@pytest.mark.parametrize("name", ["Silly Billy", 'a.b"]', "龍"])
def test_renaming_changes_only_the_headings(name):
    renamed = read(read(HUNTER).renamed(name).text)
    assert renamed.bot.name == name and renamed.bot.weights == read(HUNTER).bot.weights
    assert renamed.renamed("hunter").text == HUNTER


@given(st.integers(0, len(HUNTER)), st.integers(0, 12), st.text("[]{}\"'=,.#\n\\ a1", max_size=3))
def test_half_typed_text_is_a_bot_or_a_mistake_and_any_word_can_be_picked_into_it(place, cut, typed):
    reading = read(HUNTER[:place] + typed + HUNTER[place + cut :])
    assert bool(reading.bot) != bool(reading.mistakes)
    assert all(1 <= each.line <= reading.text.count("\n") + 1 for each in reading.mistakes)
    reading.key_at(place), reading.word_at(place), reading.starting_place
    assert selected(reading.with_rule(NEVER, place)) == "hand < 3"
    assert "risk" in reading.with_weight("risk").text
    with suppress(BadInput):
        assert "lead" in reading.with_fact("lead", (place, place)).text
