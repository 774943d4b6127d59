"""The rules of Dragonwood. Programs import them through `dragonwood_tui.api`."""
