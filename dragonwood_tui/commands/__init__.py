"""The Click commands: flags in, results out. The work itself is done elsewhere."""
