"""The coach: it aims attacks, advises on moves and grades games. It writes no sentences."""
