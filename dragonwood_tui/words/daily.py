"""Sentences about the daily deal."""

from collections.abc import Collection
from datetime import date

from dragonwood_tui.words.cast import bot_label
from saves.outcome import LOSS, TIE, WIN
from saves.record import Record
from saves.streak import Streak, streak_on


def introduction(record: Record) -> str:
    """Say what the daily deal is, before its first move."""
    if record.helped:
        return f"The daily deal of {record.daily} again, so it is not rated."
    return f"The daily deal of {record.daily}: everyone gets the same cards and dice."


def streak_in_brief(streak: Streak) -> str:
    """Give a streak in a few words."""
    return f"{streak.days}-day streak" if streak.days else "No streak"


def menu_note(streak: Streak) -> str:
    """Describe the menu's entry: what the deal is, or else how the streak stands."""
    if streak.done_today:
        return f"done today: {streak_in_brief(streak)}"
    return f"keep your {streak_in_brief(streak)} going" if streak.days else "the same game for everyone today"


def describe_streak(streak: Streak) -> str:
    """Give the streak in a sentence, or nothing for someone who has never finished a daily deal."""
    if not streak.best:
        return ""
    best = f", and your best is {streak.best}" if streak.best > streak.days else ""
    today = "done" if streak.done_today else "still to play"
    return f"Daily deal: {streak_in_brief(streak).lower()}{best}. Today's is {today}."


def _result(record: Record) -> str:
    outcome = record.outcome()
    mine, theirs = outcome.seats
    verb = {WIN: "won", TIE: "drew", LOSS: "lost"}[outcome.result(0, 1)]
    return "resigned" if mine.resigned else f"{verb} {mine.score} to {theirs.score}"


def line_to_share(record: Record, accuracy: float | None, finished: Collection[date]) -> str:
    """Sum up a finished daily deal, given the dates of all that the player has finished.

    It names no card and no roll, since everyone else will get the same ones.
    """
    parts = [f"{_result(record)} with help" if record.outcome().assistance else _result(record)]
    if accuracy is not None:
        parts.append(f"{accuracy:.0%} accuracy")
    if record.daily and record.daily in finished:
        so_far = [day for day in finished if day <= record.daily]
        parts.append(streak_in_brief(streak_on(record.daily, so_far)))
    return f"Dragonwood daily {record.daily}: {', '.join(parts)}"


def expert_is_playing(level: str) -> str:
    """Say that the expert's result is on its way."""
    return f"{bot_label(level)} is playing the same deal..."


def experts_result(experts: Record, level: str) -> str:
    """Say how the expert did with the same deal."""
    return f"In your seat, {bot_label(level)} {_result(experts)}."
