"""Naming a changed bot, to keep it."""

from functools import partial

from ai.specs import BotSpec
from dragonwood_tui.lab import draft
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import capitalised, printable, quoted
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Act, ask_for_text, choose, confirm, do_nothing, reporting
from dragonwood_tui.ui.tui.screens.opponents import play_against
from dragonwood_tui.words import prompts


def ask_to_keep(screen: BaseScreen[None], bot: BotSpec, base: BotSpec, when_kept: Act) -> None:
    """Ask for a name, keep the bot under it, and offer a game against it."""
    app, account = screen.app, screen.account

    def ask(name: str, problem: str = "") -> None:
        question = "What shall your bot be called?"
        ask_for_text(screen, question, printable(name), MAX_NAME, named, capitalised(problem))

    def named(name: str) -> None:
        try:
            taken = draft.would_replace(account, name)
        except Problem as problem:
            ask(name, account.explain(problem))
            return
        if taken:
            confirm(app, account, prompts.replace_bot(name), "Replace it", partial(keep, name))
        else:
            with reporting(app, account):
                keep(name)

    def keep(name: str) -> None:
        kept = draft.keep(account, name, bot, base)
        when_kept()
        message = (
            f"{quoted(kept.name)} is kept. You will find it in New game, and in every tournament's list."
        )
        play = partial(play_against, screen, kept.name)
        choose(app, account, message, {do_nothing: "OK", play: "Play against it now"})

    ask(draft.suggest_name(account, base))
