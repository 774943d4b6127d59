"""Editing a bot's rules, a line at a time."""

import re

from ai.rules.rule import KINDS, Rule
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.rulebook import (
    HOW_RULES_WORK,
    HOW_TO_WRITE,
    KIND_GUIDE,
    facts_for,
    typed_rule,
    written,
    written_value,
)
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import pick
from dragonwood_tui.support.text import fold, plural, quoted
from dragonwood_tui.words import prompts

GUIDE = """\
rule never chance < 0.75: add a rule. facts: the kinds of rule, and what they can look at.
rule 2 prefer dragon by 3: rewrite rule 2. rule 2 up, rule 2 down, rule 2 remove. undo.
param sure=0.8: a value that rules can name. param sure remove. about and some words: describe the bot.
edit risk=0.5: change a weight. edit: show the bot. try: play it against the original. keep NAME.
explain: find the habits that cost it most, each with a change to try."""

_POINTS = re.compile(r"(.*)\sby\b[\s=]*(\S*)", re.IGNORECASE)


def describe(draft: BotDraft) -> list[str]:
    """Tell a bot's rules and params, and the weights that were changed."""
    book = draft.rulebook
    return [
        f"Editing {draft.base.name}, with {prompts.changes_made(draft.count_changes())}.",
        *([f"About: {draft.about}"] if draft.about else []),
        *(
            f"Rule {n}: {book.sentence(rule)} Written: {written(rule)}"
            for n, rule in enumerate(book.rules, 1)
        ),
        *([] if book.rules else [book.obstacle or "It has no rules yet."]),
        *(f"Param {name} is {written_value(value)}." for name, value in book.params.items()),
        *(
            f"Weight {name} is {value:g}, and was {draft.original(name):g}."
            for name, value in draft.changes.items()
        ),
    ]


def explain_facts() -> list[str]:
    """Tell the kinds of rule, and every fact."""
    position = facts_for("reload")
    attempt = {name: meaning for name, meaning in facts_for("never").items() if name not in position}
    return [
        HOW_RULES_WORK,
        *(f"{kind}: {does}." for kind, (does, _) in KIND_GUIDE.items()),
        HOW_TO_WRITE,
        "Facts about an attack, which a reload rule cannot use:",
        *(f"  {name}: {meaning}." for name, meaning in attempt.items()),
        "Facts about the position:",
        *(f"  {name}: {meaning}." for name, meaning in position.items()),
    ]


def change(draft: BotDraft, word: str, rest: str) -> None:
    """Carry out `rule`, `param`, `about` or `undo`. The `rest` of the line is as typed, quotes and all."""
    book = draft.rulebook
    if word == "rule":
        _change_rule(draft, rest)
    elif word == "about":
        draft.set_about(rest)
    elif word == "undo":
        if not book.undo():
            raise BadInput("No change to a rule or a param is left to take back.")
    elif fold(rest).split()[1:] == ["remove"]:
        book.remove_param(pick(rest.split()[0], book.params, "param"))
    else:
        name, _, value = rest.partition("=")
        book.set_param(name, value)


def _change_rule(draft: BotDraft, text: str) -> None:
    book = draft.rulebook
    number, _, rest = text.partition(" ")
    if not number.isdecimal():
        book.put(len(book.rules), _rule_in(text))
        return
    if not (len(number) < 9 and 1 <= int(number) <= len(book.rules)):
        raise BadInput(f"There is no rule {quoted(number)}: the bot has {plural(len(book.rules), 'rule')}.")
    index = int(number) - 1
    match fold(rest):
        case "remove":
            book.remove(index)
        case "up":
            book.move(index, index - 1)
        case "down":
            book.move(index, index + 1)
        case _:
            book.put(index, _rule_in(rest))


def _rule_in(text: str) -> Rule:
    """Read words like "prefer dragon by 2"."""
    word, _, condition = text.strip().partition(" ")
    kind = fold(word)
    if kind not in KINDS:
        raise BadInput(f"A rule starts with one of {', '.join(KINDS)}, as in: rule never chance < 0.75")
    if kind != "prefer":
        return typed_rule(kind, condition)
    if not (parts := _POINTS.fullmatch(condition)):
        raise BadInput("End it with the points to add, as in: rule prefer dragon by 2")
    return typed_rule(kind, *parts.groups())
