"""The rules of Dragonwood. Programs import them through `dragonwood_tui.api`."""

# First, so that no compiled module is loaded before its source has been checked.
from dragonwood_tui.engine import build as build
