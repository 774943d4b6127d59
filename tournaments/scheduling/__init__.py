"""Decides who plays whom, on which deals, and for how long."""
