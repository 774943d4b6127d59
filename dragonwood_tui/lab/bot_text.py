"""A bot as the TOML that its owner types: what each line means, and the edits that can be made for them.

The config's own parser reads it. This module only finds where in the text each rule and setting stands.
"""

import keyword
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ai import specs
from ai.players.weights import WEIGHTS
from ai.rules.facts import FACTS
from ai.rules.rule import KINDS
from ai.rules.wording import describe_rule
from ai.specs import BotSpec
from dragonwood_tui.config.printing import INDENT, heading_of, inline_table
from dragonwood_tui.config.settings import Config
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.reading import BadToml, parse_toml
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.typos import BRACKET, STRING_OR_COMMENT
from dragonwood_tui.support.text import capitalised, fold

WORD = re.compile(r"\b[A-Za-z_]\w*")
_KEY = re.compile(r"[ \t]*([\w-]+)[^=]*=[ \t]*(.*?)\s*$")
_ONE_BOT = "The editor holds one bot, under one heading such as [bots.mine]."

Span = tuple[int, int]  # of characters in the text


class Remark(NamedTuple):
    """What one line of a bot does, or what is wrong with it. A remark on the whole bot has line 0."""

    line: int
    text: str


class Edited(NamedTuple):
    """A bot's text after an edit, and the part to select, which its owner may want to type over."""

    text: str
    selected: Span


def is_editable(bot: BotSpec) -> bool:
    """Whether rules and weights are all there is to a bot."""
    return not (bot.code or bot.yardstick)


@dataclass
class _Places:
    """Where the parts of a bot stand in its text, as far as that can be told while it is being typed."""

    headings: list[Span] = field(default_factory=list)
    values: dict[str, list[Span]] = field(default_factory=dict)  # by key: its own, and those by seats
    rules: list[Span] = field(default_factory=list)
    rules_start: int = 0  # just inside the brackets of the list of rules, or 0 if there is none

    @classmethod
    def of(cls, bare: str) -> "_Places":
        """Find them in text whose strings and comments are blanked out."""
        found, depth, key, of_params = cls(), 0, "", False
        for line in re.finditer(r"(?m)^.+$", bare):
            if depth <= 0 and line[0].lstrip().startswith("["):
                found.headings.append((line.start(), line.start() + len(line[0].rstrip())))
                inner = (
                    re.search(r"\.\s*(params|seats|rules)\b", fold(line[0])) if found.headings[1:] else None
                )
                if inner:
                    found.values.setdefault(inner[1], []).append(line.span())
                of_params = bool(inner and inner[1] == "params")
                continue
            if depth <= 0 and (setting := _KEY.match(bare, *line.span())):
                key = "params" if of_params else fold(setting[1])
                found.values.setdefault(key, []).append(setting.span(2))
            for bracket in BRACKET.finditer(bare, *line.span()):
                depth += 1 if bracket[0] in "[{" else -1
                if key == "rules" and (bracket[0], depth) == ("[", 1):
                    found.rules_start = bracket.end()
                elif key == "rules" and (bracket[0], depth) == ("{", 2):
                    found.rules.append((bracket.start(), line.end()))
                elif key == "rules" and (bracket[0], depth) == ("}", 1) and found.rules:
                    found.rules[-1] = (found.rules[-1][0], bracket.end())
        return found


