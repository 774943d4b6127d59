"""Paints the players: a panel each, a line each, or several to a line, as the room allows."""

from collections import Counter
from math import ceil

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.cards import spell_out
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.widgets.grid import THICK, THIN, Grid, Span, fit, with_cards_coloured, wrap
from dragonwood_tui.words.cards import written
from dragonwood_tui.words.position import counted, enhancements

PANEL, TALL_PANEL = 7, 16  # heights
PANEL_WIDTH = 24
_IN_HAND_FROM = 27  # columns inside a panel from which "in hand" is spelt out
# Columns from which a player's line has room for each thing.
_CREATURES_FROM, _LONG_WORD_FROM, _HAND_SIZE_FROM, _ROOMY_FROM = 18, 24, 38, 60
_SHORT_NAME, _LONG_NAME, _OPEN_HAND_NAME = 8, 12, 10  # columns for a name
_ABBREVIATIONS = (9, 5, 4, 3)  # letters for an enhancement's name, tried in turn


def paint_players(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint every player's score and captures. A click on them opens the discards."""
    seats = len(scene.names)
    across = seats if area.height >= PANEL else ceil(seats / area.height)
    width = area.width // across
    for seat in range(seats):
        x = area.x + seat % across * width
        if area.height >= PANEL:
            grid.seat_areas[seat] = Region(x, area.y, width - 1, area.height)
            _paint_panel(grid, grid.seat_areas[seat], seat, scene)
        else:
            grid.seat_areas[seat] = Region(x, area.y + seat // across, width, 1)
            _paint_line(grid, grid.seat_areas[seat], seat, scene)
    grid.zone(area, Do.DISCARDS)


def open_hands(scene: Scene) -> list[str]:
    """Return a line for each other player whose cards the viewer may see."""
    return [
        f"{fit(scene.names[seat], _OPEN_HAND_NAME)}: {written(spell_out(held))}"
        for seat, held in scene.open_hands.items()
    ]


def _acting(seat: int, scene: Scene) -> bool:
    return seat == scene.view.board.actor and not scene.over


def _score(seat: int, scene: Scene, pad: int) -> list[Span]:
    players = scene.view.players
    bonus = scoring.bonus(players, players[seat])
    return [(f"★{players[seat].points:{pad}}", "bold gold"), (f"+{bonus}" if bonus else " " * pad, "gold")]


def _paint_line(grid: Grid, area: Region, seat: int, scene: Scene) -> None:
    """Paint one player on one line, with as many figures as fit."""
    player, acting, roomy = scene.view.players[seat], _acting(seat, scene), area.width >= _ROOMY_FROM
    figures = [(" ", ""), *_score(seat, scene, 2 if area.width >= _CREATURES_FROM else 0)]
    if area.width >= _CREATURES_FROM:
        figures += [
            (f"{player.creatures:{3 if roomy else 2}}", "bold"),
            (" caught" if area.width >= _LONG_WORD_FROM else " won", "muted"),
        ]
    if area.width >= _HAND_SIZE_FROM:
        cards = " card " if player.hand_size == 1 else " cards"
        figures += [(f"{player.hand_size:{3 if roomy else 2}}", "bold"), (cards, "muted")]
    labels = [
        f"{name} {face}".strip() if roomy else name
        for name, face in zip(scene.names, scene.faces, strict=False)
    ]
    room = min(
        max(map(cell_len, labels)),
        _LONG_NAME if roomy else _SHORT_NAME,
        area.width - 1 - sum(len(t) for t, _ in figures),
    )
    note = scene.notes.get(seat)
    style = "bold gold" if acting else "bad" if note else "bold"
    pointer = "►" if acting else " "
    x = grid.put(area.x, area.y, f"{pointer} " if roomy else pointer, style)
    grid.put(x, area.y, fit(labels[seat], room), style)
    x = grid.write(x + room, area.y, figures) + 1
    if note and x + len(note) + 2 <= area.right:
        x = grid.put(x, area.y, f"({note})", "bold bad") + 1
    owned = [card.short for card in enhancements(scene.view, seat)]
    grid.put(x, area.y, _abbreviate(owned, area.right - x), "enhancement")


def _abbreviate(names: list[str], width: int) -> str:
    """Join the names, each cut as short as it must be to fit; or else say how many there are."""
    texts = [" ".join(name[:letters] for name in names) for letters in _ABBREVIATIONS]
    return next(
        (text for text in (*texts, f"{len(names)} items", f"+{len(names)}") if len(text) <= width), ""
    )


def _paint_panel(grid: Grid, area: Region, seat: int, scene: Scene) -> None:
    """Paint one player in a frame: their score, the size of their hand and their captures."""
    view, acting = scene.view, _acting(seat, scene)
    grid.box(area, "gold" if acting else "faint", THICK if acting else THIN)
    inner, note = area.shrink((1, 2, 1, 2)), scene.notes.get(seat)
    title = f"{scene.names[seat]} {f'({note})' if note else scene.faces[seat]}".strip()
    grid.put(area.x + 1, area.y, f" {fit(title, inner.width)} ", "bold gold" if acting else "bold")
    held = f"  {plural(view.players[seat].hand_size, 'card')}"
    if inner.width >= _IN_HAND_FROM:
        held += " in hand"
    grid.write(inner.x, inner.y, [*_score(seat, scene, 0), (held, "muted")])
    for y, (text, style) in enumerate(_capture_lines(view, seat, inner.width, inner.height - 1), inner.y + 1):
        grid.write(inner.x, y, with_cards_coloured(text, style))


def _capture_lines(view: View, seat: int, width: int, rows: int) -> list[Span]:
    """List a player's creatures and enhancements in as much detail as fits in this many rows."""
    creatures = [card for card in reversed(view.captured(seat)) if card.creature]
    owned = enhancements(view, seat)
    caught = wrap(
        f"{len(creatures)} caught: {counted(creatures)}" if creatures else "Nothing caught yet", width
    )
    gear = [fit(f"{card.short}: {card.text}", width) for card in owned]
    kinds = Counter(card.name for card in creatures)
    if creatures and len(kinds) + len(gear) < rows:
        points = {card.name: card.points for card in creatures}
        caught = [
            f"{len(creatures)} caught:",
            *(f" ★{points[name]} {name}{f' x{n}' if n > 1 else ''}" for name, n in kinds.items()),
        ]
        caught = [fit(line, width) for line in caught]
    if len(caught) + len(gear) > rows and owned:
        gear = wrap(" ".join(card.short for card in owned), width)[: rows - 1]
    if len(caught) + len(gear) > rows:
        caught = caught[: rows - len(gear)]
        caught[-1] = fit(f"{caught[-1]} …", width)
    style = "creature" if creatures else "muted"
    return [(line, style) for line in caught] + [(line, "enhancement") for line in gear]
