"""What is said to a player. The full screen, the plain game and the commands share it."""