class BotText:
    """One reading of a bot's text. `bot` is None if there are `mistakes`.

    `remarks` has a sentence for each sound rule and each changed weight, even beside a mistake.
    """

    def __init__(self, text: str, config: Config, seats: int) -> None:
        self.text = text
        self.config = config
        self.seats = seats  # the size of table whose weights are quoted
        self.name = ""
        self.is_toml = True
        self.bot: BotSpec | None = None
        self.base: BotSpec | None = None
        self.remarks: list[Remark] = []
        self.mistakes: list[Remark] = []
        self._bare = STRING_OR_COMMENT.sub(
            lambda part: (" " if part[0][0] == "#" else '"') * len(part[0]), text
        )
        self._places = _Places.of(self._bare)
        try:
            self._read(self._table(text))
        except BadToml as error:
            assert error.typo
            self.is_toml = False
            self._blame(*error.typo)
            with suppress(BadInput, IndexError):  # its heading may still give its name
                self._table(text[slice(*self._places.headings[0])])
        except BadInput as error:
            self._blame(self._line_of(""), error)

    def _table(self, text: str) -> Toml:
        """Parse some text, note the name of its one bot, and return that bot's table."""
        data = parse_toml(text, "It")
        bots = next(iter(data.values())) if list(map(fold, data)) == ["bots"] else None
        if not isinstance(bots, dict) or [type(table) for table in bots.values()] != [dict]:
            raise BadInput(_ONE_BOT)
        ((self.name, table),) = bots.items()
        return dict(table)

    def _resolve(self, table: Toml) -> BotSpec:
        bot = specs.find(self.name, specs.resolve({self.name: table}, self.config.bots.values()))
        if not is_editable(bot):
            raise BadInput("The editor is for bots of rules and weights. Extend one, such as 'tuned'.")
        return bot

    def _read(self, table: Toml) -> None:
        """Resolve the table. If that fails, try each part alone, to find every line that is at fault."""
        try:
            self.bot = self._resolve(table)
        except BadInput:
            self._read_parts(table)
            if not self.mistakes:  # its parts are sound, but do not go together
                raise
            return
        self.base = base = self.bot.base or self.bot
        own = len(self.bot.rules) - len(base.rules)
        sentences = [describe_rule(rule, self.bot.params) for rule in self.bot.rules]
        self.remarks += [
            Remark(self._line_of_rule(index), text) for index, text in enumerate(sentences[:own])
        ]
        self.remarks += [Remark(0, f"From {base.name}: {text}") for text in sentences[own:]]
        self.remarks += self._weights(self.bot, table)
        rest = "Reloads" if base.blank else f"plays as {base.name} does"
        self.remarks.append(Remark(0, f"Otherwise it {rest}." if self.remarks else f"So far it just {rest}."))

    def _read_parts(self, table: Toml) -> None:
        def only(*keys: str) -> Toml:
            return {key: value for key, value in table.items() if fold(key) in keys}

        if not (bot := self._try(only("extends"), self._line_of("extends"))):
            return
        self.base, rules = bot.base, next(iter(only("rules").values()), None)
        for key in table if not isinstance(rules, list) else table.keys() - only("rules", "params").keys():
            if bot := self._try(only("extends") | {key: table[key]}, self._line_of(key)):
                self.remarks += self._weights(bot, {key: table[key]})
        shared, sound = only("extends", "params"), {"rules": [KINDS["never"].example.table()]}
        # With a rule that is always sound, any mistake is in the params.
        if rules and isinstance(rules, list) and self._try(shared | sound, self._line_of("params")):
            for index, rule in enumerate(rules):
                if bot := self._try(shared | {"rules": [rule]}, self._line_of_rule(index)):
                    self.remarks.append(
                        Remark(self._line_of_rule(index), describe_rule(bot.rules[0], bot.params))
                    )
        self.remarks.sort()
        self.mistakes.sort()

    def _try(self, table: Toml, line: int) -> BotSpec | None:
        try:
            return self._resolve(table)
        except BadInput as error:
            self._blame(line, error)
            return None

    def _blame(self, line: int, error: object) -> None:
        """Note a mistake, without the parser's words for where it is, or its advice to run a command."""
        where = re.escape(f"bots.{self.name}")
        advice = re.sub(rf"^\[?{where}\]?(, rule \d+)?: |{where}\.", "", str(error))
        advice = re.sub(r"`dragonwood bots --\w+` lists", "Tab goes to a list of", advice)
        self.mistakes.append(Remark(line, capitalised(re.sub(rf"^{where} ", "It ", advice))))

    def _weights(self, bot: BotSpec, table: Toml) -> Iterator[Remark]:
        for key in map(fold, table):
            if key in WEIGHTS and bot.base:
                new, old = (each.weights[self.seats][key] for each in (bot, bot.base))
                meaning = capitalised(WEIGHTS[key].partition(";")[0])
                yield Remark(self._line_of(key), f"{meaning}: {new:g}, where {bot.base.name} has {old:g}.")

    # Places

    def line_at(self, place: int) -> int:
        """Return the number of the line that holds a place in the text."""
        return self.text.count("\n", 0, place) + 1

    def _line_of(self, key: str) -> int:
        """Return the line of a key, or else of the heading."""
        return self.line_at((self._places.values.get(fold(key)) or self._places.headings or [(0, 0)])[0][0])

    def _line_of_rule(self, index: int) -> int:
        rules = self._places.rules
        return self.line_at(rules[index][0]) if index < len(rules) else self._line_of("rules")

    @property
    def starting_place(self) -> int:
        """Where the cursor begins: after the first rule, or else where one would go."""
        rules, start = self._places.rules, self._places.rules_start
        return self._end_of_line(rules[0][1] if rules else start) if start else len(self.text)

    def _end_of_line(self, place: int) -> int:
        return end if (end := self.text.find("\n", place)) >= 0 else len(self.text)

    def conditions(self) -> list[Span]:
        """Return the insides of the strings in the rules, which is where facts go."""
        strings = (
            part for rule in self._places.rules for part in STRING_OR_COMMENT.finditer(self.text, *rule)
        )
        return [(part.start() + 1, part.end() - 1) for part in strings if part[0][0] != "#"]

    def condition_at(self, place: int) -> Span | None:
        """Return the inside of the rule's string that holds a place, if one does."""
        return next(((start, end) for start, end in self.conditions() if start <= place <= end), None)

    def word_at(self, place: int) -> re.Match[str] | None:
        """Return the word that a place is in or just after."""
        words = WORD.finditer(self.text, self.text.rfind("\n", 0, place) + 1, self._end_of_line(place))
        return next((word for word in words if word.start() <= place <= word.end()), None)

    def in_rule(self, place: int) -> bool:
        """Whether a place is in a rule, or after one on its line."""
        return any(start <= place <= self._end_of_line(end) for start, end in self._places.rules)

    def key_at(self, place: int) -> str:
        """Return the first word of the rule or the line that a place is in, or ""."""
        rules = [start + 1 for start, _ in self._places.rules if start <= place]
        start = rules[-1] if self.in_rule(place) else self.text.rfind("\n", 0, place) + 1
        return fold(re.split(r"[^\w \t]", self._bare[start:], maxsplit=1)[0])

    # Edits

    def _spliced(self, span: Span, before: str, selected: str = "", after: str = "") -> Edited:
        start = span[0] + len(before)
        text = self.text[: span[0]] + before + selected + after + self.text[span[1] :]
        return Edited(text, (start, start + len(selected)))

    def _with_line(self, before: str, selected: str, after: str = "") -> Edited:
        """Add a line at the end of the bot's own table."""
        headings = self._places.headings
        end = len(self.text[: headings[1][0] if headings[1:] else None].rstrip())
        return self._spliced((end, end), f"\n{before}", selected, after)

    def with_rule(self, rule: Toml, place: int) -> Edited:
        """Add a rule after those that begin before a place, and select its condition."""
        opening, condition, rest = inline_table(rule).split('"', 2)
        before, after = f'\n{INDENT}{opening}"', f'"{rest},'
        if not self._places.rules_start:
            return self._with_line(f"rules = [{before}", condition, f"{after}\n]")
        end = max([self._places.rules_start, *(end for start, end in self._places.rules if start <= place)])
        line_end = self._end_of_line(end)
        following = self._bare[end:line_end].strip()
        comma = "," if self._bare[end - 1] == "}" and not following.startswith(",") else ""
        if following in ("", ","):  # any comment stays with its rule
            return self._spliced((end, line_end), comma + self.text[end:line_end] + before, condition, after)
        end += self._bare[end:].index(",") + 1 if following.startswith(",") else 0
        return self._spliced((end, end), comma + before, condition, f"{after}\n")

    def without_rule(self, index: int) -> Edited:
        """Remove one of the rules that the text lists, with its line if it has one to itself."""
        if index >= len(self._places.rules):
            raise BadInput("That rule is inherited. To remove it, start from the bot that has it.")
        start, end = self._places.rules[index]
        before, after = self.text[:start].rstrip(" \t"), re.sub(r"^[ \t]*,", "", self.text[end:])
        if before.endswith("\n") and after.startswith("\n"):
            before = before[:-1]
        return Edited(before + after, (len(before), len(before)))

    def with_weight(self, weight: str, value: float | None = None) -> Edited:
        """Set a weight for every size of table, and select its value. With no value, it stays as it is."""
        spans = self._places.values.get(weight, [])
        if value is None and spans:
            return Edited(self.text, spans[0])
        if self.base and self.base.blank:
            raise BadInput(f"{self.base.name} has no weights. For those, extend tuned.")
        if value is None:
            value = self.base.weights[self.seats][weight] if self.base else 0
        edited, headings = self, self._places.headings
        for start, end in reversed(spans):
            edited = BotText(edited._spliced((start, end), f"{value:g}").text, self.config, self.seats)
        if spans and not (headings[1:] and spans[0] > headings[1]):
            return edited.with_weight(weight)
        return edited._with_line(f"{weight} = ", f"{value:g}")

    def with_fact(self, fact: str, selected: Span) -> Edited:
        """Put a fact into the condition at the cursor, or else at the end of the one on its line."""
        start, end = selected
        if not (condition := self.condition_at(start)):
            on_line = [each for each in self.conditions() if self.line_at(each[0]) == self.line_at(start)]
            if not on_line:
                raise BadInput("A fact goes between a rule's quotes. Add a rule, or move to one.")
            condition = on_line[0]
            start = end = condition[1]
        elif start == end and (word := self.word_at(start)):
            is_last_fact = word[0] in FACTS and word.end() == condition[1]
            start, end = (
                (word.end(), word.end()) if is_last_fact or keyword.iskeyword(word[0]) else word.span()
            )
        before = self.text[condition[0] : start]
        follows_a_value = re.search(r"[\w.)\]']\s*$", before) and not re.search(
            r"\b(and|or|not|in)\s*$", before
        )
        gap = " " if before[-1:] not in ("", " ", "(", "-") else ""
        return self._spliced(
            (start, min(end, condition[1])), gap + ("and " if follows_a_value else "") + fact
        )

    def renamed(self, name: str) -> Edited:
        """Give a sound bot another name, in its heading and in those of its tables for sizes of table."""
        text = self.text
        for start, end in reversed(self._places.headings):
            if named := re.match(r'(\s*\[?)\[\s*[^.]+\.\s*(?:"+|[\w-]+)', self._bare[start:end]):
                text = text[:start] + named[1] + heading_of(name)[:-1] + text[start + named.end() :]
        return Edited(text, (0, 0))
