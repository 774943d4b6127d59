"""Looking back at a game: its result, its replay and the analysis board."""
