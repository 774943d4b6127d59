"""Things to read, line by line."""

from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words import narration, pages
from dragonwood_tui.words.replay import frames
from saves.record import Record


def read_out(dialogue: Dialogue, word: str) -> bool:
    """False if the word names no page."""
    if word == "rules":
        dialogue.say(pages.rules_text())
    elif word == "cards":
        dialogue.show(pages.cards_page())
    return word in ("rules", "cards")


def replay(dialogue: Dialogue, record: Record) -> None:
    """The whole game at once, since a pager or a screen reader can step through lines."""
    told, credits = 0, narration.credits(record, record.names)
    for frame in frames(record, record.over):
        for place, event in enumerate(frame.events[told:], told):
            dialogue.say(f"  {narration.narrate(event, credits.get(place, record.names)).text}")
        told = len(frame.events)
        dialogue.say(
            frame.text + (f" Hand: {' '.join(map(str, frame.view.hand))}." if frame.view.hand else "")
        )
