"""The value network, and the players that are built on it."""
