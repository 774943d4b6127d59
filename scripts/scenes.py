"""Each screen of the app, set up the same way every time. Screenshots and snapshot tests share these."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from textual.pilot import Pilot

from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.ui.tui.app import DragonwoodApp
from saves.record import Record, Seat
from saves.store import Store


def game_at(names: str, seed: int, wanted: Callable[[View], object]) -> Record:
    """The first position that suits, with the first seat to decide. The frozen `eager` makes every move."""
    record = Record.deal([Seat(name, built_in().get(name)) for name in names.split()], seed, 0)
    bot = make_bot(built_in()["eager"], len(record.seats))
    while not record.game.over and not (record.game.actor == 0 and wanted(record.game.view(0))):
        record.play(bot.choose(record.game.view(record.game.actor)))
    return record


def _rich_hand(view: View) -> bool:
    return (
        view.decision == "turn"
        and len(view.hand) >= 7
        and view.players[0].boosts > 0
        and view.board.turn > 30
    )


@dataclass(frozen=True)
class Shot:
    """One screen to capture: the game to open, the keys to press, and the terminal's size and theme."""

    shows: str  # text that must be on screen
    keys: str = ""
    record: Callable[[], Record] | None = None
    size: tuple[int, int] = (80, 24)
    theme: str = "dark"

    def app(self, folder: Path) -> DragonwoodApp:
        """Build the app, with its saves in this folder."""
        account = Account(Config(), Store(folder), {"speed": "instant", "theme": self.theme})
        table = account.start(self.record(), "sunday") if self.record else None
        account.analyst.works_ahead = bool(table and table.record.over)  # so that a result has its chart
        return DragonwoodApp(account, table)

    async def play(self, pilot: Pilot[None]) -> None:
        """Press the keys, and wait for the work that they start."""
        for key in self.keys.split():
            await pilot.pause(typeahead.GUARD_SECONDS if key == "enter" else None)  # or it might be ignored
            await pilot.press(key)
        for worker in [each for each in pilot.app.workers if each.node is not pilot.app]:
            await worker.wait()
        await pilot.pause()


def _turn(least: int, cards: int) -> Callable[[View], bool]:
    return lambda view: view.decision == "turn" and view.turn >= least and len(view.hand) >= cards


def _nine_cards(view: View) -> bool:
    return view.decision == "turn" and len(view.hand) == HAND_LIMIT


def _two_seats() -> Record:
    return game_at("Ann normal", 5, _turn(48, 7))


def _midgame() -> Record:
    return game_at("Ann normal collector", 275, _rich_hand)


def _dragon() -> Record:
    return game_at("Ann hard", 3, lambda view: view.board.dragons_left == 1)


def _finished() -> Record:
    return game_at("Ann tuned eager", 5, lambda view: False)


SHOTS = {
    "menu": Shot("New game"),
    "new-game": Shot("7 Hazel", "down enter"),
    "own-game": Shot("Who starts", "down enter 8"),
    "settings": Shot("Bot speed", "up up enter"),
    "no-saves": Shot("No saves yet", "down down enter"),
    "keys": Shot("ask the coach", "question_mark"),
    "rules": Shot("Reload.", "question_mark right"),
    "cards": Shot("Grumpy Troll", "question_mark right right"),
    "table": Shot("Enter Attack", "4", _two_seats),
    "table-light": Shot("Your turn, Ann", "", _two_seats, theme="light"),
    "four-seats": Shot("Any ", "", lambda: game_at("Dad easy hard skilled", 275, _turn(40, 6))),
    "nine-cards": Shot(
        "Enter Attack", "2 right", lambda: game_at("Ann normal easy", 3, _nine_cards), theme="light"
    ),
    "table-large": Shot(
        "Enter Attack", "1", lambda: game_at("Ann normal hard", 275, _turn(50, 6)), (150, 44)
    ),
    "wound": Shot(
        "costs a wound", "", lambda: game_at("Ann tuned", 5, lambda view: view.decision == "wound")
    ),
    "last-round": Shot(
        "LAST ROUND", "", lambda: game_at("Ann tuned eager easy", 5, lambda view: view.last_round)
    ),
    "hand-over": Shot(
        "Pass the keyboard to Ann", "", lambda: game_at("Ann Bob", 5, lambda view: view.board.turn > 9)
    ),
    "lesson": Shot("The GOAL", "", lambda: guided_game("You")),
    "discards": Shot("Adventurer discards", "d", _midgame),
    "pause": Shot("Name this save", "m", _midgame),
    "result": Shot("Best roll", "", _finished),
    "replay": Shot("Better: ", "h enter", _finished),
    "progress": Shot("Trail", "escape down down down down enter", _finished),
    "editor": Shot("What it does", "up up up enter down enter enter"),
    "table-phone": Shot("Attack", "1", _midgame, (40, 20)),
    "table-phone-tall": Shot("Attack", "1", _midgame, (45, 30)),
    "table-low": Shot("Attack", "1", _midgame, (80, 16)),
    "table-tmux": Shot("Your turn, Ann", "", _midgame, (80, 23)),
    "table-tall": Shot("caught", "", _dragon, (80, 30)),
    "menu-phone": Shot("New game", size=(40, 20)),
    "new-game-phone": Shot("7 Hazel", "down enter", size=(40, 20)),
    "result-phone": Shot("Rematch", "", _finished, (40, 20)),
    "too-small": Shot("Too small", "", _midgame, (40, 8)),
}
