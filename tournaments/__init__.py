"""Tournaments between bots."""

# First, so that no compiled module is loaded before its source has been checked.
import dragonwood_tui  # noqa: F401
