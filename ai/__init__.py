"""The bots and the coach."""

# First, so that no compiled module is loaded before its source has been checked.
import dragonwood_tui.engine  # noqa: F401
