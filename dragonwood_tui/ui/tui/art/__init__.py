"""The game's pictures: pixel art for terminals that can show it, and text art for the rest."""
