"""Positions and reviews for tests of the coach."""

import re

from ai.coach import grading
from tests.rigging import rig

CARD = re.compile(r"\b(?:[ROGBP]|Or)\d+\b")


def reviewed(record, ungraded=()):
    script, winners = record.script(), record.outcome().winners if record.over else []
    grades = grading.grade_moves(script, range(len(record.moves) + 1))
    return grading.assemble(script, grades, range(len(record.seats)), ungraded=ungraded, winners=winners)


def won_game():
    game = rig("R5 O5 G5 B5 P5", "R1 O1 G1 B1 P1", landscape="Blue", owns=["Cloak Spinach Bear", "Orange"])
    game.board.turns_left = 1
    return game
