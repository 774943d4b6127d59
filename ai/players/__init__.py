"""The built-in players that need no network."""
