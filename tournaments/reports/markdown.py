"""Standings as GitHub-flavoured Markdown."""

import re

from dragonwood_tui.support.text import listed, printable
from tournaments.reports import content
from tournaments.reports.content import Figures
from tournaments.results.standings import Standings

# Punctuation that is markup anywhere, that would make a link of an address, or that would begin a list.
_MARKUP = re.compile(r"[\\`*_\[\]<>&~#$@]|:(?=//)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= )")


def as_markdown(standings: Standings) -> str:
    blocks = [f"## {_text(content.headline(standings))}"]
    blocks.append(_text(f"A {content.kind(standings)}: {', '.join(content.facts(standings))}."))
    if warning := content.warning(standings):
        blocks.append(f"**{warning}**")
    if standings.comparison:
        blocks += map(_text, content.verdict(standings))
    else:
        blocks += [_table(content.ranking(standings)), _list(content.close_calls(standings))]
    if troubles := content.troubles(standings):
        blocks += ["### Faults", _list([f"{bot} {what}" for bot, what in troubles])]
    if meetings := content.head_to_head(standings):
        lines = [(row, [_whole(share) for share in shares]) for row, shares in meetings]
        figures = Figures([f"v {row.rank}" for row, _ in meetings], lines)
        blocks += ["### Head to head", content.HEAD_TO_HEAD, _table(figures)]
    if (styles := content.styles(standings)).lines:
        blocks += ["### Style", "Means for one game.", _table(styles)]
    if (thinking := content.thinking(standings)).lines:
        blocks += ["### Thinking time", content.THINKING, _table(thinking)]
    if seats := content.seats(standings):
        rates = [
            f"{name}: {content.rate(share)}{f' ({content.span(interval)})' if interval else ''}"
            for name, share, interval in seats
        ]
        blocks += ["### Win rate by seat", _list(rates), _table(content.by_seat(standings))]
    if endings := content.endings(standings):
        ways = [f"{count:,} {content.ENDINGS[how]}" for how, count in endings]
        blocks.append(f"Games ended: {listed(ways)}.")
    blocks.append(_text(content.method(standings)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(text: str) -> str:
    """Renderers disagree on an escaped bar in a table, but not on its entity."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return _NUMBERED.sub(r"\1\\\2", escaped).replace("|", "&#124;")


def _whole(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.0f}"


def _list(items: list[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _table(figures: Figures) -> str:
    lines = [["#", "Bot", *figures.headings], ["--:", ":--", *["--:"] * len(figures.headings)]]
    lines += [[str(row.rank), _text(row.bot), *cells] for row, cells in figures.lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if figures.lines else ""
