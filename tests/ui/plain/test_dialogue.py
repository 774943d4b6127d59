import asyncio
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from dragonwood_tui.play.table import typeahead
from dragonwood_tui.ui.plain.dialogue import Dialogue, LocalConsole
from tests.ui.driving import in_loop


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_redirected_input_is_read_in_any_encoding(monkeypatch, encoding):
    Path("moves").write_text("r\nsave Zoë\n", encoding)
    console = LocalConsole()
    with Path("moves").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert [asyncio.run(console.read()) for _ in range(3)] == ["r\n", "save Zoë\n", None]


@pytest.mark.parametrize(("repeats", "answer"), [(0, ""), (3, "red 3")])
@in_loop
async def test_a_held_enter_answers_no_guarded_question_but_a_single_one_does(
    account, monkeypatch, no_guard, repeats, answer
):
    monkeypatch.setattr(typeahead, "REPEAT_SECONDS", 0)
    lines, waiting = ["", "red 3"], [False, *[True] * repeats, False]

    async def read():
        return lines.pop(0)

    console = SimpleNamespace(say=print, prompt=print, read=read, drop_typed_ahead=lambda: waiting.pop(0))
    assert await Dialogue(account, console, on_screen=True).ask("Which?", ignore_typed_ahead=True) == answer
