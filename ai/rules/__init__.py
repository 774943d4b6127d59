"""Rules for a bot, in a player's own words. docs/strategies.md is their manual."""
