"""Rules for a bot, in a player's own words. docs/strategies.md is their manual."""

from importlib.resources import files


def example_config() -> str:
    """Return the text of the config that holds the example strategies."""
    return files(__name__).joinpath("strategies.toml").read_text("utf-8")
