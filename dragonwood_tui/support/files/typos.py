"""The typos that people and their editors make in TOML, each with its cause and its fix."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from dragonwood_tui.support.text import fold

# Every quantifier is possessive and every closer optional, so that no input makes a scan quadratic.
STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\"]++|\\.|"(?!""))*+"{0,5}|' r"'''(?:[^']++|'(?!''))*+'{0,5}|"
    r'"(?:[^\\"\n]++|\\.)*+"?|' r"'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)  # fmt: skip
_CLOSED = re.compile(r'"(?:[^\\"]|\\.)*+"' r"|'[^']*+'")
_CURLY = "[“”„‘’‚«»″]"
_RETYPE_QUOTES = 'TOML does not take curly quotes. Retype each as a straight ".'

# What a line may hold outside its strings and its comment. The first that fits is given.
_TYPOS = [
    (_CURLY, _RETYPE_QUOTES),
    ("\0", "UTF-16 is mixed in here, as PowerShell's >> adds it. Retype the lines from here on."),
    (r"^\{\\rtf", "this is rich text. Save it as plain text."),
    ("```", "this is part of a Markdown code block. Remove its ``` lines."),
    ("[\xa0\u2007\u202f\u3000]", "this line has no-break spaces. Retype them as plain spaces."),
    ("[\u200b-\u200f\u2060\ufeff\xad]", "this line has an invisible character. Retype the line."),
    (r"^\s*(;|//)", "a comment begins with #."),
    ("[–—−]", "this line has a dash where a minus sign belongs. Retype it as -."),
    (r"=\s*[-+]?\d+,\d[\d,]*\s*$", "a number takes no comma. Write it like 0.5 or 20000."),
    (r"=\s*[-+]?\.\d", "a number needs a digit before its point, as in 0.5."),
    (r"=\s*(?!true|false)(?i:true|false|yes|no|on|off)\s*$", "write true or false, in small letters."),
    (r"=\s*(\[\s*)?(?!true\b|false\b)[^\W\d]", 'text needs quotes around it, as in theme = "dark".'),
    (r"^\s*[\w-]+\s*:", "a setting takes = rather than a colon, as in games = 200."),
]

# Elsewhere an escape such as \n may be meant: in a bot's `about` or `params`, or in a fault that we wrote.
_ALWAYS_PATHS = re.compile(r"tournament/out|(bots/[^/]*/)?class")
_SOMETIMES_PATHS = re.compile(r"tournament/bots|game/seats|(bots/[^/]*/)?command")
_LIKE_A_PATH = re.compile(r"(?s)^(bot:)?([A-Za-z]:|\.\.?)\\|^[^;=()]*\.[A-Za-z]{1,4}(:.*)?\Z")
# The escapes that a Windows path makes by accident. TOML 1.1 added \e and \xHH, as in "bin\x64".
_ACCIDENTAL_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*+)(\\[btnfrex])")


def typo_in(text: str, error: str) -> str:
    """Return the line and the typo behind an error of the parser, or "" if it is no known typo."""
    if place := re.search(r"\(at line (\d+), column \d+\)$", error):
        index = int(place[1]) - 1
    else:  # it ran off the end, perhaps in search of a quote
        opened = (match.start() for match in STRING_OR_COMMENT.finditer(text) if _is_unclosed(match[0]))
        index = text.count("\n", 0, next(opened, len(text.rstrip())))
    typo = _diagnose(text.split("\n")[index][:1000], error)
    return typo and f"line {index + 1}: {typo}"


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


def misread_path(text: str, data: dict[str, Any]) -> str:
    r"""Return the line and the advice for a path whose backslash was read as an escape, or "" if none was.

    "results\test.toml" parses, for example, but with a tab in it. `data` is the parsed `text`.
    """
    if not re.search(r"\\[btnfrex]", text):
        return ""
    strings = list(_strings(data, "", depth=3))
    paths = {value for place, value in strings if _ALWAYS_PATHS.fullmatch(place)}
    possible_paths = {value for place, value in strings if _SOMETIMES_PATHS.fullmatch(place)}
    if not (paths or possible_paths):
        return ""
    for match in STRING_OR_COMMENT.finditer(text):
        if match[0][0] == '"' and _ACCIDENTAL_ESCAPE.search(match[0]):
            parsed = _parse_string(match[0])
            meant = _parse_string(_ACCIDENTAL_ESCAPE.sub(r"\1\\\2", match[0]))
            if parsed in paths or (parsed in possible_paths and _LIKE_A_PATH.search(meant)):
                number = text.count("\n", 0, match.start()) + 1
                return f"line {number}: {_backslash_advice(meant)}"
    return ""


def _parse_string(token: str) -> str:
    return str(tomllib.loads(f"value = {token}")["value"])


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
