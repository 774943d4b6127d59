"""What a run produces: standings, ratings, statistics and exported games."""
