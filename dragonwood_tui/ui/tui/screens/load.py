"""The list of saves."""

from collections.abc import Iterable
from functools import partial

from rich.cells import cell_len
from textual.widget import Widget

from dragonwood_tui.play import flows
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.paint.gallery import PICTURED_PREVIEW_ROWS, PREVIEW_ROWS, paint_preview
from dragonwood_tui.ui.tui.paint.grid import Grid, fit_exactly
from dragonwood_tui.ui.tui.paint.painter import shows_pictures
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.base import WAYS_OUT, BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import choose, run_flow
from dragonwood_tui.ui.tui.widgets import FRAME_TRIM, Act, Canvas, Picker, PickerItem, bound
from dragonwood_tui.words.prompts import Preview, describe_listing, in_groups, preview_of, when_in_brief
from saves.format import Listing
from saves.store import load

_NARROW_NAME, _WIDE_NAME = 10, 22  # the most columns for a save's name
_WHEN_WIDTH = len(" today 23:59")
_GAPS = 6  # columns round a name, and for the scroll bar
_LEAST_LIST_ROWS = 8  # that pictures must leave to the list


class LoadScreen(BaseScreen[None]):
    """Lists the saved games, the unfinished ones first, and previews the one under the cursor."""

    BINDINGS = bound(save_as="rename")

    heading = "Saved games"
    frame_width = 96

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.rows: list[Listing | str] = []  # the saves, and the headings among them
        self.list = Picker(id="list")
        self.preview = Canvas(self._paint_preview, "preview")

    def body(self) -> Iterable[Widget]:
        yield self.list
        yield self.preview

    def controls(self) -> list[Control]:
        return [("move", "up", "down"), ("choose", "confirm"), ("rename", "save_as"), *WAYS_OUT]

    def catch_up(self) -> None:
        self.rows = []
        for heading, saves in in_groups(self.account.store.entries()).items():
            self.rows += [heading, *saves]

    def show(self) -> None:
        """Fit the list to the window, and give the preview pictures if there is room."""
        none = PickerItem(" No saves yet. ", self.action_back, note="Every game saves itself as you play.")
        width, height = self.app.size - FRAME_TRIM
        longest = max((cell_len(row.label) for row in self.rows if isinstance(row, Listing)), default=0)
        name_width = min(longest, _NARROW_NAME if self.narrow else _WIDE_NAME)
        width = min(width, self.frame_width - FRAME_TRIM.width) - name_width - _GAPS
        self.list.show([self._entry(row, name_width, width) for row in self.rows] or [none])
        pictured = shows_pictures(self.app) and height > PICTURED_PREVIEW_ROWS + _LEAST_LIST_ROWS
        self.preview.styles.height = PICTURED_PREVIEW_ROWS if pictured else PREVIEW_ROWS
        self.preview.display = bool(self.rows)
        self.preview.repaint()

    def _entry(self, row: Listing | str, name_width: int, width: int) -> PickerItem:
        if isinstance(row, str):
            return PickerItem(row, None)
        note = self.account.explain(describe_listing(row))
        if not self.narrow:
            note = fit_exactly(note, width - _WHEN_WIDTH) + when_in_brief(row).rjust(_WHEN_WIDTH)
        label = f"  {fit_exactly(row.label, name_width)}  "
        return PickerItem(label, partial(self.offer, row), str(row.saved), note)  # that id survives a rename

    @property
    def current(self) -> Listing | None:
        """The save under the cursor, if there are any."""
        row = self.rows[min(self.list.highlighted or 0, len(self.rows) - 1)] if self.rows else None
        return row if isinstance(row, Listing) else None

    def on_option_list_option_highlighted(self) -> None:
        self.preview.repaint()

    def _paint_preview(self, grid: Grid) -> None:
        if save := self.current:
            try:
                paint_preview(grid, preview_of(load(save.path)))
            except (Problem, OSError) as problem:
                paint_preview(grid, Preview(printable(self.account.explain(problem))))

    def action_rename(self) -> None:
        if self.current:
            run_flow(self, flows.rename_save, self.current.path)

    def offer(self, save: Listing) -> None:
        """Ask what to do with a save: resume, analyse, rename or delete it."""
        account = self.account
        opening = "See the result" if save.summary and save.summary.finished else "Resume"
        acts: dict[Act, str] = {}
        if not (save.summary and save.summary.replay_only):
            acts[partial(run_flow, self, flows.open_save, save.path)] = opening
        if save.summary:
            acts[lambda: AnalysisScreen(account, load(save.path), at=None)] = "Analysis"
        acts[partial(run_flow, self, flows.rename_save, save.path)] = "Rename"
        acts[partial(run_flow, self, flows.delete_save, save.path)] = "Delete"
        choose(self, f"{save.label}, {save.when}\n{account.explain(describe_listing(save))}", acts)
