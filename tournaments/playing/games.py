# Compiled by mypyc.
"""The inner loop of a tournament: play deals from every seat, and count what happened."""

from typing import Final

from mypy_extensions import i64

from ai.bot import BatchBot, Bot
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import OVER, Board, Player
from dragonwood_tui.engine.cards import SCREAM, STOMP, STRIKE
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import WIN, score, standing
from tournaments.playing.referee import Dropout, Referee, RefereedGame, deal_seed, seatings
from tournaments.playing.rows import Row
from tournaments.playing.tally import Fault
from tournaments.scheduling.schedule import Lineup

# An entrant's `finish` in a game is one of these, or else its score.
_WON: Final = 1_000_000
_FORFEITED: Final = -1
CERTAIN: Final = 1_000_000  # chances are added up in millionths, so that their totals are exact
_GAMES_IN_STEP: Final = 48


class _Counters:
    """Running counts for one bot of the line-up. They are the fields of `EntrantTally`, made fast."""

    def __init__(self, seats: int) -> None:
        self.deal_wins: i64 = 0
        self.finish: i64 = 0  # in the latest game: higher is better
        self.scored: i64 = 0
        self.score: i64 = 0
        self.attempts: i64 = 0
        self.creatures: i64 = 0
        self.enhancements: i64 = 0
        self.dragons: i64 = 0
        self.forfeits: i64 = 0
        self.strikes: i64 = 0
        self.stomps: i64 = 0
        self.screams: i64 = 0
        self.spells: i64 = 0
        self.chances: i64 = 0
        self.bonuses: i64 = 0
        self.seat_wins = [0] * seats
        self.ahead = [0] * seats
        self.products = [0] * seats
        self.faults: list[Fault] = []

    def count_attempt(self, board: Board, attempt: Capture) -> None:
        """Count the kind and the chance of an attempt that is about to be played."""
        kind, player = attempt.kind, board.players[board.current]
        if kind == STRIKE:
            self.strikes += 1
        elif kind == STOMP:
            self.stomps += 1
        elif kind == SCREAM:
            self.screams += 1
        else:
            self.spells += 1
        chance = chance_for(board.rules, player, attempt.target, kind, count(attempt.mask), attempt.boosts)
        self.chances += int(chance * CERTAIN + 0.5)


