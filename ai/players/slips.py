# Compiled by mypyc.
"""The slips of the lower levels. Each is a move with a reason that a person might give, and a poor one."""

from typing import Final

from mypy_extensions import i64

from ai.bot import Bot
from ai.players.heuristic import blunders
from ai.players.yardsticks import RandomBot
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, giving
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import HAND_LIMIT, TURN
from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.hand import count, first_card, largest_group
from dragonwood_tui.engine.scoring import ends_game, wins_with
from dragonwood_tui.engine.view import View

GREED: Final = "It went for the richest prize in reach, whatever the odds."
HASTE: Final = "It took the easiest card, and did not save up."
DITHERING: Final = "It overlooked its attack, and drew."
CARELESSNESS: Final = "It gave up its lowest card without thinking."
_TURN_SLIPS: Final = (GREED, GREED, HASTE, DITHERING)

_HOPE: Final = 0.25  # the longest odds that greed takes, in a bot that seldom slips. Others take longer
_EASY: Final = 0.3


def slip(view: View, slips: float) -> tuple[Action, str] | None:
    """The move that this decision's lapse would make, and why; None if there is no lapse."""
    rng = view.rng()
    rng.seed()  # that one decides a blunder
    if float(rng.below(1000)) >= 1000.0 * slips:
        return None
    if view.board.decision != TURN:
        return giving(first_card(view.held)), CARELESSNESS
    why = _TURN_SLIPS[rng.below(len(_TURN_SLIPS))]
    if why == DITHERING and count(view.held) < HAND_LIMIT and view.board.turns_left < 0:
        return RELOAD, why
    why = GREED if why == GREED else HASTE
    least = 0.01 + _HOPE * (1.0 - slips) if why == GREED else _EASY
    attempt = _tempting(view, least, greedy=why == GREED)
    return None if attempt is None else (attempt, why)


def _tempting(view: View, least: float, *, greedy: bool) -> Capture | None:
    board = view.board
    best: Capture | None = None
    most = 0.0
    for target in board.landscape:
        if ends_game(board, target) and not wins_with(board, view.seat, target):
            continue
        for kind in range(SPELL if view.held else 0):
            cards = largest_group(view.held, kind)
            odds = chance_for(board.rules, board.players[view.seat], target, kind, count(cards), 0)
            appeal = odds + float(_glamour(target)) if greedy else odds
            if odds >= least and appeal > most:
                best, most = Capture(target, kind, cards, 0), appeal
    return best


def _glamour(target: ForestCard) -> i64:
    if target.creature:
        return target.points
    return 2


class Fallible(Bot):
    """Another bot, but for a share of random moves and a share of slips."""

    def __init__(self, bot: Bot, blunder: float, slips: float) -> None:
        self.bot = bot
        self.blunder = blunder
        self.slips = slips

    def choose(self, view: View) -> Action:
        if blunders(view, self.blunder):
            return RandomBot().choose(view)
        lapse = slip(view, self.slips)
        return self.bot.choose(view) if lapse is None else lapse[0]
