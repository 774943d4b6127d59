"""The command line: flags in, results out."""

from dragonwood_tui.cli.program import main as main
