"""A game in progress, and a player's place at it. Nothing here draws or reads a key."""
