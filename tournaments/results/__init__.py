"""What a run produces: standings, statistics, the journal and exported games."""
