"""The typos that people and their editors make in TOML, each with its cause and its fix."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomli

from dragonwood_tui.support.text import fold

# Every quantifier is possessive and every closer optional, so that no input makes a scan quadratic.
STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\"]++|\\.|"(?!""))*+"{0,5}|' r"'''(?:[^']++|'(?!''))*+'{0,5}|"
    r'"(?:[^\\"\n]++|\\.)*+"?|' r"'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)  # fmt: skip
BRACKET = re.compile(r"[\[\]{}]")
_CLOSERS = {"[": "]", "{": "}"}
_CLOSED = re.compile(r'"(?:[^\\"]|\\.)*+"' r"|'[^']*+'")
_CURLY = "[“”„‘’‚«»″]"
_RETYPE_QUOTES = 'TOML does not take curly quotes. Retype each as a straight ".'

# What a line may hold outside its strings and its comment. The first that fits is given.
_TYPOS = [
    (_CURLY, _RETYPE_QUOTES),
    ("\0", "UTF-16 is mixed in here, as PowerShell's >> adds it. Retype the lines from here on."),
    ("```", "this is part of a Markdown code block. Remove its ``` lines."),
    ("[\xa0\u2007\u202f\u3000]", "this line has no-break spaces. Retype them as plain spaces."),
    ("[\u200b-\u200f\u2060\ufeff\xad]", "this line has an invisible character. Retype the line."),
    (r"^\s*(;|//)", "a comment begins with #."),
    ("[–—−]", "this line has a dash where a minus sign belongs. Retype it as -."),
    (r"=\s*[-+]?\d+,\d[\d,]*\s*$", "a number takes no comma. Write it like 0.5 or 20000."),
    (r"=\s*[-+]?\.\d", "a number needs a digit before its point, as in 0.5."),
    (r"=\s*(?!true|false)(?i:true|false|yes|no|on|off)\s*$", "write true or false, in small letters."),
    (r"=\s*(\[\s*)?(?!true\b|false\b)[^\W\d]", 'text needs quotes around it, as in theme = "dark".'),
    (r"(^|[{,])\s*[\w-]+\s*:", "a setting takes = rather than a colon, as in games = 200."),
    (r"=\s*([,}]|$)", "a value is missing after the =."),
]

# Elsewhere an escape such as \n may be meant: in a bot's `about` or `params`, or in a fault that we wrote.
_ALWAYS_PATHS = re.compile(r"tournament/out|(bots/[^/]*/)?class")
_SOMETIMES_PATHS = re.compile(r"tournament/bots|game/seats|(bots/[^/]*/)?command")
_LIKE_A_PATH = re.compile(r"(?s)^(bot:)?([A-Za-z]:|\.\.?)\\|^[^;=()]*\.[A-Za-z]{1,4}(:.*)?\Z")
# The escapes that a Windows path makes by accident. TOML 1.1 added \e and \xHH, as in "bin\x64".
_ACCIDENTAL_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*+)(\\[btnfrex])")


class Typo(NamedTuple):
    """A slip, by the number of its line, and what to do about it."""

    line: int
    advice: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.advice}"


def typo_in(error: tomli.TOMLDecodeError) -> Typo | None:
    """Return the typo behind an error of the parser, if it is a known one."""
    text, place = error.doc, error.pos
    if place >= len(text):  # it ran off the end, perhaps in search of a quote
        opened = (match.start() for match in STRING_OR_COMMENT.finditer(text) if _is_unclosed(match[0]))
        place = next(opened, len(text.rstrip()))
    line = _line_at(text, place)
    if advice := _diagnose(text.split("\n")[line - 1][:1000], error.msg):
        return Typo(line, advice)
    return _misplaced(error)


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _misplaced(error: tomli.TOMLDecodeError) -> Typo | None:
    """Find a comma or a bracket that is missing, which the parser notices only at what comes next."""
    text, rest = error.doc, error.doc[error.pos : error.pos + 1000]
    before = STRING_OR_COMMENT.sub(
        lambda match: (" " if match[0][0] == "#" else "s") * len(match[0]), text[: error.pos]
    ).rstrip()
    opened: list[int] = []
    for match in BRACKET.finditer(before):
        opened = [*opened, match.start()] if match[0] in "[{" else opened[:-1]
    if re.match("Cannot (overwrite|declare)|Duplicate", error.msg):
        return Typo(_line_at(text, len(before)), "this is given twice. Keep one.")
    if not opened:
        outside = rest.startswith("{") and error.msg == "Invalid statement"
        return Typo(error.lineno, "a rule goes between the brackets of rules = [ ].") if outside else None
    if error.msg == "Unclosed array" and re.match(r"""[{"'\d]""", rest):
        item = (
            "rule"
            if before.endswith("}") and re.search(r"(?i)rules\s*=\s*$", before[: opened[-1]])
            else "item"
        )
        return Typo(_line_at(text, len(before)), f"a comma is missing after this {item}.")
    is_key = re.match(r"[\w-]+\s*=", rest)
    if error.msg == "Unclosed inline table" and is_key and "}" in rest.partition("{")[0]:
        return Typo(_line_at(text, len(before)), f"a comma is missing before {is_key[0].rstrip('= ')}.")
    if error.msg.startswith("Unclosed") or not rest or rest[0] in "{]" or is_key:
        bracket = before[opened[-1]]
        return Typo(_line_at(text, opened[-1]), f"this {bracket} is never closed with {_CLOSERS[bracket]}.")
    return None


def _is_unclosed(token: str) -> bool:
    return not token.startswith(("#", '"""', "'''")) and not _CLOSED.fullmatch(token)


def _diagnose(line: str, error: str) -> str:
    """Return the advice for the line that the parser refused, or ""."""
    strings = [match[0] for match in STRING_OR_COMMENT.finditer(line) if match[0][0] != "#"]
    unclosed = any(map(_is_unclosed, strings))
    if unclosed and re.search(_CURLY, "".join(strings)):
        return _RETYPE_QUOTES
    if re.search("Unescaped|hex value|scalar value", error) or (unclosed and '\\"' in line):
        path = next((each for each in strings if each[0] == '"' and "\\" in each), '"C:\\my\\file"')
        return _backslash_advice(path.strip('"'))
    bare = STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else '""', line)
    typo = next((advice for pattern, advice in _TYPOS if re.search(pattern, bare)), "")
    return typo or ("a quote is opened and never closed." if unclosed else "")


