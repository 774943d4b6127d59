"""Names the likely mistake when a class's `choose` returns something that is not an action."""

import inspect

from dragonwood_tui.engine.actions import Capture, Give, Reload
from dragonwood_tui.engine.cards import Card, ForestCard

_CAPTURE = "Return one of view.captures()"
_FOR_CLASSES: dict[type, str] = {Reload: "Write Reload()", Give: "Write Give(card)", Capture: _CAPTURE}


def not_an_action(returned: object) -> str:
    """Word the fault of a bot that returned this."""
    if isinstance(returned, type):
        what, advice = f"the class {returned.__name__}", _FOR_CLASSES.get(returned, "")
    elif inspect.isroutine(returned):
        what, advice = f"the function {getattr(returned, '__name__', '')}", "Call it, with brackets"
    else:
        what, advice = type(returned).__name__, _advice_for(returned)
    return f"returned {what}, which is not an action" + (f". {advice}" if advice else "")


def _advice_for(returned: object) -> str:
    if returned is None:
        return "Make every path through choose end in a return"
    if isinstance(returned, Card):
        return "Write Give(card)"
    if isinstance(returned, ForestCard):
        return _CAPTURE
    if inspect.iscoroutine(returned) or inspect.isgenerator(returned):
        return "Write choose without async or yield"
    return "Return one of view.actions()"