class Scorer:
    """Plays deals between one line-up's bots, and keeps count, in the fields of `Tally`.

    With `keep_rows` it also lists how every seat did in every game, in `rows`.
    """

    def __init__(self, referee: Referee, lineup: Lineup, *, keep_rows: bool) -> None:
        seats = referee.seats
        self.referee = referee
        self.rules = referee.rules
        self.names, self.sides = lineup.names, lineup.sides
        self.may_fail = any(bot.code for bot in lineup.bots)
        self.keep_rows = keep_rows
        self.entrants = [_Counters(seats) for _ in range(seats)]
        self.deals: i64 = 0
        self.turns: i64 = 0
        self.by_dragons: i64 = 0
        self.forfeited: i64 = 0
        self.seat_wins = [0] * seats  # in this deal
        self.seat_squares = [0] * seats
        self.leads: list[int] = []  # for each deal, the sum of each entrant's wins times its side
        self.rows: list[Row] = []

    def play(self, deals: range) -> None:
        """Play and count every game of these deals.

        Unless a bot may fail, as a user's may, only the first deal is refereed, to time the bots.
        """
        seats, refereed = self.referee.seats, deals if self.may_fail else deals[:1]
        for deal in refereed:
            for rotation, seating in enumerate(seatings(seats, deal)):
                number = deal * seats + rotation
                played = self.referee.play_game(number, timed=not self.deals)
                self._note_dropouts(played, number)
                self._count_attempts(played)
                self._count(played.game, seating, played.dropouts, number)
            self._end_deal()
        at_once = _GAMES_IN_STEP // seats
        for first in range(len(refereed), len(deals), at_once):
            self._play_unrefereed(deals[first : first + at_once], self.referee.bots_for(deals.start))

    def _play_unrefereed(self, deals: range, bots: list[Bot]) -> None:
        """Play and count deals between built-in bots. A `BatchBot` is asked about all their games at once."""
        seats = len(bots)
        games = [
            (start(self.rules, deal_seed(self.referee.salt, deal), first=0, logged=False), seating)
            for deal in deals
            for seating in seatings(seats, deal)
        ]
        waiting = games
        single = [None if isinstance(bot, BatchBot) else bot for bot in bots]
        while waiting := [
            (game, seating) for game, seating in waiting if self._play_on(game, seating, single)
        ]:
            for place, bot in enumerate(bots):
                own = [game for game, seating in waiting if not game.over and seating[game.actor] == place]
                if own and isinstance(bot, BatchBot):
                    moves = bot.choose_all([game.seats[game.actor] for game in own])
                    for game, move in zip(own, moves, strict=True):
                        self._move(game, place, move)
        for index, (game, seating) in enumerate(games):
            self._count(game, seating, [], deals.start * seats + index)
            if (index + 1) % seats == 0:
                self._end_deal()

    def _play_on(self, game: Game, seating: list[int], bots: list[Bot | None]) -> bool:
        """Play a game until it ends, or waits for a place whose bot is None. Returns True if it waits."""
        board = game.board
        while board.decision != OVER:
            place = seating[board.actor]
            bot = bots[place]
            if bot is None:
                return True
            self._move(game, place, bot.choose(game.seats[board.actor]))
        return False

    def _move(self, game: Game, place: int, action: Action) -> None:
        if isinstance(action, Capture):
            self.entrants[place].count_attempt(game.board, action)
        game.play(action)

    def _count_attempts(self, played: RefereedGame) -> None:
        """Go through a refereed game again, and count the attempts of the bots that played it to the end."""
        if played.game.board.decision != OVER:
            return
        gone = [dropout.seat for dropout in played.dropouts]
        game = start(self.rules, played.seed, first=0, logged=False)
        board = game.board
        for action in played.actions:
            if isinstance(action, Capture) and board.actor not in gone:
                self.entrants[played.seating[board.actor]].count_attempt(board, action)
            game.play(action)

    def _note_dropouts(self, played: RefereedGame, number: int) -> None:
        """Count a game's forfeits, and keep the details of each bot's first."""
        for dropout in played.dropouts:
            culprit = self.entrants[dropout.place]
            culprit.forfeits += 1
            if not culprit.faults:
                moves = played.moves()[: dropout.moves]
                culprit.faults.append(Fault(number, dropout.fault, moves, dropout.traceback))

    def _count(self, game: Game, seating: list[int], dropouts: list[Dropout], number: int) -> None:
        """Add one finished game to the counts."""
        board, entrants = game.board, self.entrants
        self.turns += board.turn
        if dropouts:
            self.forfeited += 1
        elif not board.dragons_left:
            self.by_dragons += 1
        share = WIN // self._rank(board, seating, dropouts)
        for seat, player in enumerate(board.players):
            entrant = entrants[seating[seat]]
            won: i64 = 0
            if entrant.finish == _WON:
                won = share
                entrant.deal_wins += won
                entrant.seat_wins[seat] += won
                self.seat_wins[seat] += won
            rank: i64 = 1
            for other, rival in enumerate(entrants):
                if entrant.finish >= rival.finish:
                    entrant.ahead[other] += 2 if entrant.finish > rival.finish else 1
                else:
                    rank += 1
            forfeited = entrant.finish == _FORFEITED
            scored = board.decision == OVER and not forfeited
            points, enhancements = score(board.players, player), player.hits - player.creatures
            dragons = _dragons(board, player)
            if scored:
                entrant.scored += 1
                entrant.score += points
                entrant.attempts += player.attempts
                entrant.creatures += player.creatures
                entrant.enhancements += enhancements
                entrant.dragons += dragons
                if points > player.points:
                    entrant.bonuses += 1
            if self.keep_rows:
                row = Row(lineup=",".join(self.names), lineup_game=number + 1, turns=board.turn)
                row.seat, row.bot = seat + 1, self.names[seating[seat]]
                row.win, row.rank, row.forfeit = int(won) / WIN, rank, int(forfeited)
                if scored:
                    row.score, row.attempts, row.creatures = points, player.attempts, player.creatures
                    row.enhancements, row.dragons = enhancements, dragons
                self.rows.append(row)

    def _rank(self, board: Board, seating: list[int], dropouts: list[Dropout]) -> i64:
        """Set each entrant's `finish`, and return how many share the win. One that forfeited comes last."""
        entrants, players = self.entrants, board.players
        for seat, player in enumerate(players):
            entrants[seating[seat]].finish = standing(players, player)
        for dropout in dropouts:
            entrants[dropout.place].finish = _FORFEITED
        best: i64 = _FORFEITED
        for entrant in entrants:
            best = entrant.finish if entrant.finish > best else best
        winners: i64 = 0
        for seat, player in enumerate(players):
            entrant = entrants[seating[seat]]
            if entrant.finish == best:
                entrant.finish = _WON
                winners += 1
            elif entrant.finish != _FORFEITED:
                entrant.finish = score(players, player)
        return winners

    def _end_deal(self) -> None:
        """Add the deal's wins to the sums from which variances are worked out."""
        entrants = self.entrants
        self.deals += 1
        for entrant in entrants:
            for other, rival in enumerate(entrants):
                entrant.products[other] += entrant.deal_wins * rival.deal_wins
        if self.sides:
            self.leads.append(
                sum([side * int(entrants[index].deal_wins) for index, side in enumerate(self.sides)])
            )
        for seat, entrant in enumerate(entrants):
            self.seat_squares[seat] += self.seat_wins[seat] * self.seat_wins[seat]
            self.seat_wins[seat], entrant.deal_wins = 0, 0


def _dragons(board: Board, player: Player) -> i64:
    dragons: i64 = 0
    for dragon in board.rules.deck.dragons:
        if player.won & dragon.bit:
            dragons += 1
    return dragons
