"""Paints the table's panels: the header, the players, the log and the attacks."""

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import ATTACKS, SPELL, spell_out
from dragonwood_tui.engine.hand import largest_group
from dragonwood_tui.play.commands import Do, Switch
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.tui.widgets.cards import chance_tone
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.words import aiming
from dragonwood_tui.words.position import counted, enhancements

BUTTON = 15
_ODDS = 16


def paint_header(grid: Grid, area: Region, scene: Scene) -> None:
    board, last = scene.view.board, scene.view.last_round and scene.view.decision != "over"
    bar = "bold reverse alarm on white" if last else "on panel"
    grid.fill(area, bar)
    deck = f"Deck {board.deck_left}" + ("" if last else f" (pass {board.deck_pass}/{board.rules.passes})")
    facts = [deck, f"Wood {board.forest_left}", f"Dragons {board.dragons_left}"]
    facts.insert(0, f"!! LAST ROUND: {board.turns_left} to go !!" if last else f"Turn {board.turn + 1}")
    text = " · ".join(facts) + " "
    grid.put(area.right - len(text), area.y, text, bar)
    banner = fit(scene.banner, area.width - len(text) - 5)
    grid.put(area.x, area.y, f" ► {banner} ", "bold reverse call on ink" if scene.urgent else f"bold {bar}")


def paint_players(grid: Grid, area: Region, scene: Scene) -> None:
    view = scene.view
    players, rows = view.players, area.height // len(scene.names)
    room = min(max(8, *map(cell_len, scene.names)), max(12, area.width - 76))
    for seat, player in enumerate(players):
        y, acting = area.y + seat * rows, seat == view.board.actor and view.decision != "over"
        name = f"{'►' if acting else ' '} {fit(scene.names[seat], room)}"
        grid.put(area.x, y, name, "bold gold" if acting else "bold")
        bonus = scoring.bonus(players, player)
        figures = [
            (f" ★{player.points:2}", "bold gold"),
            (f"+{bonus}" if bonus else "  ", "gold"),
            (f" {player.creatures:2}", "bold"),
            (" caught ", "muted"),
            (f"{player.hand_size:2}", "bold"),
            (" card  " if player.hand_size == 1 else " cards ", "muted"),
        ]
        x = grid.write(area.x + 2 + room, y, figures)
        if note := scene.notes.get(seat):
            x = grid.put(x, y, f"({note}) ", "bold bad")
        owned = [card.short for card in enhancements(view, seat)]
        grid.put(x, y, _squeezed(owned, area.right - x), "enhancement")
        if rows > 1:
            creatures = counted([card for card in view.captured(seat) if card.creature])
            grid.put(area.x + 4, y + 1, fit(creatures, area.width - 5), "muted")
    grid.zone(area, Do.DISCARDS)


def _squeezed(names: list[str], width: int) -> str:
    """All the names, each cut as short as it must be."""
    for letters in (9, 5, 4, 3, 2):
        if len(text := " ".join(name[:letters] for name in names)) <= width:
            break
    return fit(text, width)


def paint_log(grid: Grid, area: Region, scene: Scene) -> None:
    """The latest lines. A bar marks those since the viewer's last turn."""
    rows: list[tuple[str, str, bool]] = []
    index = len(scene.log)
    while index and len(rows) < area.height:
        index -= 1
        line = scene.log[index]
        tone = line.tone if index >= scene.first_new - 1 else "muted"  # the viewer's own move stays bright
        rows[:0] = [(part, tone, index >= scene.first_new) for part in wrap(line.text, area.width - 3, 2)]
    for y, (text, tone, new) in enumerate(rows[max(0, len(rows) - area.height) :], area.y):
        grid.put(area.x, y, "┃" if new else "│", "gold" if new else "faint")
        grid.write(area.x + 2, y, [(text, tone)] if tone == "muted" else with_cards_coloured(text, tone))
    if area.height and index + (len(rows) > area.height) > scene.first_new:
        grid.put(area.x, area.y, "▲", "bold gold")  # there is more news above
    grid.zone(area, Do.LOG)


def paint_attacks(grid: Grid, area: Region, scene: Scene) -> None:
    """Each attack's pattern, with the hand's best group for it, and its odds on the card aimed at."""
    view, selection = scene.view, scene.selection
    for kind in aiming.kinds(view):
        row = Region(area.x, area.y + kind, area.width - BUTTON - 1, 1)
        attack = selection.attack_of(kind) if selection else None
        chosen = bool(attack and selection and selection.kind == kind)
        back = "on panel" if chosen else ""
        grid.fill(row, back)
        name = f"{'►' if chosen else ' '} {ATTACKS[kind].title():7}"
        x = grid.put(row.x, row.y, name, f"bold {'gold' * chosen} {back}")
        x = grid.put(x, row.y, f"{PATTERNS[kind]:17} ", f"muted {back}")
        cards = largest_group(view.held, kind) if view.held and kind != SPELL else 0
        if attack:
            cards = attack.mask
            _odds(grid, row, attack, scene, back)
        grid.write(x, row.y, with_cards_coloured(fit(spell_out(cards), row.right - _ODDS - x), back))
        grid.zone(row, Switch(kind))
    for row_number, (command, word) in enumerate(scene.buttons):
        button = Region(area.right - BUTTON, area.y + row_number, BUTTON, 1)
        style = "bold reverse call on ink" if command is Do.CONFIRM else "bold on panel"
        label = fit(f"{scene.key(command.value):>5} {word}", BUTTON - 2)
        grid.put(button.x, button.y, f"[{label:{BUTTON - 2}}]", style)
        grid.zone(button, command)


def _odds(grid: Grid, row: Region, attack: Capture, scene: Scene, back: str) -> None:
    if aiming.refusal(scene.view, attack):
        grid.put(row.right - _ODDS, row.y, f"{'not allowed':>15}", f"bad {back}")
        return
    (dice, need), chance = aiming.needs(scene.view, attack), scene.view.chance(attack)
    x = grid.put(row.right - _ODDS, row.y, f"{aiming.dice_in_words(dice):6} {need:2}+", f"muted {back}")
    grid.put(x, row.y, f"{percent(chance):>5}", f"bold {chance_tone(chance)} {back}")
