"""What guests share: tables, talk and the leaderboard. It knows nothing of SSH."""
