"""From the settings of a user's bot to one that plays."""

from dataclasses import replace
from pathlib import Path

from ai.bot import Forfeit
from ai.users.class_bot import ClassBot
from ai.users.code import Code
from ai.users.command_bot import CommandBot
from ai.users.sources import modules_of
from ai.users.supervised import UserBot
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.reading import read_python


class CannotLoad(BadInput):
    def __init__(self, name: str, code: Code, fault: Forfeit) -> None:
        said = [line.strip() for line in fault.traceback.splitlines() if line.strip()] if code.command else []
        cause = next((line for line in reversed(said) if "error" in line.lower()), said[-1] if said else "")
        self.reason = f"it {str(fault).rstrip('.')}" + (f", saying: {cause[:200]}" if cause else "")
        self.traceback = fault.traceback
        which = "" if name.startswith(str(code)) else f" ({code})"
        super().__init__(f"The bot '{name}'{which} cannot be loaded: {self.reason}.")


def user_bot(code: Code, time_limit: float, quiet: bool = False, game_time_limit: float = 0.0) -> UserBot:
    """Its process starts with its first move. A `quiet` one's prints are lost."""
    return (CommandBot if code.command else ClassBot)(code, time_limit, quiet, game_time_limit)


def loaded(name: str, code: Code, folder: Path) -> Code:
    """The code, found in this folder and ready to run. One that would forfeit every game is refused."""
    code = replace(code, folder=str(folder.absolute()), modules={})
    if code.file:
        code = replace(code, source=read_python(code.path))
    bot = user_bot(code, 0.0, quiet=True)
    try:
        bot.start()
    except Forfeit as fault:
        raise CannotLoad(name, code, fault) from None
    finally:
        bot.stop(politely=False)
    if isinstance(bot, ClassBot):
        code = replace(code, class_name=bot.found["class_name"], defaults=bot.found["defaults"])
    return replace(code, modules=modules_of(code, bot.found["files"] if isinstance(bot, ClassBot) else []))
