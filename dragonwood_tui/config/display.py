"""The `[ui]` table: how the game looks, and how fast it goes."""

from typing import Literal, get_args

from msgspec import Struct

Speed = Literal["slow", "normal", "fast", "instant"]
SPEEDS: tuple[Speed, ...] = get_args(Speed)


class UiSettings(Struct):
    theme: Literal["dark", "light"] = "dark"
    speed: Speed = "normal"
    animation: bool = True
    sort: Literal["number", "colour", "color"] = "number"
    mouse: bool = True
    ascii: bool = False
    plain: bool = False
