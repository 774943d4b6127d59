# Compiled by mypyc.
"""A fitted estimate of who wins a game from where it stands. `scripts/fit_value.py` fits it.

One small network gives each seat a strength, from its own features, its rivals' mean features and
the state of the game. Only + - * / are used, so every machine and build agrees to the last bit.
"""

from mypy_extensions import i64

from ai.network.layers import output
from ai.players.appraisal import turns_to_go
from ai.players.groups import improvers
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import Board, Player
from dragonwood_tui.engine.cards import BOLT, BUNNY, POTION, SPELL
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.hand import MAX_DICE, count, group_size
from dragonwood_tui.engine.scoring import ends_game, score, wins_with
from dragonwood_tui.engine.view import View


def _reach(view: View, me: Player, drawable: i64, early: float) -> list[float]:
    """What a hand could capture now, and after a draw."""
    board = view.board
    features: list[float] = []
    points, lasting, finish, quick = 0.0, 0.0, 0.0, 0.0
    for attack in range(SPELL):
        kind: i64 = attack
        size = group_size(view.held, kind)
        now, then = 0.0, 0.0
        for target in board.landscape:
            odds = chance_for(board.rules, me, target, kind, size, 0)
            bonus = float(target.strike_bonus + target.stomp_bonus + target.scream_bonus)
            worth = (
                float(target.points) if target.creature else 1.0 if target.boost else early * (3.0 + bonus)
            )
            now = max(now, odds * worth)
            then = max(then, worth * chance_for(board.rules, me, target, kind, min(size + 1, MAX_DICE), 0))
            if target.creature:
                boosts = me.boosts if size < MAX_DICE - 1 else me.boosts & BOLT
                boosted = chance_for(board.rules, me, target, kind, size, boosts)
                points = max(points, boosted * worth)
                quick = max(quick, chance_for(board.rules, me, target, kind, min(size, 1), 0))
                if boosted > finish and ends_game(board, target) and wins_with(board, view.seat, target):
                    finish = boosted
            elif not target.boost:
                lasting = max(lasting, odds * worth)
        outs = float(count(improvers(view.held, kind, size) & drawable)) / float(count(drawable) + 1)
        features += [float(size) / 3.0, now / 3.0, outs * (then - now), outs, float(me.bonus(kind)) * early]
    return [*features, points / 3.0, lasting / 3.0, finish, quick]


def seat_features(view: View, drawable: i64) -> list[float]:
    board = view.board
    me = board.players[view.seat]
    turns = turns_to_go(board)
    early, stakes = turns / 120.0, 4.0 / (12.0 + turns)
    best: i64 = 0
    most: i64 = 0
    for rival in board.players:
        if rival is not me:
            best, most = max(best, rival.points), max(most, rival.creatures)
    lead, race = float(me.points - best), float(me.creatures - most)
    wait = (view.seat - board.current + board.rules.players) % board.rules.players
    return [
        lead / 8.0,
        lead * stakes,
        race / 3.0,
        race / (1.0 + abs(race)),
        float(score(board.players, me) - me.points) * stakes,
        float(me.hand_size) / 5.0,
        float(me.strike_bonus + me.stomp_bonus + me.scream_bonus) / 6.0,
        early if me.rerolls else 0.0,
        1.0 if me.boosts & BUNNY else 0.0,
        1.0 if me.boosts & BOLT else 0.0,
        1.0 if me.boosts & POTION else 0.0,
        1.0 if wait == 0 else 0.0,
        1.0 if 0 <= board.turns_left <= wait else 0.0,
        *_reach(view, me, drawable, early),
    ]


def game_features(board: Board) -> list[float]:
    points: i64 = 0
    dragons: i64 = 0
    for card in board.landscape:
        points += card.points
        dragons += 1 if card.dragon else 0
    turns = turns_to_go(board)
    return [
        turns / 60.0,
        12.0 / (12.0 + turns),
        float(board.forest_left) / 15.0,
        float(board.dragons_left - 1),
        float(dragons),
        float(points) / 15.0,
        float(board.rules.players - 2),
    ]


def inputs(game: Game) -> list[list[float]]:
    """The network's input for each seat, at the start of a turn."""
    drawable = game.seats[0].drawable()
    for view in game.seats:
        drawable &= ~view.held
    seats = [seat_features(view, drawable) for view in game.seats]
    shared = game_features(game.board)
    if len(seats) == 2:
        return [seats[0] + seats[1] + shared, seats[1] + seats[0] + shared]
    totals = [0.0] * len(seats[0])
    for own in seats:
        totals = [total + own[place] for place, total in enumerate(totals)]
    rivals = float(len(seats) - 1)
    return [
        own + [(total - own[place]) / rivals for place, total in enumerate(totals)] + shared for own in seats
    ]


def _strength(features: list[float]) -> float:
    growth = 1.0 + max(-60.0, min(60.0, output(features))) / 1024.0
    for _ in range(10):  # (1 + x / 1024) ** 1024 stands in for exp(x), whose last bit varies by platform
        growth *= growth
    return growth


def win_chances(game: Game) -> list[float]:
    """Each seat's share of the win: exact if the game is over, and otherwise estimated."""
    if game.over:
        winners = game.winners()
        return [1.0 / len(winners) if seat in winners else 0.0 for seat in range(len(game.seats))]
    strengths = [_strength(features) for features in inputs(game)]
    total = 0.0
    for strength in strengths:
        total += strength
    return [strength / total for strength in strengths]
