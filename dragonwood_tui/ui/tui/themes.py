"""The two themes. Cards and panels are painted with these names, and stylesheets use Textual's."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

# Styles that several parts of the table share.
CALL_TO_ACT = "bold reverse call on ink"
ALARM = "bold reverse alarm on white"

_SHARED_COLOURS = {
    "white": "#ffffff",
    "ink": "#10140f",
    "ivory": "#fbf6e6",
    "moss": "#2a6b22",  # a creature's title band
    "alarm": "#c62828",
    "call": "#f2c14e",  # calls the player to act
    # The faces of Adventurer cards, by their initials.
    "R": "#b8322a",
    "O": "#b85c08",
    "G": "#1f7d43",
    "B": "#2763bd",
    "P": "#7d42b3",
    "E": "#17708f",  # and of one-use enhancements
}
_PALETTES = {
    "dark": {
        "felt": "#0d1511",  # the background, as on a card table
        "panel": "#1b2a21",
        "tray": "#18261e",  # under all that the viewer decides with
        "raised": "#2a3f31",  # whatever is selected
        "button": "#36503f",
        # Behind the pictures of creatures, enhancements and dragons.
        **{"glade": "#1f3527", "pool": "#193039", "lair": "#30222b"},
        "text": "#e6e9dc",
        "muted": "#98a596",
        "faint": "#55645a",
        "gold": "#f2c14e",
        "good": "#7ddf84",
        "bad": "#ff8172",
        "creature": "#7fb069",
        "enhancement": "#6cc4e6",
        "talk": "#f5a9e1",
        # The names of Adventurer cards in running text.
        **{"r": "#ff7a70", "o": "#ffab4a", "g": "#62d48a", "b": "#74a4ff", "p": "#c792f5"},
    },
    "light": {
        "felt": "#f4f1e4",
        "panel": "#e5e2cd",
        "tray": "#d9e0c3",
        "raised": "#f3e5b3",
        "button": "#b7c69c",
        **{"glade": "#d5e5bd", "pool": "#cfe4e8", "lair": "#f1dcc8"},
        "text": "#20261f",
        "muted": "#535d50",
        "faint": "#909382",
        "gold": "#8a5a00",
        "good": "#1c7430",
        "bad": "#b3261e",
        "creature": "#3c7028",
        "enhancement": "#136590",
        "talk": "#96257a",
        **{"r": "#b8322a", "o": "#a85200", "g": "#1a733d", "b": "#2158ad", "p": "#7438ab"},
    },
}


@cache
def style(theme: str, words: str) -> Style:
    """Parse a style such as "bold gold on panel". Colours that it leaves out are the theme's defaults."""
    colours = _SHARED_COLOURS | _PALETTES[theme]
    return Style.parse(" ".join(colours.get(word, word) for word in f"text on felt {words}".split()))


def textual_theme(name: str) -> Theme:
    """Build the Textual theme, "dark" or "light", that gives stylesheets the same colours."""
    colours = _PALETTES[name]
    return Theme(
        name=f"dragonwood-{name}",
        dark=name == "dark",
        primary=colours["gold"],
        secondary=colours["creature"],
        accent=colours["gold"],
        warning=colours["talk"],
        success=colours["good"],
        error=colours["bad"],
        foreground=colours["text"],
        background=colours["felt"],
        surface=colours["panel"],
        panel=colours["panel"],
        variables={"text-muted": colours["muted"]},
    )
