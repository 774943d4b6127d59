"""The menu's Tournament: runs, their results, and the bot editor."""
