"""The bots and the coach. An install leaves this file out: see `SharedFolder` in setup.py."""

# First, so that no compiled module is loaded before its source has been checked.
import dragonwood_tui  # noqa: F401
