"""One terminal's place at a table: its commands, what it has selected, and the scene to draw."""
