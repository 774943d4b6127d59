"""Animations: which are on show, and when."""
