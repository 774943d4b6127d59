"""Text as people type it and editors save it."""

import ast
import re
import tomllib
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.reading import parse_toml, read_python, read_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r'class = "C:\Users\ann\my_bot.py:MyBot"', ["backslash", r"'C:\Users\ann\my_bot.py:MyBot'"]),
        (r'class = "bots\my_bot.py:MyBot"', ["backslash", r"'bots\my_bot.py:MyBot'"]),
        (r'class = "bots\new.py:MyBot"', ["backslash", r"'bots\new.py:MyBot'"]),
        (r'''class = "Ann's\bot.py:MyBot"''', ["Write / for each backslash"]),
        (r'command = ["node", "bin\bot.js"]', [r"'bin\bot.js'"]),
        (r'command = [".\run"]', [r"'.\run'"]),
        (r'command = ["run", "folder\"]', ["backslash"]),
        ('about = "careful”', ["curly quotes"]),
        ('about = “careful"', ["curly quotes"]),
        ("about = 'careful’", ["curly quotes"]),
        ('command = ["a”, "b"]', ["curly quotes"]),
        ('about = "careful', ["never closed"]),
        ("risk = –0.5", ["minus sign"]),
        ("risk = 0,5", ["no comma"]),
        ("risk = .5", ["digit before"]),
        ("risk\xa0= 1", ["no-break"]),
        ("\ufeffrisk = 1", ["invisible"]),
        ("risk: 1", ["= rather than"]),
        ("risk = True", ["small letters"]),
        ("extends = tuned", ["needs quotes"]),
        ("; risk = 1", ["begins with #"]),
        ("```", ["Markdown"]),
        ("r\0i\0s\0k\0", ["PowerShell"]),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n[ui]\n"])
def test_a_typo_is_named_with_its_line_and_its_fix(cli, text, words, ending):
    Path("config.toml").write_text(f"[bots.mine] # Ann’s\n{text}{ending}", "utf-8")
    cli("config").refused("config.toml, line 2: ", *words)


@pytest.mark.parametrize(
    "text",
    [
        '[tournament]\nout = "results\\test.toml"',
        '[Tournament]\nOUT = "C:\\\\runs\\final"',
        '# inline\ntournament = { out = "a\\best.toml" }',
        '[tournament]\nbots = ["tuned", "bots\\tom.py"]',
        '[game]\nseats = ["Ann", "bot:bots\\rex.py:Rex"]',
    ],
)
def test_a_path_never_gains_a_control_character(cli, text):
    Path("config.toml").write_text(text)
    cli("config", "--config", "config.toml").refused("config.toml, line 2: ", "backslash", "single quotes")


@pytest.mark.parametrize(
    "text",
    [
        '[tournament]\nout = "results\\\\test.toml"',
        "[tournament]\nout = 'results\\test.toml'",
        '[tournament]\nout = "r\\u00e9sultats \\"new\\".toml"',
        '[bots.a]\nabout = "Bold.\\nSee\\tnotes.md"',
        '[bots.a]\nparams = { out = "a\\tb.txt", class = "\\n" }',
        '[bots.a]\ncommand = ["python", "-c", "import sys\\nprint(sys.argv)"]',
        '[[faults]]\ntraceback = "Traceback\\n  File bot.py"',
    ],
)
def test_an_escape_that_may_be_meant_is_kept(text):
    assert parse_toml(text, Path("a.toml")) == tomllib.loads(text)


def test_a_path_with_a_hex_escape_of_toml_1_1_is_refused(cli):
    Path("config.toml").write_text('[bots.mine]\ncommand = ["bin\\x64.exe"]')
    cli("config").refused("config.toml, line 2: ", "backslash", r"'bin\x64.exe'")


@given(st.text("ab.\\tn\n\t\"'“# ", max_size=12), st.text("ab.\\tn\"'“# ", max_size=12))
def test_what_we_write_reads_back(text, path):
    data = {"tournament": {"out": path}, "bots": {text: {"about": text}}, "faults": [{"fault": text}]}
    written = tomli_w.dumps(data)
    assert parse_toml(written, Path("a.toml")) == data == tomllib.loads(written)  # TOML 1.0, until 3.15


def test_a_rule_may_wrap_and_end_in_a_comma():
    text = "rules = [\n  { prefer = 'dragon',  # why\n    by = 2, },\n]"
    assert parse_toml(text, "a.toml") == {"rules": [{"prefer": "dragon", "by": 2}]}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("rules = [\n{ never = 'a' }  # }\n\n{ take = 'b' },\n]", "2: a comma is missing after this rule"),
        ("rules = [{ never = 'a' } { take = 'b' }]", "1: a comma is missing after this rule"),
        ("bots = ['a' 'b']", "1: a comma is missing after this item"),
        ("rules = [\n{ prefer = 'a' by = 2 },\n]", "2: a comma is missing before by"),
        ("rules = [\n{ never = 'a',\n{ take = 'b' },\n]", "2: this { is never closed with }"),
        ("rules = [\n{ never = 'a'\n]", "2: this { is never closed with }"),
        ("params = { a = 1\nrisk = 2", "1: this { is never closed with }"),
        ("rules = [\n{ never = '[' },\nrisk = 2", "1: this [ is never closed with ]"),
        ("rules = [\n{ never = 'a' },\n", "1: this [ is never closed with ]"),
        ("rules = []\n{ never = 'a' }", "2: a rule goes between the brackets"),
        ("rules = [{ never: 'a' }]", "1: a setting takes ="),
        ("rules = [\n{ never = },\n]", "2: a value is missing"),
        ("risk = 1\nrisk = 2\n", "2: this is given twice"),
    ],
)
def test_a_missing_comma_or_bracket_is_named_on_the_line_that_lacks_it(text, advice):
    with pytest.raises(BadInput, match=re.escape(f"a.toml, line {advice}")):
        parse_toml(text, "a.toml")


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.toml", "# é\nname = 'Zoë'", 2),
        ("a.toml", "name = 'No. #1 Zoë'", 1),
        ("a.toml", 'about = """\n# é\n"""', 2),
        ("a.py", "# é\nname = 'it\\'s # é'", 2),
        ("a.py", "'''\n# é\n'''", 2),
    ],
)
def test_a_code_page_is_never_guessed_outside_comments(name, text, line):
    Path(name).write_bytes(text.encode("cp1252"))
    with pytest.raises(BadInput, match=f"line {line}: .*Windows-1252.*Save it as UTF-8"):
        (read_python if name == "a.py" else read_text)(Path(name))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name = 'Zoe'  # Zoë's\n", "cp1252"),
        ("# coding: cp1251\nname = 'Зоя'\n", "cp1251"),
        ("name = 'Зоя'\n", "utf-16"),
    ],
)
def test_a_bots_file_may_be_in_a_code_page(text, encoding):
    Path("bot.py").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert ast.dump(ast.parse(read_python(Path("bot.py")))) == ast.dump(ast.parse(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le"])
def test_a_real_replacement_character_is_kept(encoding):
    Path("a.toml").write_text("name = 'Zo\ufffd'\n", encoding)
    assert read_text(Path("a.toml")) == "name = 'Zo\ufffd'\n"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("a = 1\nb = “x”".encode("cp1252"), "line 2: .*Save it as UTF-8. Retype its curly quotes"),
        ("a = 1\nb = 2".encode("utf-16")[:-1], "line 2: this is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1: this is damaged, or is not text"),
    ],
)
def test_bytes_that_do_not_decode_are_refused_with_the_cause(data, words):
    Path("a.toml").write_bytes(data)
    with pytest.raises(BadInput, match=words):
        read_text(Path("a.toml"))
