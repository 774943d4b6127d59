"""Whatever takes a question or two, written once for the command line, the full screen and line by line."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol, TypeVar

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import printable
from dragonwood_tui.words import prompts
from saves.store import AlreadyOpen, Damaged, restore_backup

T = TypeVar("T")


class Asker(Protocol):
    """A way to ask the player something: `Dialogs` on the full screen, and `Dialogue` line by line."""

    async def confirm(self, question: str, verb: str) -> bool:
        """Ask yes or no, with no as the default. `verb` says what yes does, as in "Delete it"."""

    async def choose(self, question: str, answers: Mapping[T, str]) -> T | None:
        """Return the answer whose label is picked, or None if the player backs out."""

    async def text(self, question: str, value: str = "", limit: int = MAX_NAME) -> str | None:
        """Return a typed line, or None if the player backs out. A screen offers `value` to edit."""


async def open_save(account: Account, ask: Asker, path: Path) -> Table | None:
    """Resume a save. Offer its backup if it is damaged, or to take it over if it is open elsewhere."""
    try:
        return account.resume(path)
    except AlreadyOpen as locked:
        agreed = await ask.confirm(locked.offer, "Take it over")
        return account.resume(path, take_over=True) if agreed else None
    except Damaged as damage:
        if not await ask.confirm(account.explain(damage.offer), "Open the backup"):
            return None
    restore_backup(path)
    return await open_save(account, ask, path)


async def rename_save(account: Account, ask: Asker, path: Path) -> Path | None:
    """Ask for a save's new name until one is accepted, and return its new path."""
    question, name = prompts.NAME_SAVE, printable(path.stem)
    while typed := await ask.text(question, name):
        try:
            return account.store.rename(path, typed)
        except Problem as refusal:
            question, name = f"{account.explain(refusal)}\n\n{prompts.NAME_SAVE}", typed
    return None


async def delete_save(account: Account, ask: Asker, path: Path) -> None:
    """Delete a save, if the player is sure."""
    if await ask.confirm(prompts.delete(path.stem), "Delete it"):
        account.store.delete(path)
