"""Tools for those who work on Dragonwood."""
