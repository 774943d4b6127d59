"""Paints the attacks, the chance for each number of cards, and the buttons."""

from textual.geometry import Region

from ai.coach import aiming
from ai.coach.facts import dice_and_need
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import ATTACKS, SPELL, spell_out
from dragonwood_tui.engine.hand import largest_group
from dragonwood_tui.play.commands import Do, Switch, Use
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit, with_cards_coloured
from dragonwood_tui.ui.tui.widgets.keybar import key_cap
from dragonwood_tui.ui.tui.widgets.landscape import chance_tone
from dragonwood_tui.ui.tui.widgets.layout import STRIP
from dragonwood_tui.words.attacks import dice_in_words
from dragonwood_tui.words.cards import written

_BUTTON_WIDTH = 15
_ODDS_WIDTH = 16
_MIN_BLOCK_WIDTH, _MAX_BLOCK_WIDTH = 7, 16
_CROWDED_BLOCK_WIDTH = 8  # if blocks would be narrower than this, the Reload button is left out
_COUNTS_PADDING = 4  # the margins, and the brackets around the chosen count


def paint_attacks(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint a row for each attack with the buttons beside them, or one strip of blocks if the area is low."""
    if area.height == STRIP:
        _paint_strip(grid, area, scene)
        return
    _paint_rows(grid, Region(area.x, area.y, area.width - _BUTTON_WIDTH - 1, area.height), scene)
    inner_width = _BUTTON_WIDTH - len("[]")
    for y, (command, word) in enumerate(scene.buttons[: area.height], area.y):
        button = Region(area.right - _BUTTON_WIDTH, y, _BUTTON_WIDTH, 1)
        label = fit(f"{_key_label(command, scene):>5} {word}", inner_width)
        grid.put(button.x, y, f"[{label:{inner_width}}]", _button_style(command))
        grid.zone(button, command)


def _key_label(command: Do, scene: Scene) -> str:
    return key_cap(scene.key(command.value))


def _button_style(command: Do) -> str:
    return CALL_TO_ACT if command is Do.CONFIRM else "bold on panel"


def _paint_rows(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint each attack's pattern, the hand's best group for it, and its odds on the card aimed at."""
    view, selection = scene.view, scene.selection
    for kind in aiming.kinds(view):
        row = Region(area.x, area.y + kind, area.width, 1)
        attack = selection.attack_of(kind) if selection else None
        chosen = bool(attack and selection and selection.kind == kind)
        background = "on panel" if chosen else ""
        grid.fill(row, background)
        name = f"{'►' if chosen else ' '} {ATTACKS[kind].title():7}"
        x = grid.put(row.x, row.y, name, f"bold gold {background}" if chosen else "bold")
        mask = attack.mask if attack else largest_group(view.held, kind) if view.held and kind != SPELL else 0
        cards, pattern = written(spell_out(mask)), f"{PATTERNS[kind]:17} "
        end = row.right - _ODDS_WIDTH if attack else row.right
        if x + len(pattern) + len(cards) <= end:
            x = grid.put(x, row.y, pattern, f"muted {background}")
        grid.write(x, row.y, with_cards_coloured(fit(cards, end - x), background))
        if attack:
            _paint_odds(grid, row, attack, scene, background)
        grid.zone(row, Switch(kind))


def _paint_odds(grid: Grid, row: Region, attack: Capture, scene: Scene, background: str) -> None:
    if aiming.refusal(scene.view, attack):
        grid.put(row.right - _ODDS_WIDTH, row.y, f"{'not allowed':>15}", f"bad {background}")
        return
    (dice, need), chance = dice_and_need(scene.view, attack), scene.view.chance(attack)
    x = grid.put(row.right - _ODDS_WIDTH, row.y, f"{dice_in_words(dice):6} {need:2}+", f"muted {background}")
    grid.put(x, row.y, f"{percent(chance):>5}", f"bold {chance_tone(chance)} {background}")


def _paint_strip(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the buttons, and the attacks while aiming, as blocks that are large enough to tap."""
    selection, buttons = scene.selection, scene.buttons
    kinds = aiming.kinds(scene.view) if selection and selection.target else range(0)
    if kinds and area.width < _CROWDED_BLOCK_WIDTH * (len(kinds) + len(buttons)):
        buttons = [button for button in buttons if button[0] is not Do.RELOAD]  # Back brings it back
    if not (count := len(kinds) + len(buttons)):
        return
    block_width = min(_MAX_BLOCK_WIDTH, max(_MIN_BLOCK_WIDTH, area.width // count))
    x = area.x + max(0, area.width - block_width * count) // 2
    for kind in kinds:
        assert selection
        attack, chosen = selection.attack_of(kind), selection.kind == kind
        legal = attack is not None and not aiming.refusal(scene.view, attack)
        chance = scene.view.chance(attack) if attack and legal else 0.0
        odds = percent(chance) if legal else "no"
        words = ATTACKS[kind].title(), f"►{odds}" if chosen else odds
        style = "bold reverse" if chosen else f"{chance_tone(chance) if chance else 'muted'} on panel"
        _paint_block(grid, Region(x, area.y, block_width, STRIP), words, style)
        grid.zone(Region(x, area.y, block_width, STRIP), Do.COUNT if chosen and legal else Switch(kind))
        x += block_width
    for command, word in buttons:
        place = Region(x, area.y, min(block_width, area.right - x), STRIP)
        _paint_block(grid, place, (word, _key_label(command, scene)), _button_style(command))
        grid.zone(place, command)
        x += block_width


def _paint_block(grid: Grid, area: Region, words: tuple[str, str], style: str) -> None:
    face = Region(area.x, area.y, area.width - 1, area.height)
    grid.fill(face, style)
    for y, word in enumerate(words, area.y):
        grid.centre(face, y, word, style)


def paint_counts(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the chance with each number of cards, in the longest wording that fits."""
    selection = scene.selection
    assert selection
    steps = [(len(each.cards), percent(scene.view.chance(each))) for each in selection.counts()]
    key, chosen_count = _key_label(Do.COUNT, scene), selection.cards.bit_count()
    for head, labels in (
        (" changes how many:", [f"{plural(count, 'card')} {chance}" for count, chance in steps]),
        (" cards:", [f"{count}={chance}" for count, chance in steps]),
        ("", [f"{count}={chance}" for count, chance in steps]),
    ):
        if len(key + head) + sum(len(label) + 1 for label in labels) + _COUNTS_PADDING <= area.width:
            break
    x = grid.write(area.x + 1, area.y, [(key, "bold gold"), (head, "muted")]) if head else area.x
    grid.zone(area, Do.COUNT)
    for (count, _), label in zip(steps, labels, strict=True):
        text = f" [{label}]" if count == chosen_count else f" {label}"
        end = grid.put(x, area.y, text, "bold gold" if count == chosen_count else "")
        grid.zone(Region(x, area.y, end - x, 1), Use(count))
        x = end
