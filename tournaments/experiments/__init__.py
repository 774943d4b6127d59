"""Questions that are answered by playing games: sweeps, tuning, checking a bot and replaying a game."""
