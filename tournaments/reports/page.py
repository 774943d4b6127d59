"""Standings as one web page, which needs no other file and runs no script."""

import math
from dataclasses import dataclass

import jinja2
from markupsafe import Markup

from dragonwood_tui.support.text import printable
from tournaments.reports import content
from tournaments.results.standings import Standings


@dataclass(frozen=True)
class Axis:
    """Places are percentages of a chart's width, so that it fits any screen and its text stays legible."""

    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: list[float]) -> "Axis":
        """From 0, or from below it, to a round number, in at most five steps."""
        low, high = min([0, *values]), max([0.001, *values])
        sizes = (size * 10.0**power for power in range(-4, 13) for size in (1, 2, 2.5, 5))
        step = next(size for size in sizes if math.ceil(high / size) - math.floor(low / size) <= 5)
        return cls(math.floor(low / step) * step, math.ceil(high / step) * step, step)

    def at(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def width(self, start: float, end: float) -> str:
        return self.at(self.low + max(0, end - start))

    @property
    def ticks(self) -> list[float]:
        return [self.low + n * self.step for n in range(round((self.high - self.low) / self.step) + 1)]


def as_html(standings: Standings) -> str:
    """In ASCII, so that no shell's redirection and no server's guess at an encoding can garble it."""
    page = _TEMPLATES.get_template("page.html").render(standings=standings, content=content, Axis=Axis)
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "templates"),
    autoescape=True,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
