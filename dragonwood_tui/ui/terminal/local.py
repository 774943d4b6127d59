"""This process's own terminal."""

import sys

if sys.platform == "win32":
    from dragonwood_tui.ui.terminal.windows import WindowsTerminal as LocalTerminal
else:
    from dragonwood_tui.ui.terminal.posix import PosixTerminal as LocalTerminal

__all__ = ["LocalTerminal"]
