"""Tries the `cluster` and `rl` extras. The install check runs this file with each new install's Python."""

import subprocess

from distributed import LocalCluster
from pettingzoo.test.api_test import api_test

from dragonwood_tui import rl

MATCH = "dragonwood tournament match tuned eager --games 4 --out cluster.toml --cluster"


def main() -> None:
    """Play a match on a local cluster, and run PettingZoo's own test of the environment."""
    with LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=1, processes=False, dashboard_address=None, host="127.0.0.1", protocol="tcp"
    ) as cluster:
        subprocess.run([*MATCH.split(), cluster.scheduler_address], check=True)
    api_test(rl.env(), num_cycles=50)


if __name__ == "__main__":
    main()
