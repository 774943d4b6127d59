"""The list of saves."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from dragonwood_tui.play import flows
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.art.painter import shows_pictures
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.paint.grid import Grid, fit_exactly
from dragonwood_tui.ui.tui.paint.preview import PICTURE_ROWS, TEXT_ROWS, paint_preview, room_for_pictures
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Act, choose, reporting, run_flow
from dragonwood_tui.ui.tui.widgets import FRAME_TRIM, Canvas, Picker, PickerItem
from dragonwood_tui.words.position import describe_listing
from dragonwood_tui.words.saves import Preview, preview_of
from saves.store import Listing, load

_NARROW_NAME, _WIDE_NAME = 12, 20  # columns for a save's name
_LEAST_LIST_ROWS = 6  # that pictures must leave to the list, with its margins


class LoadScreen(BaseScreen[None]):
    """Lists the saved games, and previews the one under the cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [bound("save_as", "rename")]

    heading = "Saved games"
    frame_width = 96

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.saves: list[Listing] = []
        self.previews: dict[Path, Preview] = {}
        self.list = Picker(id="list")
        self.preview = Canvas(self._paint_preview, "preview")

    def body(self) -> Iterable[Widget]:
        yield self.list
        yield self.preview

    def controls(self) -> list[Control]:
        usual = super().controls()
        return [*usual[:2], ("rename", "save_as"), *usual[2:]]

    def on_screen_resume(self) -> None:
        """List the saves again, since they may have changed while another screen was open."""
        with reporting(self.app, self.account):
            self.saves = self.account.store.entries()
        self.previews.clear()
        self.on_resize()

    def on_resize(self, event: events.Resize | None = None) -> None:
        """Fit the list to the window, and give the preview pictures if there is room."""
        none = PickerItem(" No saves yet. ", self.action_back, note="Every game saves itself as you play.")
        self.list.show([self._entry(save) for save in self.saves] or [none])
        width, height = self.app.size - FRAME_TRIM
        rows = TEXT_ROWS + PICTURE_ROWS + 1
        pictured = shows_pictures(self.app) and room_for_pictures(width) and height > rows + _LEAST_LIST_ROWS
        self.preview.styles.height = rows if pictured else TEXT_ROWS + 1
        self.preview.display = bool(self.saves)
        self.preview.repaint()

    def _entry(self, save: Listing) -> PickerItem:
        about = self.account.explain(describe_listing(save))
        name = fit_exactly(save.label, _NARROW_NAME if self.narrow else _WIDE_NAME)
        note = about if self.narrow else f"{save.when}  {about}"
        return PickerItem(f" {name} ", partial(self.offer, save), save.label, note)

    @property
    def current(self) -> Listing | None:
        """The save under the cursor, if there are any."""
        return self.saves[self.list.highlighted or 0] if self.saves else None

    def on_option_list_option_highlighted(self) -> None:
        self.preview.repaint()

    def _paint_preview(self, grid: Grid) -> None:
        if (save := self.current) is None:
            return
        if save.path not in self.previews:
            try:
                self.previews[save.path] = preview_of(load(save.path))
            except (Problem, OSError) as problem:
                self.previews[save.path] = Preview(printable(self.account.explain(problem)))
        paint_preview(grid, self.previews[save.path])

    def action_rename(self) -> None:
        if self.current:
            run_flow(self, self._rename, self.current.path)

    async def _rename(self, account: Account, ask: flows.Asker, path: Path) -> None:
        if renamed := await flows.rename_save(account, ask, path):
            self.on_screen_resume()
            paths = [each.path for each in self.saves]
            self.list.highlighted = paths.index(renamed) if renamed in paths else 0

    async def _delete(self, account: Account, ask: flows.Asker, path: Path) -> None:
        await flows.delete_save(account, ask, path)
        self.on_screen_resume()

    def offer(self, save: Listing) -> None:
        """Ask what to do with a save: resume, analyse, rename or delete it."""
        app, account = self.app, self.account
        opening = "See the result" if save.summary and save.summary.finished else "Resume"
        acts: dict[Act, str] = {}
        if not (save.summary and save.summary.replay_only):
            acts[partial(run_flow, self, flows.open_save, save.path)] = opening
        if save.summary:
            acts[lambda: app.push_screen(AnalysisScreen(account, load(save.path), at=None))] = "Analysis"
        acts[partial(run_flow, self, self._rename, save.path)] = "Rename"
        acts[partial(run_flow, self, self._delete, save.path)] = "Delete"
        choose(app, account, f"{save.label}, {save.when}\n{account.explain(describe_listing(save))}", acts)
