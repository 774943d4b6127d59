"""Tournaments and the bot editor, for both front ends. This loads the runner, so import it late."""
