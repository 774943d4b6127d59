"""A review, drawn for a terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table as TextTable
from rich.text import Text

from ai.coach.hints import name_move
from ai.coach.review import Mistake, Review
from dragonwood_tui.support.text import percent, plural
from saves.record import Record

SHOWN = 3
_WIDTH = 60
_BLOCKS = " ▁▂▃▄▅▆▇█"
_COLOURS = ("green", "yellow", "cyan", "magenta")


def listed_seats(record: Record) -> list[int]:
    """Whose mistakes a review lists by default: the people's, or everyone's in a game of bots."""
    return record.people or list(range(len(record.seats)))


def graded_seats(record: Record, listed: Sequence[int]) -> list[int]:
    """A verdict on a decision hints at the hand behind it, so rivals are graded only once it is over."""
    return list(range(len(record.seats))) if record.game.over else [s for s in listed if s in record.people]


def describe_mistake(mistake: Mistake, secret: bool) -> str:
    view = mistake.view
    played, better = name_move(view, mistake.played, secret), name_move(view, mistake.better, secret)
    return (
        f"Move {mistake.move + 1} (turn {view.board.turn + 1}) cost {mistake.cost:.1%} "
        f"+/- {2 * mistake.error:.1%} of a win.\n  Played: {played}\n  Better: "
        + (f"{better}, chosen differently" if played == better else better)
    )


def _chart(review: Review, names: Sequence[str]) -> TextTable:
    turns, height = len(review.chances), 4 if len(names) == 2 else 2
    columns = [review.chances[round(x * (turns - 1) / (_WIDTH - 1))] for x in range(_WIDTH)]
    table = TextTable.grid(padding=(0, 1))
    table.add_column(max_width=10, no_wrap=True)
    table.add_column(justify="right")
    table.add_column(no_wrap=True)
    for seat, name in enumerate(names):
        for row in reversed(range(height)):
            eighths = [max(1, round(8 * height * column[seat])) - 8 * row for column in columns]
            bars = Text("".join(_BLOCKS[max(0, min(8, each))] for each in eighths), _COLOURS[seat])
            label, scale = (name, "100%") if row == height - 1 else ("", "0%" if row == 0 else "")
            label = label or (f"ends {percent(review.chances[-1][seat])}" if row == height - 2 else "")
            table.add_row(Text(label, "bold"), Text(f"{scale}┤" if scale else "│", "dim"), bars)
    table.add_row("", "", Text(f"turn 1{f'turn {max(1, turns - 1)}':>{_WIDTH - 6}}", "dim"))
    return table


def _luck_and_skill(review: Review, names: Sequence[str]) -> TextTable:
    table = TextTable(box=None, pad_edge=False, header_style="underline")
    table.add_column("", max_width=12, no_wrap=True)
    for heading in ("Luck: hits", "Odds said", "In points", "Skill: mistakes", "Their cost"):
        table.add_column(heading, justify="right")
    for seat, luck in enumerate(review.luck):
        skill = ["-", "-"]
        if (mistakes := review.mistakes.get(seat)) is not None:
            skill = [
                f"{len(mistakes)} in {review.decisions[seat]}",
                f"{sum(each.cost for each in mistakes):.0%}",
            ]
        dice = [f"{luck.hits} of {luck.attempts}", f"{luck.expected:.1f}", f"{luck.points:+.1f}"]
        table.add_row(Text(names[seat], "bold"), *dice, *skill)
    return table


def review_report(review: Review, record: Record, listed: Sequence[int]) -> RenderableType:
    parts: list[RenderableType] = [
        Text("Winning chances, if all play well", "bold"),
        _chart(review, record.names),
    ]
    parts += ["", _luck_and_skill(review, record.names)]
    for seat in listed:
        if (mistakes := review.mistakes.get(seat)) is not None:
            parts += ["", Text(f"Costliest decisions: {record.names[seat]}", "bold")]
            parts += [Text(describe_mistake(mistake, not record.game.over)) for mistake in mistakes[:SHOWN]]
            if not mistakes:
                parts.append(
                    Text(f"In {plural(review.decisions[seat], 'decision')}, none was clearly a mistake.")
                )
    if not record.game.over:
        parts += ["", Text("The game is unfinished, so no card in a hand is named.", "dim")]
    return Group(*parts)
