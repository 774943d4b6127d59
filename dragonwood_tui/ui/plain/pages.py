"""Things to read, line by line, and the settings."""

import asyncio

from dragonwood_tui.config.settings import OFFERED
from dragonwood_tui.engine.cards import Deck
from dragonwood_tui.engine.notation import written
from dragonwood_tui.play import flows
from dragonwood_tui.play.analysis.board import AnalysisBoard
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.play.modes.practice import grade_games, ungraded_games
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words import narration, pages, position
from dragonwood_tui.words.progress import record_lines
from dragonwood_tui.words.review import mistake_lines, review_in_words
from saves.record import Record

_FULL_SCREEN_SETTINGS = ("theme", "speed", "animation", "art", "title")


async def read_out(dialogue: Dialogue, word: str, deck: Deck) -> bool:
    """Say the page that a word names: rules, strategy, cards or record. Returns False for any other word."""
    if word == "rules":
        dialogue.say(written(pages.markdown_of("rules")))
    elif word == "strategy":
        dialogue.say(pages.markdown_of("winning"))
    elif word == "cards":
        cards = {card.name: card for card in deck.cards}.values()
        dialogue.say(*(f"{c}: {c.text}" if c.event else f"{position.describe_card(c)}." for c in cards))
        dialogue.say(*pages.changed_cards(deck))
    elif word.partition(" ")[0] == "record":
        record(dialogue, word.partition(" ")[2].strip())
    else:
        return False
    return True


def record(dialogue: Dialogue, name: str) -> None:
    """Say the progress of the player, or of whoever has this name. New games are graded afterwards."""
    account = dialogue.account
    player = flows.player_called(account, name) if name else account.progress()
    notebook = account.notebook(player.name).read()
    dialogue.say(*record_lines(player, notebook, percentages=account.ui.percentages))
    if ungraded := len(ungraded_games(account, player.name)):
        dialogue.say(
            f"The coach is going over {plural(ungraded, 'game')}. Type record again to hear of them."
        )
        if dialogue.grading:
            dialogue.grading.cancel()  # the grades that it has made are kept
        dialogue.grading = asyncio.create_task(grade_games(account, player.name))


async def replay(
    dialogue: Dialogue, record: Record, private: list[int] | None = None, *, at: int = 0
) -> None:
    """Say the game from the move at index `at`, all at once, for a pager or a screen reader."""
    board = AnalysisBoard(dialogue.account, record, private)
    if board.reviewer.graded:
        await board.analyse()
    names, told = board.names, 0
    for move, step in enumerate(board.steps):
        if at and move <= at:  # the table is described there, in place of all that led to it
            told = len(step.events)
            if move < at:
                continue
            dialogue.say(*position.describe_table(step.view, names))
        for place, event in enumerate(step.events[told:], told):
            dialogue.say(f"  {narration.narrate(event, board.stand_in_names.get(place, names)).text}")
        told, hand = len(step.events), written(" ".join(map(str, step.view.hand)))
        when = f"Turn {step.view.board.turn + 1}, move {move + 1}." if move < len(record.moves) else ""
        parts = [when, step.caption, step.reason, step.score, f"Hand: {hand}." if hand else ""]
        dialogue.say(" ".join(filter(None, parts)))
        if mistake := board.mistakes.get(move):
            dialogue.say(" ".join(["Mistake.", *mistake_lines(mistake, secret=not record.over)]))


async def review(dialogue: Dialogue, record: Record, private: list[int] | None = None) -> None:
    """Have the coach review a game, and say its report."""
    reviewer = Reviewer(record, private)
    dialogue.say("Reviewing the game.")
    dialogue.say(*review_in_words(await reviewer.review(dialogue.account.analyst), record, reviewer.listed))


async def settings(dialogue: Dialogue) -> str:
    """Let the player change one setting. Returns its name, or "" if none was changed."""
    account = dialogue.account
    offered = {name: OFFERED[name] for name in account.settings if name not in _FULL_SCREEN_SETTINGS}
    now = {name: getattr(account.ui, name) for name in offered}
    entries = {
        name: f"{own.label}: {own.values[now[name]]}. {own.about.capitalize()}"
        for name, own in offered.items()
    }
    if (name := await dialogue.choose("Settings. Choosing one changes it.", entries)) is None:
        return ""
    value = next(each for each in offered[name].values if each != now[name])
    problem = await in_thread(account.choose(**{name: value}).result)
    dialogue.say(f"{offered[name].label} is now {offered[name].values[value]}.")
    if problem:
        dialogue.say(problem)
    return name
