"""The daily deal: the same cards, dice and opponent for everyone on a date."""

import hashlib
from dataclasses import replace
from datetime import date
from functools import partial

from ai.specs import built_in
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.play.live_game import Bots, Table
from dragonwood_tui.play.table.commands import Work
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.words import progress as words
from saves.outcome import Unrated
from saves.player import DAILY_ID
from saves.record import Record, Seat, Terms, distinct

OPPONENT, YARDSTICK = "normal", "expert"
_PLAYERS_SEAT = 0


def _seed_of(day: date) -> int:
    return int.from_bytes(hashlib.sha256(f"Dragonwood {day}".encode()).digest()[:8], "big") >> 1


def deal_of(day: date, player: str) -> Record:
    """Deal the game of a date."""
    seats = distinct([Seat(player), Seat(OPPONENT, built_in()[OPPONENT])])
    record = Record.deal(seats, _seed_of(day), _PLAYERS_SEAT, terms=Terms(daily=day.isoformat()))
    record.id = f"{DAILY_ID}{day}"  # so that it counts once, even if its save is deleted
    return record


def open_daily(account: Account) -> Table:
    """Resume the player's game of today, whatever its save is called, or start it.

    If they have begun it and its save is gone, it is dealt again as a friendly game: they know the cards.
    """
    today, player = date.today(), account.progress()
    record = deal_of(today, player.name)
    copies = {
        path: copy
        for path, copy in account.store.copies_of(record).items()
        if account.profile.owns(player, copy.seats[_PLAYERS_SEAT])
    }
    if copies:  # one that was played on from the analysis board has the id too
        return account.resume(min(copies, key=lambda path: copies[path].unrated is Unrated.HELPED))
    record.terms = replace(record.terms, friendly=player.friendly)
    if today in player.dailies or player.daily_begun == record.terms.daily:
        record.unrated = Unrated.SEEN_DEAL
    return account.start(record)


async def experts_game(record: Record, bots: Bots, analyst: Analyst) -> Record:
    """Return the same deal played to its end with the expert in the player's seat. It is played only once."""
    replayed, kept = record.before(0), analyst.kept(record.script())
    players = [seat.bot or built_in()[YARDSTICK] for seat in record.seats]
    line_up = " ".join(bot.name for bot in players)
    if moves := kept.game(line_up):
        replayed.replay(moves)
        return replayed
    while not replayed.over:
        seat = replayed.game.actor
        replayed.play(await bots.choose(players[seat], replayed.game.view(seat)))
    kept.add_game(line_up, replayed.moves)
    return replayed


class DailyController(Controller):
    """Says that a game is the daily deal, and afterwards gives the streak and the expert's result."""

    def __init__(self, table: Table, account: Account) -> None:
        self._finished: Record | None = None  # the game that the next line, and the one to share, are about
        self._experts_result = ""
        super().__init__(table, account)

    def catch_up(self) -> None:
        """Catch up, and if the game has just ended, ask for the work that follows it."""
        super().catch_up()
        record = self.table.record
        if not record.over:
            self._finished, self.line_to_share = None, ""
        elif self._finished is not record:
            self._finished, self._experts_result = record, words.experts_result(None, YARDSTICK)
            self.pending_reply = Work(partial(self._sum_up, record))

    async def _sum_up(self, record: Record) -> None:
        review = await self.account.analyst.review(record, [_PLAYERS_SEAT])
        if self._finished is record:  # a move may have been taken back meanwhile
            dailies = self.account.progress(record.names[_PLAYERS_SEAT]).dailies
            self.line_to_share = words.line_to_share(record, review.accuracy.get(_PLAYERS_SEAT), dailies)
            self.on_change()
        experts = await experts_game(record, self.table.bots, self.account.analyst)
        if self._finished is record:
            self._experts_result = words.experts_result(experts, YARDSTICK)
            self.on_change()

    def adjust_scene(self, scene: Scene) -> None:
        """Name the deal in the header, explain it at the player's first turn, and sum it up at the end."""
        record, selection = self.table.record, self.snapshot.selection
        scene.occasion = "Daily deal"
        if scene.over:
            scene.after_the_game[:0] = filter(None, [self.line_to_share, self._experts_result])
        elif not record.moves and selection and selection.action is None and not selection.picked_first:
            scene.prompt = f"{words.introduce_daily(record)} {scene.prompt}"
            scene.tone, scene.teaching = "gold", True
