"""Tournaments and the bot editor, for both front ends. It loads the tournament runner: import it late."""
