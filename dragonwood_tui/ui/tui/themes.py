"""The two themes. Cards and panels are painted with these names, and stylesheets use Textual's."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

# Styles that several parts of the table share.
CALL_TO_ACT = "bold reverse call on ink"
ALARM = "bold reverse alarm on white"

# Every colour is one of a terminal's 256, so that all terminals with that many show the same picture.
# The suits differ in lightness as well as hue, for those who cannot tell red from green.
_SHARED_COLOURS = {
    "white": "#ffffff",
    "ink": "#121212",
    "ivory": "#eeeeee",
    "moss": "#005f00",  # a creature's title band
    "alarm": "#d70000",
    "call": "#ffd75f",  # marks what is selected, and calls the player to act
    # The faces of Adventurer cards, by their initials.
    **{"R": "#d70000", "O": "#ff8700", "G": "#00875f", "B": "#0087ff", "P": "#8700af"},
    "E": "#005f87",  # and of enhancements
}
PALETTES = {
    "dark": _SHARED_COLOURS
    | {
        "felt": "#121212",  # the background, as on a card table
        "panel": "#262626",
        "raised": "#3a3a3a",  # whatever is selected
        "button": "#444444",
        # Behind the pictures of creatures, enhancements and dragons.
        **{"glade": "#303030", "pool": "#303030", "lair": "#303030"},
        "text": "#e4e4e4",
        "muted": "#9e9e9e",
        "faint": "#585858",
        "gold": "#ffd75f",
        "good": "#87ff87",
        "bad": "#ff8787",
        "creature": "#87af5f",
        "enhancement": "#5fd7ff",
        "talk": "#ffafd7",
        # The names of Adventurer cards in running text.
        **{"r": "#ff5f87", "o": "#ff8700", "g": "#5fffaf", "b": "#0087ff", "p": "#d787d7"},
    },
    "light": _SHARED_COLOURS
    | {
        "felt": "#eeeeee",
        "panel": "#ffffff",
        "raised": "#ffffd7",
        "button": "#d0d0d0",
        **{"glade": "#afd7af", "pool": "#afd7d7", "lair": "#d7d7af"},
        "text": "#1c1c1c",
        "muted": "#585858",
        "faint": "#a8a8a8",
        "gold": "#875f00",
        "good": "#005f00",
        "bad": "#af0000",
        "creature": "#008700",
        "enhancement": "#005f87",
        "talk": "#af005f",
        **{"r": "#870000", "o": "#d75f00", "g": "#00875f", "b": "#005fff", "p": "#870087"},
    },
}


@cache
def style(theme: str, words: str) -> Style:
    """Parse a style such as "bold gold on panel". Colours that it leaves out are the theme's defaults."""
    colours = PALETTES[theme]
    return Style.parse(" ".join(colours.get(word, word) for word in f"text on felt {words}".split()))


def textual_theme(name: str) -> Theme:
    """Build the Textual theme, "dark" or "light", that gives stylesheets the same colours."""
    colours = PALETTES[name]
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
        variables={"text-muted": colours["muted"], "border-blurred": colours["faint"]},
    )
