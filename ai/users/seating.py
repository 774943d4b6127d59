"""From the settings of a user's bot to one that plays."""

from dataclasses import replace
from pathlib import Path

from ai.users.code import Code
from ai.users.sandbox import SandboxedBot, check_loads
from dragonwood_tui.support.reading import read_text


def user_bot(code: Code, time_limit: float, quiet: bool = False) -> SandboxedBot:
    return SandboxedBot(code, time_limit, quiet)


def loaded(name: str, code: Code, folder: Path) -> Code:
    code = replace(code, folder=str(folder.absolute()))
    code = replace(code, source=read_text(code.path))
    check_loads(name, code)
    return code
