"""Problems that a user is told of in one line, with no traceback."""

import importlib
import warnings
from types import ModuleType

from dragonwood_tui.support.extras import missing_extra
from dragonwood_tui.support.text import printable


class Problem(Exception):
    """The work could not be done."""

    exit_code = 1

    def __str__(self) -> str:
        return printable(super().__str__())


class BadInput(Problem):
    """A flag, a name or a file is at fault."""

    exit_code = 2


def cause(error: OSError) -> str:
    """Return the reason for an OSError in lower case, to go inside a sentence."""
    return (error.strerror or str(error)).lower()


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library that comes with one of our extras, or say how to get it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # asyncssh warns of old ciphers, and cma of having no plots
            return importlib.import_module(module)
    except ImportError as error:
        raise Problem(missing_extra(extra)) from error
