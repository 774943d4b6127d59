"""Positions and reviews for tests of the coach."""

import re

from ai.coach import grading
from tests.rigging import rig

CARD = re.compile(r"\b(?:[ROGBP]|Or)\d+\b")


def reviewed(record, ungraded=()):
    script, graded = record.script(), list(range(len(record.seats)))
    firsts = range(0, len(record.moves) + 1, grading.STRETCH)
    steps = [step for first in firsts for step in grading.review_stretch(script, graded, first)]
    return grading.assemble(script, graded, steps, ungraded)


def won_game():
    game = rig("R5 O5 G5 B5 P5", "R1 O1 G1 B1 P1", landscape="Blue", owns=["Cloak Spinach Bear", "Orange"])
    game.board.turns_left = 1
    return game
