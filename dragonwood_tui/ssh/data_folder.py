"""Where a server keeps its files.

host_key            the server's private SSH key
invitations.toml    the invitations, and the keys that accepted them
leaderboard.toml    the ratings
tables/             a save for each shared table
guests/             a folder of private saves for each key
"""

from pathlib import Path

import platformdirs

from dragonwood_tui.config.settings import APP


def data_folder(given: Path | None) -> Path:
    """Return the absolute path of the folder given with --data-dir, or of the default one."""
    return (given or platformdirs.user_data_path(APP, appauthor=False) / "server").absolute()
