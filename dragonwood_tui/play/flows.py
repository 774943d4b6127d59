"""Whatever takes a question or two, written once for the command line, the full screen and line by line."""

from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import fold, printable, quoted, suggest
from dragonwood_tui.words import prompts
from dragonwood_tui.words.cast import whose
from saves.player import PORTRAITS, Player
from saves.profile import NO_NAME
from saves.record import person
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
    warning = f"\n{prompts.DELETING_RESIGNS}" if account.resignation_in(path) else ""
    if await ask.confirm(prompts.delete(path.stem) + warning, "Delete it"):
        account.delete_save(path)


# The people who play here


def player_called(account: Account, name: str) -> Player:
    """Return the progress of someone who has played here. Raises `BadInput` if nobody has that name."""
    players = account.players()
    if player := next((each for each in players if each.is_called(name)), None):
        return player
    raise BadInput(f"Nobody here is called {quoted(name)}. {suggest(name, [each.name for each in players])}")


def hand_over(account: Account, name: str) -> None:
    """Make whoever has this name the player, and remember that. Someone new is added."""
    with account.editing_player(person(name).name):
        pass


async def play_as(account: Account, ask: Asker, name: str) -> None:
    """Hand over to whoever has this name, first asking if they would be new."""
    known = any(each.is_called(name) for each in account.players())
    if known or await ask.confirm(f"Nobody here is called {quoted(name)} yet.", "Add them"):
        hand_over(account, name)


async def add_player(account: Account, ask: Asker) -> None:
    """Add someone and hand over to them. A player who has so far needed no name is asked for one too."""
    if not (name := await ask.text("The new player's name:")):
        return
    name, before = person(name).name, account.progress()
    if before.name == NO_NAME and (before.collected or before.record):
        await rename_player(account, ask, "And the name of whoever has played so far:")
    hand_over(account, name)
    await choose_portrait(account, ask)


async def rename_player(account: Account, ask: Asker, question: str = "Your name:") -> None:
    """Give the player another name, under which all their progress stays."""
    if typed := await ask.text(question, "" if account.player == NO_NAME else account.player):
        name = person(typed).name
        with account.profile.edit() as data:
            data.rename(account.profile.player_in(data, account.player), name)
            data.playing = account.player = name


async def choose_portrait(account: Account, ask: Asker) -> None:
    """Let the player choose the portrait that stands for them."""
    if picked := await ask.choose(f"{whose(account.player)} portrait", {name: name for name in PORTRAITS}):
        with account.editing_player() as player:
            player.portrait = picked


async def remove_player(account: Account, ask: Asker) -> None:
    """Forget someone other than the player, and all their progress. Their saves stay."""
    others = {
        each.name: printable(each.name) for each in account.players() if not each.is_called(account.player)
    }
    name = await ask.choose("Remove whom?", {"": "Nobody", **others})
    if name and await ask.confirm(f"Remove {name}, with their rating, album and feats, for good?", "Remove"):
        notebook = account.notebook(name)
        with account.profile.edit() as data:
            data.players = [each for each in data.players if not each.is_called(name)]
            for each in data.players:
                each.rivals.pop(fold(name), None)
        notebook.path.unlink(missing_ok=True)


async def manage_players(account: Account, ask: Asker) -> None:
    """Offer to add, rename or remove someone, or to change a portrait. A guest has only that last."""
    if account.profile.owner:
        await choose_portrait(account, ask)
        return
    own = "your" if account.player == NO_NAME else whose(account.player)
    offered: dict[Callable[[Account, Asker], Awaitable[None]], str] = {
        add_player: "Add a player",
        choose_portrait: f"Change {own} portrait",
        rename_player: f"Change {own} name",
    }
    if account.players()[1:]:
        offered[remove_player] = "Remove a player"
    if flow := await ask.choose("Each player has their own progress.", offered):
        await flow(account, ask)
