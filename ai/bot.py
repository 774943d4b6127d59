# Compiled by mypyc.
"""What a bot is."""

from mypy_extensions import mypyc_attr

from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.view import View


@mypyc_attr(allow_interpreted_subclasses=True)
class Bot:
    """A player. Subclass it and write `choose`."""

    def choose(self, view: View) -> Action:
        """Answer the view's pending decision."""
        raise NotImplementedError(f"{type(self).__name__} has no choose(self, view) method")


@mypyc_attr(native_class=False)
class Forfeit(Exception):
    """A user's bot could not answer. The message says what it did instead."""
