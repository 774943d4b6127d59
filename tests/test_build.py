import os
import shutil
import subprocess
import sys

import pytest

from dragonwood_tui.engine.build import COMPILED
from tests.rigging import ROOT


@pytest.mark.skipif(not COMPILED, reason="there is nothing compiled to go stale")
def test_an_edited_source_is_never_shadowed_by_its_compiled_module(tmp_path):
    for name in ("dragonwood_tui", "ai", "saves", "tournaments"):
        shutil.copytree(ROOT / name, tmp_path / name)
    code = (
        "import ai.players.yardsticks as y, dragonwood_tui.engine.piles as g; "
        "print(y.__file__[-3:], g.OPENING_HAND)"
    )

    def look():
        return subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": "."}, text=True
        )

    assert look() == ".so 5\n"
    source = tmp_path / "dragonwood_tui" / "engine" / "piles.py"
    source.write_text(source.read_text().replace("OPENING_HAND: Final = 5", "OPENING_HAND: Final = 6"))
    assert look() == ".py 6\n"
