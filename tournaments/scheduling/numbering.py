"""The numbers that users know games by. Once a game has a number, no other game of that run ever gets it.

A run numbers its games from 1, through its line-ups in turn. Each extension is a new stage, which numbers
only the games that it adds, from where the last stage stopped.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from dragonwood_tui.support.files.schema import Count, Name


class Stage(Struct, frozen=True, omit_defaults=True):
    """What a run was, before it was extended."""

    entrants: tuple[Name, ...]
    games_per_lineup: Count
    lineups: Count = 0  # a balanced choice of this many; 0 is all
    replaced: tuple[Name, ...] = ()  # the bots whose games the next stage played again


class Block(NamedTuple):
    """Consecutive games of one line-up, which have consecutive numbers."""

    number: int  # of the first
    games: range  # within the line-up, from 0
    bots: tuple[str, ...]  # sorted
    replaced: str = ""  # a bot that has been replaced since, so that these games are void


def blocks_of(stages: Iterable[tuple[Stage, Sequence[Sequence[str]]]]) -> list[Block]:
    """Number the games of these stages, each of which comes with the names in its line-ups."""
    blocks: list[Block] = []
    numbered: dict[tuple[str, ...], int] = defaultdict(int)  # games, by line-up
    number = 1
    for stage, lineups in stages:
        for bots in (tuple(sorted(names)) for names in lineups):
            if games := range(numbered[bots], stage.games_per_lineup):
                if blocks and blocks[-1].bots == bots and not blocks[-1].replaced:
                    blocks[-1] = blocks[-1]._replace(games=range(blocks[-1].games.start, games.stop))
                else:
                    blocks.append(Block(number, games, bots))
                number, numbered[bots] = number + len(games), games.stop
        for name in stage.replaced:
            blocks = [each._replace(replaced=name) if name in each.bots else each for each in blocks]
            numbered.update({bots: 0 for bots in numbered if name in bots})
    return blocks


def block_with(blocks: Sequence[Block], game: int) -> Block:
    """The one among a line-up's blocks that holds this game."""
    return next((block for block in blocks if game < block.games.stop), blocks[-1])


def number_in(blocks: Sequence[Block], game: int) -> int:
    """The number of a game, given its line-up's blocks."""
    block = block_with(blocks, game)
    return block.number + game - block.games.start
