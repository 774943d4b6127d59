import asyncio
import sys
from pathlib import Path

import pytest

from dragonwood_tui.ui.plain.console import LocalConsole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_redirected_input_is_read_in_any_encoding(monkeypatch, encoding):
    Path("moves").write_text("r\nsave Zoë\n", encoding)
    console = LocalConsole()
    with Path("moves").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert [asyncio.run(console.read()) for _ in range(3)] == ["r\n", "save Zoë\n", None]
