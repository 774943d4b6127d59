"""Making a user's bot from its settings, and checking that it loads."""

from dataclasses import replace
from pathlib import Path

from ai.bot import Forfeit
from ai.external.code import Code
from ai.external.sources import module_checksums
from ai.external.supervised import ClassBot, CommandBot, UserBot
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.reading import read_python


class CannotLoad(BadInput):
    """A user's bot failed to start. `reason` says why, without naming it."""

    def __init__(self, name: str, code: Code, fault: Forfeit) -> None:
        printed = (
            [line.strip() for line in fault.traceback.splitlines() if line.strip()] if code.command else []
        )
        cause = next(
            (line for line in reversed(printed) if "error" in line.lower()), printed[-1] if printed else ""
        )
        self.reason = f"it {str(fault).rstrip('.')}" + (f", saying: {cause[:200]}" if cause else "")
        self.traceback = fault.traceback
        which = "" if name.startswith(str(code)) else f" ({code})"
        super().__init__(f"The bot '{name}'{which} cannot be loaded: {self.reason}.")


def user_bot(
    code: Code,
    time_limit: float,
    game_time_limit: float = 0.0,
    *,
    name: str = "",
    quiet: bool = False,
    debug: bool = False,
) -> UserBot:
    """Make a user's bot, whose process starts with its first move.

    A `quiet` one's prints are dropped. With `debug`, a breakpoint in its code reads this process's keyboard.
    """
    kind = CommandBot if code.command else ClassBot
    return kind(name or str(code), code, time_limit, game_time_limit, quiet=quiet, debug=debug)


def loaded(name: str, code: Code, folder: Path) -> Code:
    """Find the code in `folder`, start it once, and return it ready to run. Raises `CannotLoad`."""
    code = replace(code, folder=str(folder.absolute()), modules={})
    if code.file and not code.pickled:
        code = replace(code, source=read_python(code.path))
    bot = user_bot(code, 0.0, name=name, quiet=True)
    try:
        bot.start()
    except Forfeit as fault:
        raise CannotLoad(name, code, fault) from None
    finally:
        bot.stop(gracefully=False)
    if not isinstance(bot, ClassBot):
        return replace(code, modules=module_checksums(code))
    found = bot.class_info
    modules = module_checksums(code, found["files"])
    return replace(code, class_name=found["class_name"], defaults=found["defaults"], modules=modules)