def misread_path(text: str, data: dict[str, Any]) -> Typo | None:
    r"""Find a path whose backslash was read as an escape.

    "results\test.toml" parses, for example, but with a tab in it. `data` is the parsed `text`.
    """
    if not re.search(r"\\[btnfrex]", text):
        return None
    strings = list(_strings(data, "", depth=3))
    paths = {value for place, value in strings if _ALWAYS_PATHS.fullmatch(place)}
    possible_paths = {value for place, value in strings if _SOMETIMES_PATHS.fullmatch(place)}
    if not (paths or possible_paths):
        return None
    for match in STRING_OR_COMMENT.finditer(text):
        if match[0][0] == '"' and _ACCIDENTAL_ESCAPE.search(match[0]):
            parsed = _parse_string(match[0])
            meant = _parse_string(_ACCIDENTAL_ESCAPE.sub(r"\1\\\2", match[0]))
            if parsed in paths or (parsed in possible_paths and _LIKE_A_PATH.search(meant)):
                return Typo(_line_at(text, match.start()), _backslash_advice(meant))
    return None


def _parse_string(token: str) -> str:
    return str(tomli.loads(f"value = {token}")["value"])


def _strings(table: dict[str, Any], above: str, depth: int) -> Iterator[tuple[str, str]]:
    """Yield each string down to `depth` tables deep, with its place, such as "tournament/out"."""
    for key, value in table.items():
        place = above + fold(key).replace("/", "")
        if isinstance(value, dict) and depth > 1:
            yield from _strings(value, f"{place}/", depth - 1)
        yield from (
            (place, each) for each in (value if isinstance(value, list) else [value]) if type(each) is str
        )


def _backslash_advice(path: str) -> str:
    cause = "between double quotes a backslash begins an escape, such as \\t for a tab."
    if "'" in path or len(path) > 150:
        return f"{cause} Write / for each backslash."
    return f"{cause} Use single quotes, as in '{path}', or write / for each backslash."
