"""The reference pages: keys, rules, strategy, cards, and a game's log and piles."""

from importlib.resources import files
from typing import Literal

from rich.console import Group, RenderableType
from rich.table import Table as TextTable
from rich.text import Text

from dragonwood_tui.config.cards import describe_changes
from dragonwood_tui.config.keys import AIMS, COMMANDS, HOSTED, Keymap, label
from dragonwood_tui.engine.cards import Deck
from dragonwood_tui.engine.view import View
from dragonwood_tui.words.narration import Line
from dragonwood_tui.words.position import describe_piles

_TYPING_TALKS = (
    "At a shared table and in the lobby, whatever you type is talk, and Enter says it. "
    "A key alone, such as r or 2, plays on Enter instead."
)


def markdown_of(page: Literal["rules", "winning"]) -> str:
    """The rules of the game, or how to win, in Markdown."""
    return files("dragonwood_tui.words").joinpath(f"{page}.md").read_text("utf-8")


def markdown_page(page: Literal["rules", "winning"]) -> RenderableType:
    """The same, for a terminal."""
    from rich.markdown import Markdown

    return Markdown(markdown_of(page), hyperlinks=False, code_theme="ansi_dark")


_SIGNS = (
    ("★5 +3", "points, and the bonus for having the most creatures"),
    ("♛", "who would win if the game ended now"),
    ("▲", "your new card has raised this chance"),
)


def _table(*headings: str, figures: int = 0) -> TextTable:
    """An empty table, in which this many columns after the first are figures, aligned right."""
    table = TextTable(box=None, pad_edge=False, header_style="bold underline", show_header=any(headings))
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if 0 < place <= figures else "left")
    return table


def keys_page(keys: Keymap, *, hosted: bool) -> RenderableType:
    """The player's keys, and the table's signs. With `hosted`, it includes a server's keys."""
    shown = {command: " or ".join(map(label, keys.get(command, []))) or "(menu)" for command in COMMANDS}
    lines = [
        (" ".join(shown[aim] for aim in AIMS), "aim at that card; again for another attack on it"),
        (f"{shown['left']}, {shown['right']}", "move along the Landscape or, once aiming, your hand"),
        (f"{shown['up']}, {shown['down']}", "switch between Strike, Stomp and Scream"),
    ]
    left_out = (*AIMS, "left", "right", "up", "down", *(() if hosted else HOSTED))
    lines += [(shown[name], text) for name, (_, text) in COMMANDS.items() if name not in left_out]
    table = _table("", "")
    for key, text in [*lines, ("", ""), *_SIGNS]:
        table.add_row(Text(key, "bold"), Text(text))
    talk = [Text(f"{_TYPING_TALKS}\n")] if hosted else []
    return Group(*talk, table, "", Text("Or click: cards, attacks, buttons and the bottom line all respond."))


def changed_cards(deck: Deck) -> list[str]:
    """A sentence for each card that is not as in the standard deck."""
    return [f"Changed: {name} has {changes}." for name, changes in describe_changes(deck).items()]


def cards_page(deck: Deck, *, narrow: bool) -> RenderableType:
    """Every Dragonwood card. `narrow` puts a card's three values in one column."""
    attacks = ["Needs"] if narrow else ["Strike", "Stomp", "Scream"]
    creatures = _table(
        "Creature", "Has" if narrow else "Copies", "★" if narrow else "Points", *attacks, figures=5
    )
    enhancements = _table(
        "Enhancement", *attacks, "Gives" if narrow else "Against creatures", figures=len(attacks)
    )
    events = _table("Event", "Effect")
    cards = {card.name: card for card in deck.cards}
    for name, copies, points, *figures in deck.figures:
        values = ["/".join(map(str, figures))] if narrow else [*map(str, figures)]
        if cards[name].creature:
            creatures.add_row(name, str(copies), str(points), *values)
        elif cards[name].event:
            events.add_row(name, cards[name].text)
        else:
            enhancements.add_row(name, *values, cards[name].text)
    legend = [Text("Needs: Strike/Stomp/Scream")] if narrow else []
    if changes := changed_cards(deck):
        legend.insert(0, Text("\n".join([*changes, ""])))
    return Group(*legend, creatures, "", enhancements, "", events)


def log_page(log: list[Line], first_new: int) -> RenderableType:
    """The whole log, with a bar beside the lines that are new."""
    return Text(
        "\n".join(f"{'┃' if index >= first_new else '│'} {line.text}" for index, line in enumerate(log))
    )


def piles_page(view: View, names: list[str]) -> RenderableType:
    """The discards, the captures, and the cards known to be in hands."""
    return Group(
        *(Text.assemble((f"{head}\n", "bold"), f"{text}\n") for head, text in describe_piles(view, names))
    )
