"""Paints the players: a panel each, a line each, or several to a line, as the room allows."""

from collections import Counter

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.cards import spell_out
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.widgets.grid import THICK, THIN, Grid, Span, fit, with_cards_coloured, wrap
from dragonwood_tui.words.cards import written
from dragonwood_tui.words.position import counted, enhancements

PANEL, TALL_PANEL = 7, 16  # heights
PANEL_WIDTH = 24


def paint_players(grid: Grid, area: Region, scene: Scene) -> None:
    seats = len(scene.names)
    across = seats if area.height >= PANEL else -(-seats // area.height)
    width = area.width // across
    for seat in range(seats):
        x = area.x + seat % across * width
        if area.height >= PANEL:
            _panel(grid, Region(x, area.y, width - 1, area.height), seat, scene)
        else:
            _line(grid, Region(x, area.y + seat // across, width, 1), seat, scene)
    grid.zone(area, Do.DISCARDS)


def open_hands(scene: Scene) -> list[str]:
    return [
        f"{fit(scene.names[seat], 10)}: {written(spell_out(held))}" for seat, held in scene.open_hands.items()
    ]


def _acting(seat: int, scene: Scene) -> bool:
    return seat == scene.view.board.actor and not scene.over


def _score(seat: int, scene: Scene, pad: int) -> list[Span]:
    players = scene.view.players
    bonus = scoring.bonus(players, players[seat])
    return [(f"★{players[seat].points:{pad}}", "bold gold"), (f"+{bonus}" if bonus else " " * pad, "gold")]


def _line(grid: Grid, area: Region, seat: int, scene: Scene) -> None:
    player, acting, roomy = scene.view.players[seat], _acting(seat, scene), area.width >= 60
    figures = [(" ", ""), *_score(seat, scene, 2 if area.width >= 18 else 0)]
    if area.width >= 18:
        figures += [
            (f"{player.creatures:{3 if roomy else 2}}", "bold"),
            (" caught" if area.width >= 24 else " won", "muted"),
        ]
    if area.width >= 38:
        cards = " card " if player.hand_size == 1 else " cards"
        figures += [(f"{player.hand_size:{3 if roomy else 2}}", "bold"), (cards, "muted")]
    labels = [
        f"{name} {face}".strip() if roomy else name
        for name, face in zip(scene.names, scene.faces, strict=False)
    ]
    room = min(
        max(map(cell_len, labels)), 12 if roomy else 8, area.width - 1 - sum(len(t) for t, _ in figures)
    )
    note = scene.notes.get(seat)
    style = "bold gold" if acting else "bad" if note else "bold"
    x = grid.put(area.x, area.y, ("►" if acting else " ") + " " * roomy, style)
    grid.put(x, area.y, fit(labels[seat], room), style)
    x = grid.write(x + room, area.y, figures) + 1
    if note and x + len(note) + 2 <= area.right:
        x = grid.put(x, area.y, f"({note})", "bold bad") + 1
    owned = [card.short for card in enhancements(scene.view, seat)]
    grid.put(x, area.y, _squeezed(owned, area.right - x), "enhancement")


def _squeezed(names: list[str], width: int) -> str:
    """All the names, each cut as short as it must be; or else how many they are."""
    texts = [" ".join(name[:letters] for name in names) for letters in (9, 5, 4, 3)]
    return next(
        (text for text in (*texts, f"{len(names)} items", f"+{len(names)}") if len(text) <= width), ""
    )


def _panel(grid: Grid, area: Region, seat: int, scene: Scene) -> None:
    view, acting = scene.view, _acting(seat, scene)
    grid.box(area, "gold" if acting else "faint", THICK if acting else THIN)
    inner, note = area.shrink((1, 2, 1, 2)), scene.notes.get(seat)
    title = f"{scene.names[seat]} {f'({note})' if note else scene.faces[seat]}".strip()
    grid.put(area.x + 1, area.y, f" {fit(title, inner.width)} ", "bold gold" if acting else "bold")
    held = f"  {plural(view.players[seat].hand_size, 'card')}" + " in hand" * (inner.width > 26)
    grid.write(inner.x, inner.y, [*_score(seat, scene, 0), (held, "muted")])
    creatures = [card for card in reversed(view.captured(seat)) if card.creature]
    owned, room = enhancements(view, seat), inner.height - 1
    caught = wrap(
        f"{len(creatures)} caught: {counted(creatures)}" if creatures else "Nothing caught yet", inner.width
    )
    gear = [fit(f"{card.short}: {card.text}", inner.width) for card in owned]
    kinds = Counter(card.name for card in creatures)
    if creatures and len(kinds) + len(gear) < room:
        points = {card.name: card.points for card in creatures}
        caught = [
            f"{len(creatures)} caught:",
            *(f" ★{points[name]} {name}{f' x{n}' * (n > 1)}" for name, n in kinds.items()),
        ]
        caught = [fit(line, inner.width) for line in caught]
    if len(caught) + len(gear) > room and owned:
        gear = wrap(" ".join(card.short for card in owned), inner.width)[: room - 1]
    if len(caught) + len(gear) > room:
        caught = caught[: room - len(gear)]
        caught[-1] = fit(f"{caught[-1]} …", inner.width)
    lines = [(line, "creature" if creatures else "muted") for line in caught] + [
        (g, "enhancement") for g in gear
    ]
    for y, (text, style) in enumerate(lines, inner.y + 1):
        grid.write(inner.x, y, with_cards_coloured(text, style))
