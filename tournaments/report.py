"""Standings drawn for a terminal. The command line and the game's Standings screen both show this."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec.structs import asdict
from rich.console import Group, RenderableType
from rich.table import Table as TextTable
from rich.text import Text

from dragonwood_tui.support.text import fold, listed, plural, printable
from tournaments.standings import Row, Standings

_BAR = 20
_MAX_CROSS_TABLE = 12


def report(standings: Standings, file: str) -> RenderableType:
    """`file` is how the user would name the standings in a command."""
    about, rows = standings.tournament, standings.standings
    title = f"{plural(about.games, 'game')}, {about.players} seats, seed {about.seed}"
    parts: list[RenderableType] = [_text(", ".join([title, *about.variants]), "bold")]
    if not about.complete:
        parts.append(_text("Unfinished: run the same command with --resume to go on.", "bold yellow"))
    parts += [
        "",
        _ranking(rows),
        _text("Bars run from 0 to 100%: █ up to the 95% interval, ░ across it.", "dim"),
    ]
    parts += [
        _text(f"≈ {row.bot} and {below.bot} cannot be told apart on these games.")
        for row, below in pairwise(rows)
        if row.too_close_to_next
    ]
    if any(row.head_to_head for row in rows):
        parts += [
            "",
            _text("Head to head: % of games that the row finished ahead", "bold"),
            _head_to_head(rows),
        ]
    if about.seat_win_rates:
        parts += [
            "",
            _text("Style in a game, and win rate by seat", "bold"),
            _styles(rows, about.players),
            "",
        ]
        seats = ", ".join(f"{rate:.1%}" for rate in about.seat_win_rates)
        endings = [f"{count:,} by {how}" for how, count in asdict(about.endings).items() if count]
        parts.append(_text(f"Win rate by seat, from the first to move: {seats}."))
        parts.append(_text(f"Games ended: {listed(endings) or 'none'}."))
    for fault in standings.faults:
        forfeits = sum(row.forfeits for row in rows if fold(row.bot) == fold(fault.bot))
        parts.append(
            _text(f"{fault.bot} forfeited {plural(forfeits, 'game')}. First it {fault.fault}", "red")
        )
        parts.append(_text(f"  To replay that: {fault.replay.replace('FILE', file)}"))
    if run := standings.run.seconds:
        build = "compiled" if standings.run.compiled else "interpreted"
        speed = f"{about.games / run:,.0f} games/s, {about.turns / run:,.0f} turns/s"
        parts.append(_text(f"Played in {run:.2f} s: {speed}, {build}.", "dim"))
    return Group(*parts)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _table(headings: Iterable[str]) -> TextTable:
    table = TextTable(box=None, pad_edge=False, padding=(0, 0, 0, 1), header_style="underline")
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Bot", overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _bar(row: Row) -> Text:
    low = min(_BAR - 1, int(row.win_rate_interval[0] * _BAR))
    doubt = max(1, round(row.win_rate_interval[1] * _BAR) - low)
    return Text.assemble(("█" * low + "░" * doubt, "green"), ("·" * (_BAR - low - doubt), "dim"))


def _ranking(rows: list[Row]) -> TextTable:
    table = _table(["Games", "Wins", "95%", "", "Score", "Rating"])
    for row in rows:
        low, high = row.win_rate_interval
        figures = (f"{row.games:,}", f"{row.win_rate:.1%}", f" {100 * low:.1f}-{100 * high:.1f}", _bar(row))
        table.add_row(
            str(row.rank), _text(row.bot, "bold"), *figures, f"{row.mean_score:.1f}", f"{row.rating:.0f}"
        )
    return table


def _head_to_head(rows: list[Row]) -> TextTable:
    rivals = rows[:_MAX_CROSS_TABLE]
    table = _table(f"v {rival.rank}" for rival in rivals)
    for row in rows:
        against = {fold(name): rate for name, rate in row.head_to_head.items()}
        rates = [against.get(fold(rival.bot)) for rival in rivals]
        cells = ["   ·" if rate is None else f"{100 * rate:4.{1 if len(rows) < 9 else 0}f}" for rate in rates]
        table.add_row(str(row.rank), _text(row.bot), *cells)
    return table


def _styles(rows: list[Row], seats: int) -> TextTable:
    table = _table(["Attempts", "Hits", "Enhancements", "Dragons", *(f"Seat {n + 1}" for n in range(seats))])
    for row in rows:
        style = row.style
        figures = (f"{style.attempts:.1f}", f"{style.hit_rate:.0%}", f"{style.enhancements:.2f}")
        by_seat = (f"{rate:.1%}" for rate in row.seat_win_rates)
        table.add_row(str(row.rank), _text(row.bot), *figures, f"{style.dragons:.2f}", *by_seat)
    return table
