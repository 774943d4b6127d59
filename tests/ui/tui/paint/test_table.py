"""The table at every size that can be played in: nothing is clipped, and every move is within reach."""

import re
from collections import Counter

import pytest

from dragonwood_tui.api import Capture, Give
from dragonwood_tui.engine.board import LIMIT
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.play.table.commands import Aim, Do, Pick, Switch
from dragonwood_tui.play.table.scene import Remark
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.layout import fits
from dragonwood_tui.ui.tui.paint.table import paint_table
from tests.play.seating import Place
from tests.rigging import played, rigged
from tests.ui.tui.paint.painting import painted

WIDTHS = [40, 41, 46, 47, 48, 56, 60, 73, 74, 79, 80, 81, 84, 99, 123, 124, 134, 135, 400]
SIZES = [
    (w, h)
    for w in WIDTHS
    for h in [*range(16, 34), 36, 39, 44, 50, 150]
    if fits(w, h) and (h < 25 or (w + h) % 2)  # every low window, and half of the taller ones
]
HINT = "Hint: " + "a few words " * 12


def fullest(decision="turn"):
    """Build the position that takes the most room to show."""
    cards = "R10 O10 G10 B10 P10 R11 O11 G11 R12"
    if decision == "discard":
        cards += " O12 G12 B12 P12 B11 P11"
    record = rigged(
        *(cards, "", "", ""),
        names=("A very long name indeed", "tuned", "eager", "easy"),
        landscape="Orange Bats Ants Bear Python",
        forest="",
        owns=[
            "Sword Spinach Disguise Cloak Unicorn Mushroom Bunny Bolt Potion Ogre Glob Troll",
            "Shadow Wolves",
        ],
        variants=["dragon_spell"],
    )
    if decision == "discard":
        record.game.board.decision = LIMIT
    return record


class CheckedGrid(Grid):
    """A grid that fails the test if any text is painted beyond its edges."""

    def put(self, x, y, text, style=""):
        end = super().put(x, y, text, style)
        assert not text.strip() or (x >= 0 and end <= self.width and 0 <= y < self.height), text
        return end

    def paste(self, x, y, part):
        assert self.region.contains_region(part.region.translate((x, y)))
        super().paste(x, y, part)

    def text_in(self, area=None):
        rows = (
            self.rows
            if area is None
            else [row[area.x : area.right] for row in self.rows[area.y : area.bottom]]
        )
        return " ".join("".join(cell for cell, _ in row) for row in rows)

    def reach(self):
        """How many cells give each command."""
        cells = {(x, y): to for area, to in self.zones for x in area.column_range for y in area.line_range}
        return Counter(cells.values())


@pytest.mark.parametrize("state", ["turn", "aimed", "hinted", "discard"])
def test_the_fullest_table_shows_all_that_a_decision_needs_at_every_size(account, state):
    ann = Place(account, fullest("discard" if state == "discard" else "turn"))
    if state in ("aimed", "hinted"):
        ann.do(Aim(0))
    ann.controller.remark = Remark(HINT) if state == "hinted" else None
    scene = ann.scene
    for width, height in SIZES:
        grid = CheckedGrid(width, height - 1, pictures=(width + height // 2) % 3 > 0)
        paint_table(grid, scene)
        text, zones, reach = (
            " ".join(grid.text_in().split()),
            {to: area for area, to in grid.zones},
            grid.reach(),
        )
        where = f"{width}x{height}: {text}"
        assert scene.prompt.strip() in text and scene.aside in text.replace(" Enter Attack", ""), where
        assert "★14 +3" in grid.text_in(grid.seat_areas[0]) and "★7" in grid.text_in(grid.seat_areas[1]), (
            where
        )
        for place in range(5):
            card, shown = scene.view.board.at(place), grid.text_in(zones[Aim(place)])
            assert (card.short in shown or "Dragon" in shown) and reach[Aim(place)] >= 20, where
            assert re.search(rf"\b{card.strike}\b.*\b{card.stomp}\b.*\b{card.scream}\b", shown), where
        for index, item in enumerate(scene.items):
            shown = grid.text_in(zones[Pick(index)])
            if hasattr(item, "short"):
                assert item.short[:3] in shown, where
            else:
                assert item.colour[:3] in shown and (str(item.number) in shown or "█" in shown), where
            assert reach[Pick(index)] >= 8, where
        others = [Switch(kind) for kind in range(3) if kind != scene.selection.kind]
        wanted = {"turn": [Do.RELOAD], "discard": [Do.CONFIRM]}.get(state, [Do.CONFIRM, *others])
        assert all(reach[command] >= 6 for command in wanted), where


@pytest.mark.parametrize("decision", ["turn", "discard"])
def test_every_legal_move_can_be_made_by_those_targets(account, decision):
    ann = Place(account, fullest(decision))
    view, selection = ann.scene.view, ann.scene.selection
    actions = [action for action in view.actions() if isinstance(action, Capture | Give)]
    assert len(actions) > (1000 if decision == "turn" else 14)
    for action in actions[:: 7 if decision == "turn" else 1]:
        if isinstance(action, Give):
            ann.controller.do(Pick(selection.items.index(action.card)))
        else:
            ann.controller.do(Aim(view.board.slot_of(action.target)))
            ann.controller.do(Switch(action.kind))
            for index, item in reversed(list(enumerate(selection.items))):
                wanted = item in action.cards or getattr(item, "short", "").lower() in action.using
                if selection.holds(item) != wanted:
                    ann.controller.do(Pick(index))
        assert selection.action == action, write_move(view.board, action)


def test_the_bar_fills_as_the_end_nears_and_then_counts_the_cards(account):
    whole, seen = played("cautious", "cautious", seed=2), []
    for move in range(0, len(whole.moves), 3):
        record = whole.before(move)
        if not record.game.view(0).last_round:
            seen.append("".join(cell for cell, _ in painted(Place(account, record).scene).rows[0]))
    filled = [line.count("━") for line in seen]
    assert filled == sorted(filled) and filled[0] < 3 and filled[-1] > 20
    assert seen[0].endswith(" end ") and re.search(r"\d cards? left $", seen[-1])
