"""Draws the moments over a painted table. `play/animator.py` decides which are on show."""
