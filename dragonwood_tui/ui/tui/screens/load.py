"""The list of saves."""

from collections.abc import Iterable
from functools import partial

from rich.cells import set_cell_size
from textual.widget import Widget

from dragonwood_tui.play.account import Account
from dragonwood_tui.ui.tui.messages import OpenSave
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Act, choose, confirm, reporting
from dragonwood_tui.ui.tui.screens.replay import ReplayScreen
from dragonwood_tui.ui.tui.screens.review import ReviewScreen
from dragonwood_tui.ui.tui.widgets.grid import fit
from dragonwood_tui.ui.tui.widgets.picker import Picker, PickerItem
from dragonwood_tui.words import prompts
from dragonwood_tui.words.position import describe_listing
from saves.store import Listing, load

_NARROW_NAME, _WIDE_NAME = 12, 20  # columns for a save's name


class LoadScreen(BaseScreen[None]):
    """Lists the saved games."""

    heading = "Saved games"
    frame_width = 100

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.saves: list[Listing] = []
        self.list = Picker(id="list")

    def body(self) -> Iterable[Widget]:
        yield self.list

    def on_screen_resume(self) -> None:
        """List the saves again, since they may have changed while another screen was open."""
        with reporting(self.app, self.account):
            self.saves = self.account.store.entries()
        entries = [PickerItem(self._line(save), partial(self.offer, save), save.label) for save in self.saves]
        self.list.show(
            entries or [PickerItem(" No saves yet. Every game saves itself as you play.", self.action_back)]
        )

    def _line(self, save: Listing) -> str:
        about = self.account.explain(describe_listing(save))
        room = _NARROW_NAME if self.narrow else _WIDE_NAME
        name = set_cell_size(fit(save.label, room), room)
        return f" {name} {about}" if self.narrow else f" {name} {save.when}  {about}"

    def offer(self, save: Listing) -> None:
        """Ask what to do with a save: resume, review, replay or delete it."""
        app, account = self.app, self.account

        def delete() -> None:
            account.store.delete(save.path)
            self.on_screen_resume()

        opening = "See the result" if save.summary and save.summary.finished else "Resume"
        acts: dict[Act, str] = {partial(self.ask_app, OpenSave(save.path)): opening}
        if save.summary:
            acts[lambda: app.push_screen(ReviewScreen(account, load(save.path)))] = "Review"
            acts[lambda: app.push_screen(ReplayScreen(account, load(save.path)))] = "Replay"
        acts[partial(confirm, app, account, prompts.delete_save(save.label), "Delete it", delete)] = "Delete"
        choose(app, account, f"{save.label}, {save.when}\n{account.explain(describe_listing(save))}", acts)
