"""How the network teaches itself, by playing against itself."""
