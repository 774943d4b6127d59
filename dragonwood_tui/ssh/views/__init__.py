"""What a guest sees beyond the local game: the lobby and talk, on the full screen and line by line."""
