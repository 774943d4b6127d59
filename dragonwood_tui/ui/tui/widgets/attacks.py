"""Paints the attacks, the chance for each number of cards, and the buttons."""

from textual.geometry import Region

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import ATTACKS, SPELL, spell_out
from dragonwood_tui.engine.hand import largest_group
from dragonwood_tui.play.commands import Do, Switch, Use
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit, with_cards_coloured
from dragonwood_tui.ui.tui.widgets.keybar import ARROWS
from dragonwood_tui.ui.tui.widgets.landscape import chance_tone
from dragonwood_tui.ui.tui.widgets.layout import STRIP
from dragonwood_tui.words import aiming
from dragonwood_tui.words.cards import written

_BUTTON = 15
_ODDS = 16
_MAIN_BUTTON = "bold reverse call on ink"


def paint_attacks(grid: Grid, area: Region, scene: Scene) -> None:
    if area.height == STRIP:
        _strip(grid, area, scene)
        return
    _rows(grid, Region(area.x, area.y, area.width - _BUTTON - 1, area.height), scene)
    for row, (command, word) in enumerate(scene.buttons[: area.height]):
        button = Region(area.right - _BUTTON, area.y + row, _BUTTON, 1)
        key = scene.key(command.value)
        label = fit(f"{ARROWS.get(key, key):>5} {word}", _BUTTON - 2)
        style = _MAIN_BUTTON if command is Do.CONFIRM else "bold on panel"
        grid.put(button.x, button.y, f"[{label:{_BUTTON - 2}}]", style)
        grid.zone(button, command)


def _rows(grid: Grid, area: Region, scene: Scene) -> None:
    """Each attack's pattern, with the hand's best group for it, and its odds on the card aimed at."""
    view, selection = scene.view, scene.selection
    for kind in aiming.kinds(view):
        row = Region(area.x, area.y + kind, area.width, 1)
        attack = selection.attack_of(kind) if selection else None
        chosen = bool(attack and selection and selection.kind == kind)
        back = "on panel" if chosen else ""
        grid.fill(row, back)
        name = f"{'►' if chosen else ' '} {ATTACKS[kind].title():7}"
        x = grid.put(row.x, row.y, name, f"bold {'gold' * chosen} {back}")
        mask = attack.mask if attack else largest_group(view.held, kind) if view.held and kind != SPELL else 0
        cards, end, pattern = (
            written(spell_out(mask)),
            row.right - _ODDS * bool(attack),
            f"{PATTERNS[kind]:17} ",
        )
        if x + len(pattern) + len(cards) <= end:
            x = grid.put(x, row.y, pattern, f"muted {back}")
        grid.write(x, row.y, with_cards_coloured(fit(cards, end - x), back))
        if attack:
            _odds(grid, row, attack, scene, back)
        grid.zone(row, Switch(kind))


def _odds(grid: Grid, row: Region, attack: Capture, scene: Scene, back: str) -> None:
    if aiming.refusal(scene.view, attack):
        grid.put(row.right - _ODDS, row.y, f"{'not allowed':>15}", f"bad {back}")
        return
    (dice, need), chance = aiming.needs(scene.view, attack), scene.view.chance(attack)
    x = grid.put(row.right - _ODDS, row.y, f"{aiming.dice_in_words(dice):6} {need:2}+", f"muted {back}")
    grid.put(x, row.y, f"{percent(chance):>5}", f"bold {chance_tone(chance)} {back}")


def _strip(grid: Grid, area: Region, scene: Scene) -> None:
    """Blocks that a finger can hit: the attacks while aiming, and the buttons."""
    selection, buttons = scene.selection, scene.buttons
    kinds = aiming.kinds(scene.view) if selection and selection.target else range(0)
    if kinds and area.width < 8 * (len(kinds) + len(buttons)):
        buttons = [button for button in buttons if button[0] is not Do.RELOAD]  # it is one step back
    if not (count := len(kinds) + len(buttons)):
        return
    tab = min(16, max(7, area.width // count))
    x = area.x + max(0, area.width - tab * count) // 2
    for kind in kinds:
        assert selection
        attack, chosen = selection.attack_of(kind), selection.kind == kind
        legal = attack is not None and not aiming.refusal(scene.view, attack)
        chance = scene.view.chance(attack) if attack and legal else 0.0
        words = ATTACKS[kind].title(), f"{'►' * chosen}{percent(chance) if legal else 'no'}"
        style = "bold reverse" if chosen else f"{chance_tone(chance) if chance else 'muted'} on panel"
        _block(grid, Region(x, area.y, tab, STRIP), words, style)
        grid.zone(Region(x, area.y, tab, STRIP), Do.COUNT if chosen and legal else Switch(kind))
        x += tab
    for command, word in buttons:
        place = Region(x, area.y, min(tab, area.right - x), STRIP)
        style = _MAIN_BUTTON if command is Do.CONFIRM else "bold on panel"
        _block(grid, place, (word, scene.key(command.value)), style)
        grid.zone(place, command)
        x += tab


def _block(grid: Grid, area: Region, words: tuple[str, str], style: str) -> None:
    face = Region(area.x, area.y, area.width - 1, area.height)
    grid.fill(face, style)
    for y, word in enumerate(words, area.y):
        grid.centre(face, y, word, style)


def paint_counts(grid: Grid, area: Region, scene: Scene) -> None:
    """The chance with each number of cards."""
    selection = scene.selection
    assert selection
    steps = [(len(each.cards), percent(scene.view.chance(each))) for each in selection.counts()]
    key, now = scene.key(Do.COUNT.value), selection.cards.bit_count()
    for head, labels in (
        (" changes how many:", [f"{plural(count, 'card')} {chance}" for count, chance in steps]),
        (" cards:", [f"{count}={chance}" for count, chance in steps]),
        ("", [f"{count}={chance}" for count, chance in steps]),
    ):
        if len(key + head) + sum(len(label) + 1 for label in labels) + 4 <= area.width:
            break
    x = grid.write(area.x + 1, area.y, [(key, "bold gold"), (head, "muted")]) if head else area.x
    grid.zone(area, Do.COUNT)
    for (count, _), label in zip(steps, labels, strict=True):
        text = f" [{label}]" if count == now else f" {label}"
        end = grid.put(x, area.y, text, "bold gold" if count == now else "")
        grid.zone(Region(x, area.y, end - x, 1), Use(count))
        x = end
