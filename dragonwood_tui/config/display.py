"""The `[ui]` table: how the game looks, and how fast it goes."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

Speed = Literal["slow", "normal", "fast", "instant"]
SPEEDS: tuple[Speed, ...] = get_args(Speed)


class UiSettings(Struct):
    """The `[ui]` table."""

    theme: Literal["dark", "light"] = "dark"
    speed: Speed = "normal"
    animation: bool = True
    sort: Literal["number", "colour", "color"] = "number"
    mouse: bool = True
    art: bool = True
    percentages: bool = True
    ascii: bool = False
    plain: bool = False
    tutor: bool = False
    bell: bool = True
    title: bool = True


class Setting(NamedTuple):
    """A setting as the game offers it: its label, its explanation, and the name of each value."""

    label: str
    about: str
    values: Mapping[object, str]


_SWITCH: dict[object, str] = {False: "off", True: "on"}
OFFERED = {
    "theme": Setting("Theme", "", {"dark": "dark", "light": "light"}),
    "speed": Setting("Bot speed", "how long a bot waits before it moves", {speed: speed for speed in SPEEDS}),
    "animation": Setting("Animation", "rolls, dragons and chatter", _SWITCH),
    "sort": Setting("Sort hand", "", {"number": "number", "colour": "colour"}),
    "tutor": Setting("Tutor", "asks before you make a costly move", _SWITCH),
    "percentages": Setting("Percentages", "off shows chances as dots and words", _SWITCH),
    "art": Setting("Pictures", "colour pictures, where the terminal can show them", _SWITCH),
    "ascii": Setting("ASCII only", "for a terminal that garbles boxes", _SWITCH),
    "bell": Setting("Bell", "rings for your turn at a shared table", _SWITCH),
    "title": Setting("Window title", "shows your turn at a shared table", _SWITCH),
}
