"""Standings drawn for a terminal. The command line and a run's Details in the game both show this."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from msgspec.structs import asdict
from rich.console import Group, RenderableType
from rich.table import Table as TextTable
from rich.text import Text

from dragonwood_tui.support.text import fold, listed, plural, printable
from tournaments.results.standings import Standing, Standings, Thinking

_BAR = 20
_MAX_CROSS_TABLE = 12


def report(standings: Standings, file: str) -> RenderableType:
    """`file` is how the user would name the standings in a command."""
    if standings.comparison:
        return Group(*_comparison(standings), *_troubles(standings, file), _text(verdict(standings), "bold"))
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
        intervals = [f" ({span(each)})" for each in about.seat_win_rate_intervals]
        seats = ", ".join(
            f"{rate:.1%}{doubt}"
            for rate, doubt in zip_longest(
                about.seat_win_rates, intervals[: len(about.seat_win_rates)], fillvalue=""
            )
        )
        endings = [f"{count:,} by {how}" for how, count in asdict(about.endings).items() if count]
        parts.append(_text(f"Win rate by seat, from the first to move: {seats}."))
        parts.append(_text(f"Games ended: {listed(endings) or 'none'}."))
    parts += _troubles(standings, file)
    if run := standings.run.seconds:
        build = "compiled" if standings.run.compiled else "interpreted"
        speed = f"{about.games / run:,.0f} games/s, {about.turns / run:,.0f} turns/s"
        parts.append(_text(f"Played in {run:.2f} s: {speed}, {build}.", "dim"))
    return Group(*parts)


def verdict(standings: Standings) -> str:
    """The sentence with which a comparison ends."""
    result, games = standings.comparison, plural(standings.tournament.games, "game")
    assert result
    low, high = (f"{100 * end:+.1f}" for end in result.interval)
    points = f"{100 * result.difference:+.1f} points of win rate ({low} to {high})"
    if result.verdict == "same":
        margin = f"{100 * result.margin:g} point{'' if result.margin == 0.01 else 's'}"
        return f"{result.new} and {result.old} are the same, to within {margin}: {points}, after {games}."
    if result.verdict == "undecided":
        more = f" It needs about {result.more_games:,} more games." if result.more_games else ""
        return f"Undecided after {games}: {result.new} differs from {result.old} by {points}.{more}"
    return f"{result.new} is {result.verdict} than {result.old}: {points}, after {games}."


def span(interval: Sequence[float]) -> str:
    return f"{100 * interval[0]:.1f}-{100 * interval[1]:.1f}"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return (
        f"{1000 * seconds:.0f} ms"
        if seconds >= 0.01
        else f"{1000 * seconds:.{1 if seconds >= 0.001 else 3}f} ms"
    )


def _comparison(standings: Standings) -> list[RenderableType]:
    about, result = standings.tournament, standings.comparison
    assert result
    rivals = f"each against {listed(about.entrants[2:])}" if about.entrants[2:] else "head to head"
    title = ", ".join([f"{about.players} seats", rivals, f"seed {about.seed}", *about.variants])
    table = TextTable.grid(padding=(0, 2))
    for name, rate in zip((result.new, result.old), result.win_rates, strict=True):
        table.add_row(_text(name, "bold"), f"wins {rate:.1%}")
    return [_text(title, "bold"), table]


def _troubles(standings: Standings, file: str) -> list[RenderableType]:
    """What concerns users' own bots: their thinking time, their faults, and those left out."""
    parts: list[RenderableType] = []
    tables = standings.tournament.bots.values()
    if any(isinstance(table, dict) and {"class", "command"} & table.keys() for table in tables):
        thinking = {fold(name): clock for name, clock in standings.run.thinking.items() if clock.moves}
        parts += (
            ["", _text("Thinking time", "bold"), _thinking(standings.standings, thinking), ""]
            if thinking
            else []
        )
    for fault in standings.faults:
        forfeits = sum(row.forfeits for row in standings.standings if fold(row.bot) == fold(fault.bot))
        parts.append(
            _text(f"{fault.bot} forfeited {plural(forfeits, 'game')}. First it {fault.fault}", "red")
        )
        also = ", and see the traceback" if fault.traceback else ""
        parts.append(_text(f"  To replay that{also}: {fault.replay.replace('FILE', file)}"))
    parts += [_text(f"{entry.bot} was left out: {entry.reason}.", "yellow") for entry in standings.left_out]
    return parts


def _thinking(rows: list[Standing], thinking: dict[str, Thinking]) -> TextTable:
    table = _table(["  A move", "  Longest"])
    for row in rows:
        if clock := thinking.get(fold(row.bot)):
            table.add_row(
                str(row.rank), _text(row.bot), duration(clock.seconds / clock.moves), duration(clock.longest)
            )
    return table


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _table(headings: Iterable[str]) -> TextTable:
    table = TextTable(box=None, pad_edge=False, padding=(0, 0, 0, 1), header_style="underline")
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Bot", overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _bar(row: Standing) -> Text:
    low = min(_BAR - 1, int(row.win_rate_interval[0] * _BAR))
    doubt = max(1, round(row.win_rate_interval[1] * _BAR) - low)
    return Text.assemble(("█" * low + "░" * doubt, "green"), ("·" * (_BAR - low - doubt), "dim"))


def _ranking(rows: list[Standing]) -> TextTable:
    table = _table(["Games", "Wins", "95%", "", "Score", "Rating"])
    for row in rows:
        figures = (f"{row.games:,}", f"{row.win_rate:.1%}", f" {span(row.win_rate_interval)}", _bar(row))
        score = "·" if row.scored == 0 else f"{row.mean_score:.1f}"
        table.add_row(str(row.rank), _text(row.bot, "bold"), *figures, score, f"{row.rating:.0f}")
    return table


def _head_to_head(rows: list[Standing]) -> TextTable:
    rivals = rows[:_MAX_CROSS_TABLE]
    table = _table(f"v {rival.rank}" for rival in rivals)
    for row in rows:
        against = {fold(name): rate for name, rate in row.head_to_head.items()}
        rates = [against.get(fold(rival.bot)) for rival in rivals]
        cells = ["   ·" if rate is None else f"{100 * rate:4.{1 if len(rows) < 9 else 0}f}" for rate in rates]
        table.add_row(str(row.rank), _text(row.bot), *cells)
    return table


def _styles(rows: list[Standing], seats: int) -> TextTable:
    table = _table(["Attempts", "Hits", "Enhancements", "Dragons", *(f"Seat {n + 1}" for n in range(seats))])
    for row in rows:
        style = row.style
        figures = [
            f"{style.attempts:.1f}",
            f"{style.hit_rate:.0%}",
            f"{style.enhancements:.2f}",
            f"{style.dragons:.2f}",
        ]
        figures = ["·"] * len(figures) if row.scored == 0 else figures
        by_seat = (f"{rate:.1%}" for rate in row.seat_win_rates)
        table.add_row(str(row.rank), _text(row.bot), *figures, *by_seat)
    return table
