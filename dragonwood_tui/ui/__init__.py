"""The game as a player sees it: full screen through Textual, or line by line."""
