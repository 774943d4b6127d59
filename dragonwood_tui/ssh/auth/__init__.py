"""Decides which keys may log in."""
