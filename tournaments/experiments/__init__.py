"""Questions that are answered by playing games, from tuning a bot to what each card is worth."""
