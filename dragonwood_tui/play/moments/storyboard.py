"""The moments of a game, frame by frame: a roll, a captured card's flight, and a large card for news.

They are made from what a spectator sees, so they hold no secret. `animator.py` says when each is shown.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from dragonwood_tui.engine.board import Board
from dragonwood_tui.engine.events import Attacked, Event
from dragonwood_tui.words import narration
from dragonwood_tui.words.narration import News

# Seconds, at the normal speed.
_THROW, _ONE_DIE, _ALL_DICE, _REROLL, _RESULT = 0.2, 0.22, 0.7, 0.25, 0.8
_FLIGHT_STEP, _ARRIVAL = 0.07, 0.45
_NEWS_BEAT = 0.4

_FLIGHT_STEPS, _NEWS_BEATS = 4, 5


@dataclass(frozen=True)
class Rolling:
    """A roll on its way: the dice that have landed, with the others still in the air."""

    seconds: float
    roll: Attacked
    landed: tuple[int, ...]
    beat: int  # counts the roll's frames, so that dice in the air can turn
    rerolling: bool = False  # whether the Mushroom has thrown a die again


@dataclass(frozen=True)
class Result:
    """A roll's hit or miss. A captured card is still in its place."""

    seconds: float
    roll: Attacked
    slot: int | None  # where the target lay in the Landscape, if the player saw it there


@dataclass(frozen=True)
class Flight:
    """A captured card on its way to its captor."""

    seconds: float
    roll: Attacked
    slot: int | None
    progress: float  # 1 when it has arrived


@dataclass(frozen=True)
class LargeCard:
    """An event, or a dragon's arrival or capture, shown as a card over the table."""

    seconds: float
    news: News
    beat: int  # counts the card's frames, so that its stars can twinkle


Frame = Rolling | Result | Flight | LargeCard


def build_up(roll: Attacked) -> list[Frame]:
    """The frames that lead up to a roll's result. They go over the table as it was before the roll."""
    first_throw = (*roll.dice[:-1], roll.rerolled) if roll.rerolled else roll.dice
    each = min(_ONE_DIE, _ALL_DICE / len(first_throw))
    frames: list[Frame] = [Rolling(_THROW, roll, (), 0)]
    frames += [Rolling(each, roll, first_throw[:count], count) for count in range(1, len(first_throw))]
    if roll.rerolled:
        frames.append(Rolling(_REROLL, roll, first_throw, len(frames)))
        frames += [Rolling(_REROLL, roll, roll.dice[:-1], len(frames) + n, rerolling=True) for n in range(2)]
    return frames


def aftermath(events: Sequence[Event], before: Board) -> list[Frame]:
    """The frames that show what came of these events: the latest roll's result, and then any news.

    They go over the table as it is now. `before` is the board that the player last saw.
    """
    frames: list[Frame] = []
    if roll := narration.latest_roll(events):
        target = roll.action.target
        slot = before.slot_of(target) if target in before.landscape else None
        frames.append(Result(_RESULT, roll, slot))
        if roll.hit:
            steps = range(1, _FLIGHT_STEPS)
            frames += [Flight(_FLIGHT_STEP, roll, slot, step / _FLIGHT_STEPS) for step in steps]
            frames.append(Flight(_ARRIVAL, roll, slot, 1))
    for news in narration.news_in(events):
        frames += [LargeCard(_NEWS_BEAT, news, beat) for beat in range(_NEWS_BEATS)]
    return frames
