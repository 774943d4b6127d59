"""Draws the moments over a painted table. `play/moments/animator.py` decides which are on show."""
