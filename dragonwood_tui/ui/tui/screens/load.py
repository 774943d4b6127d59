"""The list of saves."""

from collections.abc import Iterable

from rich.cells import set_cell_size
from textual.widget import Widget

from dragonwood_tui.support.text import quoted
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Ask
from dragonwood_tui.ui.tui.widgets.grid import fit
from dragonwood_tui.ui.tui.widgets.picker import Picker
from saves.store import Entry, load


class LoadScreen(BaseScreen[None]):
    heading = "Saved games"

    def __init__(self) -> None:
        super().__init__()
        self.saves: list[Entry] = []
        self.list = Picker(id="list")

    def body(self) -> Iterable[Widget]:
        yield self.list

    def on_screen_resume(self) -> None:
        with self.app.reporting():
            self.saves = self.app.account.store.entries()
        lines = {f"save {number}": self._line(save) for number, save in enumerate(self.saves)}
        self.list.show(lines or {"back": " No saves yet. Every game saves itself as you play."})

    def _line(self, save: Entry) -> str:
        name = set_cell_size(fit(save.label, 20), 20)
        return f" {name} {save.when}  {self.app.account.explain(save.describe())}"

    def do_save(self, number: str) -> None:
        save = self.saves[int(number)]

        def chosen(answer: str | None) -> None:
            with self.app.reporting():
                if answer == "open":
                    self.app.open_save(save.path)
                elif answer == "review":
                    self.app.review(load(save.path))
                elif answer == "replay":
                    self.app.replay(load(save.path))
                elif answer == "delete":
                    self.app.confirm(f"Delete {quoted(save.label)} for good?", "Delete it", delete)

        def delete() -> None:
            with self.app.reporting():
                self.app.account.store.delete(save.path)
            self.on_screen_resume()

        opening = "See the result" if save.summary and save.summary.finished else "Resume"
        study = {"review": "Review", "replay": "Replay"} if save.summary else {}
        self.app.push_screen(Ask(save.label, {"open": opening, **study, "delete": "Delete"}), chosen)
