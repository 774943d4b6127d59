"""Paints the tray's controls: the attacks, the chance for each number of cards, and the buttons."""

from rich.cells import cell_len
from textual.geometry import Region

from ai.coach import aiming
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import ATTACKS, cards_in, spell_out
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.table.commands import Do, Switch, Use
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.play.table.selection import largest_attack
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.paint.grid import Grid, first_that_fits, with_cards_coloured
from dragonwood_tui.ui.tui.paint.keybar import key_cap
from dragonwood_tui.ui.tui.paint.landscape import chance_tone
from dragonwood_tui.ui.tui.paint.layout import ATTACK_ROWS
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT

_MIN_BUTTON_WIDTH = 14
_SHORT_PATTERNS = ("in a row", "same number", "same colour", "colour run")
_MAX_TAB_WIDTH = 28
_MIN_BLOCK_WIDTH, _MAX_BLOCK_WIDTH = 5, 15
_CROWDED_BLOCK_WIDTH = 8  # if blocks would be narrower than this, the Reload button is left out


def paint_controls(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint a row of buttons above a tab for each attack, or one strip of blocks if the area is low."""
    if area.height == ATTACK_ROWS:
        _paint_strip(grid, area, scene)
        return
    inner = area.shrink((0, 1, 0, 1))
    row, tabs = inner.split_horizontal(1)[0], inner.split_horizontal(-ATTACK_ROWS)[1]
    counts, buttons = row.split_vertical(room_beside_buttons(area, scene))
    button_width = _button_width(scene)
    for n, (command, label) in enumerate(_button_labels(scene)):
        place = Region(buttons.x + 1 + n * (button_width + 1), row.y, button_width, 1)
        _paint_button(grid, place, command, [label])
    if has_counts(scene):
        paint_counts(grid, counts, scene)
    if scene.view.seat != SPECTATOR:
        kinds = aiming.kinds(scene.view)
        width = min(_MAX_TAB_WIDTH, tabs.width // len(kinds))
        left = tabs.x + (tabs.width - width * len(kinds)) // 2
        for kind in kinds:
            _paint_tab(grid, Region(left + kind * width, tabs.y, width, tabs.height), kind, scene)


def room_beside_buttons(area: Region, scene: Scene) -> int:
    """Return the columns that the buttons leave free in their row."""
    return area.width - 2 - len(scene.buttons) * (_button_width(scene) + 1)


def _button_labels(scene: Scene) -> list[tuple[Do, str]]:
    return [(command, f"{_key_label(command, scene)} {word}") for command, word in scene.buttons]


def _button_width(scene: Scene) -> int:
    """Return the width of every button, which leaves a column on each side of the longest label."""
    return max([_MIN_BUTTON_WIDTH, *(cell_len(label) + 2 for _, label in _button_labels(scene))])


def has_counts(scene: Scene) -> bool:
    """Whether the selected attack could usefully be made with another number of cards."""
    return bool(scene.selection and not scene.replayed and len(scene.selection.counts()) > 1)


def _key_label(command: Do, scene: Scene) -> str:
    return key_cap(scene.key(command.value))


def _paint_button(grid: Grid, area: Region, command: Do, lines: list[str]) -> None:
    style = CALL_TO_ACT if command is Do.CONFIRM else "bold on button"
    grid.fill(area, style)
    if not grid.pictures and area.height == 1:  # the button's own colour may not show
        grid.put(area.x, area.y, f"[{'':{area.width - 2}}]", style)
    for y, line in enumerate(lines, area.y):
        grid.centre(area, y, line, style)
    grid.zone(area, command)


def _odds(scene: Scene, kind: int) -> tuple[str, float]:
    """Return the chance of this kind of attack on the card aimed at, in words and as a number."""
    attack = scene.selection.attack_of(kind) if scene.selection else None
    if attack is None or aiming.refusal(scene.view, attack):
        return "no", 0.0
    chance = scene.view.chance(attack)
    return percent(chance), chance


def _paint_tab(grid: Grid, area: Region, kind: int, scene: Scene) -> None:
    """Paint an attack's name, its pattern or else its chance on the target, and the best cards for it."""
    selection = scene.selection
    attack = selection.attack_of(kind) if selection else None
    aimed = bool(selection and selection.target)
    chosen = bool(attack and selection and selection.kind == kind)
    paper = "on raised" if chosen else "on tray"
    grid.fill(area, paper)
    name = ATTACKS[kind].title()
    if aimed:
        words, chance = _odds(scene, kind)
        tone = chance_tone(chance)
    else:
        words = first_that_fits(area.width - len(name) - 2, PATTERNS[kind], _SHORT_PATTERNS[kind])
        tone = "muted"
    title = (f"► {name} ", f"bold gold {paper}") if chosen else (f"{name} ", f"bold {paper}")
    grid.centre_spans(area, area.y, [title, (words, f"{tone} {paper}")])
    mask = attack.mask if attack else 0 if aimed else largest_attack(scene.view, kind)
    if len(names := written(spell_out(mask))) < area.width:
        cards = with_cards_coloured(names, paper)
    else:
        cards = [(f"{card.number} ", f"bold {card.colour[0]} {paper}") for card in cards_in(mask)]
    grid.centre_spans(area, area.y + 1, cards)
    grid.zone(area, Switch(kind))


def _paint_strip(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the buttons, and the attacks while aiming, as blocks that are large enough to tap."""
    selection, buttons = scene.selection, scene.buttons
    kinds = aiming.kinds(scene.view) if selection and selection.target else range(0)
    if kinds and area.width < _CROWDED_BLOCK_WIDTH * (len(kinds) + len(buttons)):
        buttons = [button for button in buttons if button[0] is not Do.RELOAD]  # Back brings it back
    labels = [*(ATTACKS[kind] for kind in kinds), *(word for _, word in buttons)]
    places = _block_places(area, labels) if labels else []
    for kind, place in zip(kinds, places, strict=False):
        chosen, (words, chance) = bool(selection and selection.kind == kind), _odds(scene, kind)
        paper = "on raised" if chosen else "on tray"
        grid.fill(place, paper)
        grid.centre(place, place.y, ATTACKS[kind].title(), f"{'bold gold' if chosen else 'text'} {paper}")
        grid.centre(place, place.y + 1, f"►{words}" if chosen else words, f"{chance_tone(chance)} {paper}")
        grid.zone(place, Do.COUNT if chosen and chance else Switch(kind))
    for (command, word), place in zip(buttons, places[len(kinds) :], strict=True):
        _paint_button(grid, place, command, [word, _key_label(command, scene)])


def _block_places(area: Region, labels: list[str]) -> list[Region]:
    """Return where each block goes. They are all as wide as each other, unless that would cut a label."""
    even = min(_MAX_BLOCK_WIDTH, (area.width + 1) // len(labels) - 1)
    widths = [even] * len(labels)
    if even < max(map(len, labels)):
        widths = [max(_MIN_BLOCK_WIDTH, len(label)) for label in labels]
    left = area.x + max(0, area.width + 1 - sum(widths) - len(widths)) // 2
    return [Region(left + sum(widths[:n]) + n, area.y, own, area.height) for n, own in enumerate(widths)]


def paint_counts(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the chance with each number of cards, in the longest wording that fits."""
    selection = scene.selection
    assert selection
    steps = [(len(each.cards), percent(scene.view.chance(each))) for each in selection.counts()]
    key, chosen_count = _key_label(Do.COUNT, scene), selection.cards.bit_count()
    in_words = [f"{plural(count, 'card')} {chance}" for count, chance in steps]
    in_short = [f"{count}:{chance}" for count, chance in steps]
    for head, labels in (
        (" changes how many:", in_words),
        (":", in_words),
        (" cards:", in_short),
        ("", in_short),
    ):
        texts = [
            f" [{label}]" if count == chosen_count else f" {label}"
            for (count, _), label in zip(steps, labels, strict=True)
        ]
        if cell_len(key + head + "".join(texts)) <= area.width:
            break
    x = (
        grid.write(area.x, area.y, [(key, "bold gold on tray"), (head, "muted on tray")])
        if head
        else area.x - 1
    )
    grid.zone(area, Do.COUNT)
    for (count, _), text in zip(steps, texts, strict=True):
        if x + len(text) <= area.right:
            grid.put(x, area.y, text, f"{'text' if count == chosen_count else 'muted'} on tray")
            grid.zone(Region(x, area.y, len(text), 1), Use(count))
        x += len(text)
