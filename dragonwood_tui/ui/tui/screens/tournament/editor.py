"""The bot editor: a bot's own TOML, with what it means and the words that it can use."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.style import Style
from rich.table import Table as TextTable
from rich.text import Text
from textual import events
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import OptionList, Static, TextArea
from textual.widgets.text_area import Selection, TextAreaTheme

from ai.players.weights import RANGES, WEIGHTS
from ai.rules.facts import FACTS
from ai.rules.rule import KINDS
from ai.specs import SEATS
from dragonwood_tui.config.keys import Keymap
from dragonwood_tui.lab import drafts
from dragonwood_tui.lab.bot_text import WORD, Edited, Remark
from dragonwood_tui.lab.drafts import Draft
from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.typos import STRING_OR_COMMENT
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.paint.grid import Call, Grid
from dragonwood_tui.ui.tui.screens.tournament.base import MUTED, LabScreen
from dragonwood_tui.ui.tui.screens.tournament.habits import HabitsScreen
from dragonwood_tui.ui.tui.screens.tournament.run import RunScreen
from dragonwood_tui.ui.tui.themes import PALETTES
from dragonwood_tui.ui.tui.widgets import ActionButton, Canvas, Picker, PickerItem, bound, fixed_keys
from dragonwood_tui.words import prompts

_PAGES = ("Rules", "Facts", "Weights")
_TEXT_AREAS_OWN = ("redo", "cut", "paste")  # of the editor's commands
_SAVE_SECONDS = 0.5  # after the last key
_THREE_COLUMNS = 130  # the width from which the sentences go beside the text, and not below it


class BotArea(TextArea):
    """A draft's text, coloured. Its cursor does not blink, so it sends nothing while idle."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft.reading.text, show_line_numbers=True, id="text")
        self.draft = draft
        self.cursor_blink = self.match_cursor_bracket = False
        self.palette = colours = PALETTES[draft.account.ui.theme]
        # A stylesheet could not say this, since Textual drops `reverse` there. It needs no colour.
        theme = TextAreaTheme(
            "dragonwood",
            cursor_style=Style(color=colours["gold"], reverse=True),
            selection_style=Style(color=colours["text"], reverse=True),
            cursor_line_style=Style(bgcolor=colours["panel"]),
            gutter_style=Style(color=colours["muted"]),
            cursor_line_gutter_style=Style(color=colours["gold"], bgcolor=colours["panel"], bold=True),
        )
        self.register_theme(theme)
        self.theme = theme.name
        self.apply(Edited(self.text, (draft.reading.starting_place,) * 2))

    def get_line(self, line_index: int) -> Text:
        line, colours = super().get_line(line_index), self.palette
        if any(mistake.line == line_index + 1 for mistake in self.draft.reading.mistakes):
            line.stylize(Style(color=colours["bad"]))
            return line
        line.highlight_regex(r"^\s*\[.*\]", Style(bold=True))
        line.highlight_regex(rf"(?<=[{{ ])({'|'.join(KINDS)})(?= *= *['\"])", Style(color=colours["gold"]))
        for part in STRING_OR_COMMENT.finditer(line.plain):
            is_comment = part[0][0] == "#"
            line.stylize(Style(color=colours["muted" if is_comment else "creature"]), *part.span())
            for word in WORD.finditer(line.plain, *part.span()):
                if word[0] in FACTS and not (is_comment or line.plain.startswith(("about", "extends"))):
                    line.stylize(Style(color=colours["enhancement"]), *word.span())
        return line

    def on_key(self, event: events.Key) -> None:
        """Start a new line as far in as the one before."""
        if event.key == "enter":
            event.stop().prevent_default()
            row, column = min(self.selection)
            before = self.document[row][:column]
            indent = before[: len(before) - len(before.lstrip(" "))]
            self.replace(f"\n{indent}", *self.selection, maintain_selection_offset=False)

    @property
    def span(self) -> tuple[int, int]:
        """The selection, or the cursor twice, as places in the text."""
        start, end = (len(self.get_text_range((0, 0), each)) for each in sorted(self.selection))
        return start, end

    def apply(self, edited: Edited) -> None:
        """Make an edit, as one step to undo."""
        if edited.text != self.text:
            self.history.checkpoint()
            self.replace(edited.text, (0, 0), self.document.end)
            self.history.checkpoint()
        before = [edited.text[:place].split("\n") for place in edited.selected]
        self.selection = Selection(*((len(lines) - 1, len(lines[-1])) for lines in before))


