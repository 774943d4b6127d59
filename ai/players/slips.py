# Compiled by mypyc.
"""The deliberate mistakes of the lower levels: blunders, which are random, and slips, which people make."""

from typing import Final

from mypy_extensions import i64

from ai.bot import Bot
from ai.players.yardsticks import RandomBot
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, giving
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import HAND_LIMIT, TURN
from dragonwood_tui.engine.cards import SPELL
from dragonwood_tui.engine.hand import count, first_card, largest_group
from dragonwood_tui.engine.scoring import ends_game, wins_with
from dragonwood_tui.engine.view import View

GREED: Final = "It went for the richest prize in reach, whatever the odds."
HASTE: Final = "It took the easiest card, and did not save up."
DITHERING: Final = "It overlooked its attack, and drew."
CARELESSNESS: Final = "It gave up its lowest card without thinking."
_TURN_SLIPS: Final = (GREED, GREED, HASTE, DITHERING)

# The least chance of a hit that each slip accepts. Greed's falls towards 1% as a bot slips more often.
_GREED_CHANCE: Final = 0.25
_HASTE_CHANCE: Final = 0.3
_ENHANCEMENT_POINTS: Final = 2  # how rich an enhancement looks to a greedy player


def blunders(view: View, share: float) -> bool:
    """Whether the bot plays at random in this decision, as it does in this `share` of them."""
    return share > 0.0 and float(view.rng().seed() & 255) < 256.0 * share


def slip(view: View, slips: float) -> tuple[Action, str] | None:
    """Return the mistaken move for this decision and its explanation, or None if the bot does not slip.

    `slips` is the share of decisions in which it does.
    """
    rng = view.rng()
    rng.seed()  # skip the number that `blunders` uses, so that the two are independent
    if float(rng.below(1000)) >= 1000.0 * slips:
        return None
    if view.board.decision != TURN:
        return giving(first_card(view.held)), CARELESSNESS
    why = _TURN_SLIPS[rng.below(len(_TURN_SLIPS))]
    if why == DITHERING and count(view.held) < HAND_LIMIT and view.board.turns_left < 0:
        return RELOAD, why
    why = GREED if why == GREED else HASTE
    least = 0.01 + _GREED_CHANCE * (1.0 - slips) if why == GREED else _HASTE_CHANCE
    attempt = _tempting_attempt(view, least, greedy=why == GREED)
    return None if attempt is None else (attempt, why)


def _tempting_attempt(view: View, least: float, *, greedy: bool) -> Capture | None:
    """Return the likeliest attempt with a chance of at least `least`, or if `greedy` the richest.

    It never picks a capture that would end the game in a loss.
    """
    board = view.board
    best: Capture | None = None
    most = 0.0
    for target in board.landscape:
        if ends_game(board, target) and not wins_with(board, view.seat, target):
            continue
        for kind in range(SPELL if view.held else i64(0)):
            cards = largest_group(view.held, kind)
            odds = chance_for(board.rules, board.players[view.seat], target, kind, count(cards), 0)
            appeal = odds + float(target.points or _ENHANCEMENT_POINTS) if greedy else odds
            if odds >= least and appeal > most:
                best, most = Capture(target, kind, cards, 0), appeal
    return best


class Fallible(Bot):
    """Wraps another bot, and replaces some of its moves with random ones and some with slips."""

    def __init__(self, bot: Bot, blunder: float, slips: float) -> None:
        self.bot = bot
        self.blunder = blunder
        self.slips = slips

    def choose(self, view: View) -> Action:
        """Return a random move, a slip or the wrapped bot's move."""
        if blunders(view, self.blunder):
            return RandomBot().choose(view)
        mistake = slip(view, self.slips)
        return self.bot.choose(view) if mistake is None else mistake[0]
