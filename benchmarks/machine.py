"""What the benchmarks share: running the real program, and wording their figures."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import tomli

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
        return tomli.loads(Path(folder, "standings.toml").read_text())


def median_and_range(ratios: Iterable[float], decimals: int = 2) -> str:
    """Format the ratios of several rounds, like "1.04 (0.98 to 1.10)"."""
    ordered = sorted(ratios)
    return f"{median(ordered):.{decimals}f} ({ordered[0]:.{decimals}f} to {ordered[-1]:.{decimals}f})"


def mean_and_error(shares: Sequence[float]) -> str:
    """Format the mean of independent shares with its 95% interval, like "61.0% +/- 2.1%"."""
    return f"{fmean(shares):.1%} +/- {1.96 * stdev(shares) / len(shares) ** 0.5:.1%}"


def win_rate(standings: dict[str, Any], bot: str) -> str:
    """Format a bot's win rate and its interval, from parsed standings."""
    row = next(row for row in standings["standings"] if row["bot"] == bot)
    low, high = row["win_rate_interval"]
    return f"{row['win_rate']:.1%} ({low:.1%} to {high:.1%})"