def _words_on(page: str, key: str) -> dict[str, str]:
    """Return a page's words with their meanings. In a rule of the kind `key`, only its facts are listed."""
    if page == "Rules":
        return {name: kind.meaning.replace("`", "'") for name, kind in KINDS.items()}
    if page == "Facts":
        return {
            name: fact.meaning
            for name, fact in FACTS.items()
            if key not in KINDS or fact.about in KINDS[key].sees
        }
    return {
        name: "{}. It is useful from {:g} to {:g}".format(WEIGHTS[name], *RANGES[name]) for name in WEIGHTS
    }


class WordList(Picker):
    """The words that can be added. Left and right go to the other pages of them."""

    BINDINGS = bound(left="screen.turn(-1)", right="screen.turn(1)")

    def render_line(self, y: int) -> Strip:
        """Draw the highlight in reverse only with the focus, so that it does not outshine the cursor."""
        return super().render_line(y) if self.has_focus else OptionList.render_line(self, y)


class EditorScreen(LabScreen):
    """Shows a bot's text, a sentence or a mistake for each of its lines, and the words that can be added."""

    DEFAULT_CSS = """
    EditorScreen #heading { display: none; }
    EditorScreen #top { height: 1; background: $panel; }
    EditorScreen #name { width: 1fr; padding: 0 1; color: $primary; text-style: bold; }
    EditorScreen #name { text-wrap: nowrap; text-overflow: ellipsis; }
    EditorScreen #top ActionButton { margin: 0; }
    EditorScreen #panes { height: 1fr; }
    EditorScreen #bot { width: 1fr; }
    EditorScreen #text, EditorScreen #remarks, EditorScreen #words {
        padding: 0; border: round $border-blurred; border-title-color: $text-muted; background: $background;
    }
    EditorScreen #text:focus, EditorScreen #words:focus-within {
        border: round $secondary; border-title-color: $primary;
    }
    EditorScreen #text { height: 13fr; }
    EditorScreen #remarks { height: 7fr; max-height: 100%; text-wrap: wrap; }
    EditorScreen #words { width: 23; padding-left: 1; }
    EditorScreen #pages { height: 1; margin-bottom: 1; }
    EditorScreen WordList { height: 1fr; max-height: 100%; }
    EditorScreen #meaning { height: 2; padding: 0 1; }
    EditorScreen.columns #bot { layout: horizontal; }
    EditorScreen.columns #text { width: 3fr; height: 1fr; }
    EditorScreen.columns #remarks { width: 2fr; height: 1fr; }
    EditorScreen.-narrow #meaning { height: 3; }
    EditorScreen.-narrow #words { width: 0; border: none; padding: 0; }
    EditorScreen.-narrow #words:focus-within {
        position: absolute; width: 100%; padding-left: 1; border: round $secondary;
    }
    """
    own_keys: ClassVar[Keymap] = {
        "add": ["tab"],
        "try": ["ctrl+t"],
        "explain": ["ctrl+r"],
        "keep": ["ctrl+s"],
        "undo": ["ctrl+z"],
        "redo": ["ctrl+y"],
        "cut": ["ctrl+x"],
        "paste": ["ctrl+v"],
        "back": ["escape"],
        "help": ["f1"],
    }
    BINDINGS = fixed_keys(**{keys[0]: name for name, keys in own_keys.items() if name not in _TEXT_AREAS_OWN})

    AUTO_FOCUS = "#text"
    heading = "Bot editor"
    frame_width = None
    key_help = (
        ("go to the list of rules, facts and weights, and on to the buttons", "add"),
        ("in that list, turn the page", "left", "right"),
        ("try the bot: play it against another until it is clear which is better", "try"),
        ("explain it: find the habits that cost it most", "explain"),
        ("keep it, as an opponent", "keep"),
        ("undo, and redo", "undo", "redo"),
        ("cut a line, and paste it", "cut", "paste"),
    )
    guide = (
        "A condition joins facts with and, or, not, < <= == != >= > and + - * /. A chance runs from 0 to 1. "
        "Names go in single quotes: attack == 'stomp', or target in ['bear', 'wolves'].",
        "What you type is saved as you go. It is just what a config.toml holds, so you can copy it there.",
    )

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft.account)
        self.draft = draft
        self.editing = draft.kept_bot  # which Keep may replace without asking
        self.page = ""
        self.meanings: dict[str, str] = {}  # of the words on that page
        self.area = BotArea(draft)
        self.remarks = OptionList(id="remarks")
        self.remarks.can_focus = False
        self.shown: list[tuple[Remark, str]] = []  # each with its colour
        self.last_sentences: list[tuple[Remark, str]] = []
        self.pages = Canvas(self._paint_pages, "pages")
        self.words = WordList()
        self._saving: Timer | None = None

    def body(self) -> Iterable[Widget]:
        buttons = {
            "Try": self.try_out,
            "Explain": self.action_explain,
            "Keep": self.keep,
            "Delete": self.delete,
        }
        self.area.border_title, self.remarks.border_title = "Your bot", "What it does"
        words = Vertical(self.pages, self.words, id="words")
        words.border_title = "Add"
        yield Horizontal(
            Static(id="name"),
            *(ActionButton(*each) for each in buttons.items()),
            id="top",
            classes="squeezes",
        )
        yield Horizontal(Vertical(self.area, self.remarks, id="bot"), words, id="panes")
        yield Static(id="meaning")

    def controls(self) -> list[Control]:
        own: list[Control] = [("choose", "confirm"), ("next", "add")]
        if self.focused is self.area and self.narrow:
            own = [("add something", "add")]
        elif self.focused is self.area:
            own = [("add something", "add"), ("try", "try"), ("keep", "keep"), ("undo", "undo")]
        elif self.focused is self.words:
            own = [("move", "up", "down"), ("page", "left", "right"), ("add it", "confirm")]
        return [*own, ("back", "back"), ("help", "help")]

    def on_mount(self) -> None:
        self.show_reading()

    def show(self) -> None:
        self.set_class(self.app.size.width >= _THREE_COLUMNS, "columns")

    def on_descendant_focus(self) -> None:
        self.keybar.repaint()

    # The text, and what it means

    def on_text_area_changed(self) -> None:
        self.read()
        self.show_flash("")
        if self._saving:
            self._saving.stop()
        self._saving = self.set_timer(_SAVE_SECONDS, self.save)

    def read(self) -> None:
        """Bring the draft up to date with the text."""
        if self.area.text != self.draft.reading.text:
            self.draft.change(self.area.text)
            self.area.notify_style_update()  # since another line may now be the mistaken one
            self.area.refresh()
            self.show_reading()

    def save(self) -> bool:
        """Write the draft, or say on the key line why that failed."""
        try:
            self.draft.save()
        except Problem as problem:
            self.show_flash(str(problem))
            return False
        return True

    def on_unmount(self) -> None:
        self.draft.change(self.area.text)
        self.save()

    def show_reading(self) -> None:
        """Show the bot's name, mistakes and sentences. While it is not TOML, the last sentences stay."""
        reading = self.draft.reading
        name = f"{printable(reading.name)}: {self.draft.state}" if reading.name else "Bot editor"
        self.query_one("#name", Static).update(Content(name))
        remarks = [(each, "" if each.line else "muted") for each in reading.remarks]
        if reading.is_toml:
            self.last_sentences = [(Remark(0, each.text), "muted") for each in reading.remarks if each.line]
        shown = [(each, "bad") for each in reading.mistakes] + (remarks or self.last_sentences)
        if shown != self.shown:
            self.shown = shown
            self.remarks.set_options(self._row(*each) for each in shown)
        self.follow_cursor()

    def _row(self, remark: Remark, colour: str) -> TextTable:
        colours, row = self.area.palette, TextTable.grid(expand=True)
        row.add_column(width=self.area.gutter_width)
        row.add_column(ratio=1)
        style = Style(color=colours[colour] if colour else None)
        number = f"{remark.line or '':>{self.area.gutter_width - 2}}"
        row.add_row(Text(number, style), Text(printable(remark.text), style))
        return row

    def on_text_area_selection_changed(self) -> None:
        self.read()
        self.follow_cursor()

    def follow_cursor(self) -> None:
        """Point to the sentence of the cursor's line, and to the words that suit the place."""
        reading, place = self.draft.reading, self.area.span[1]
        lines = [remark.line for remark, _ in self.shown]
        line = lines[0] if reading.mistakes else reading.line_at(place)
        self.remarks.highlighted = lines.index(line) if line in lines else None
        word, key = reading.word_at(place), reading.key_at(place)
        is_setting = key and not reading.in_rule(place)
        if reading.condition_at(place):
            self.turn_to("Facts")
            key = word[0] if word else ""
        else:
            self.turn_to(
                "Weights" if is_setting and any(each.startswith(key) for each in WEIGHTS) else "Rules"
            )
        if key and (matches := [each for each in self.meanings if each.startswith(key)]):
            self.words.highlighted = list(self.meanings).index(min(matches, key=len))

    def show_meaning(self) -> None:
        """Explain the word that is highlighted in the list, which follows the cursor."""
        word, meaning = list(self.meanings.items())[self.words.highlighted or 0]
        self.query_one("#meaning", Static).update(
            Content.assemble((f"{word}: ", "bold"), (f"{meaning}.", MUTED))
        )

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        if message.option_list is self.words:
            self.show_meaning()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        """A click on a sentence goes to its line."""
        if message.option_list is self.remarks and (line := self.shown[message.option_index][0].line):
            row = min(line, self.area.document.line_count) - 1
            self.area.move_cursor((row, len(self.area.document[row])))
            self.area.focus()

    # The words to add

    def _paint_pages(self, grid: Grid) -> None:
        x = 0
        for page in _PAGES:
            grid.put(x, 0, page, "bold underline gold" if page == self.page else "muted")
            grid.zone(Region(x, 0, len(page), 1), Call(f"open({page!r})"))
            x += len(page) + 1

    def turn_to(self, page: str) -> None:
        """Show a page of words."""
        meanings = _words_on(page, self.draft.reading.key_at(self.area.span[1]))
        if meanings != self.meanings:
            self.page, self.meanings = page, meanings
            self.words.show([PickerItem(word, partial(self.add, word)) for word in meanings])
            self.pages.repaint()
            self.show_meaning()

    def action_turn(self, step: int) -> None:
        self.turn_to(_PAGES[(_PAGES.index(self.page) + step) % len(_PAGES)])

    def action_open(self, page: str) -> None:
        self.turn_to(page)
        self.words.focus()

    def add(self, word: str) -> None:
        """Put a word from the list into the text."""
        reading, span = self.draft.reading, self.area.span
        try:
            if self.page == "Rules":
                self.area.apply(reading.with_rule(KINDS[word].example.table(), span[1]))
            else:
                self.area.apply(
                    reading.with_fact(word, span) if self.page == "Facts" else reading.with_weight(word)
                )
        except BadInput as problem:
            self.show_flash(str(problem))
        else:
            self.area.focus()

    def action_add(self) -> None:
        self.focus_next()

    def action_undo(self) -> None:
        self.area.undo()

    # The buttons

    def action_try(self) -> None:
        self.perform(self.try_out)

    async def try_out(self) -> None:
        """Ask which bot to play against, and play until it is clear which is better."""
        bot, rivals, seats = self.draft.bot(), self.draft.rivals(), self.draft.seats
        others = SEATS[(SEATS.index(seats) + 1) % len(SEATS)]
        names = [f"{each.name}, as you kept it" if each.name == bot.name else each.name for each in rivals]
        answers = dict(enumerate([*map(printable, names), f"Change to {others} seats"]))
        picked = await self.ask.choose(f"Try it at {seats} seats, against which bot?", answers)
        if picked == len(rivals):
            self.draft.seats = others
            await self.try_out()
        elif picked is not None:
            new = replace(bot, name=f"new {bot.name}"[:64]) if rivals[picked].name == bot.name else bot
            run = LabRun.trial(self.account, new, rivals[picked], seats)
            self.app.push_screen(RunScreen(run, start=True, keep=self.keep))

    def action_explain(self) -> None:
        self.perform(lambda: HabitsScreen(HabitStudy(self.draft), self.area.apply))

    def action_keep(self) -> None:
        self.perform(self.keep)

    async def keep(self) -> Table | None:
        """Keep the bot under a name, which its heading then has too, and offer a game against it."""
        if not (name := await drafts.keep_bot(self.account, self.ask, self.draft.bot(), self.editing)):
            return None
        if name != self.draft.reading.name:
            self.area.apply(self.draft.reading.renamed(name))
        self.draft.change(self.area.text)
        self.editing = self.draft.kept_bot
        self.show_reading()
        return await drafts.offer_a_game(self.account, self.ask, name)

    async def delete(self) -> None:
        """Delete the draft, and its kept bot too unless the player only wants their changes dropped."""
        kept = self.draft.kept_bot
        answers = {"": "Go back", "all": "Delete it"}
        if kept and self.draft.state != "kept":
            answers = {"": "Go back", "changes": "Drop my changes", "all": "Delete the kept bot too"}
        if answer := await self.ask.choose(prompts.delete(self.draft.reading.name or "this bot"), answers):
            if kept and answer == "all":
                self.account.config = self.account.config.forget(kept.name)
            self.draft.discard()
            self.dismiss(None)

    def action_back(self) -> None:
        if self.focused is self.area:
            self.perform(self.leave)
        else:
            self.area.focus()

    async def leave(self) -> None:
        """Close the editor, after a warning if what was typed cannot be saved."""
        if self.save() or await self.ask.confirm(self.flash, "Leave without it"):
            self.dismiss(None)
