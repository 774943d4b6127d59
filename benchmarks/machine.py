"""Running the real program, and reading what it wrote."""

import os
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from tests.harness.terminal import DRAGONWOOD


def tournament(*arguments: object, interpreted: bool = False, config: str = "") -> dict[str, Any]:
    """The standings of `dragonwood tournament ...`, under this config and no other."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bench.toml").write_text(config)
        subprocess.run(
            [*DRAGONWOOD, "tournament", *map(str, arguments), "--config", "bench.toml"],
            cwd=folder,
            env={**os.environ, "DRAGONWOOD_INTERPRETED": "1" if interpreted else ""},
            capture_output=True,
            check=True,
        )
        return tomllib.loads(Path(folder, "standings.toml").read_text())


def win_rate(standings: dict[str, Any], bot: str) -> str:
    """Format a bot's win rate and its interval, from parsed standings."""
    row = next(row for row in standings["standings"] if row["bot"] == bot)
    low, high = row["win_rate_interval"]
    return f"{row['win_rate']:.1%} ({low:.1%} to {high:.1%})"
