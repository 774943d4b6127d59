"""Things to read, line by line, and the settings."""

from dragonwood_tui.config.display import OFFERED
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.play.reviewing import review_game
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words import narration, pages, position
from dragonwood_tui.words.cards import spoken
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.replay import frames
from dragonwood_tui.words.review import graded_seats, listed_seats, review_report
from saves.record import Record


def read_out(dialogue: Dialogue, word: str) -> bool:
    """False if the word names no page."""
    if word == "rules":
        dialogue.say(spoken(pages.rules_text()))
    elif word == "cards":
        cards = {card.name: card for card in STANDARD_DECK.cards}.values()
        dialogue.say(*(f"{c}: {c.text}" if c.event else f"{position.describe_card(c)}." for c in cards))
    elif word == "record":
        dialogue.show(pages.record_page(dialogue.account.profile.record()))
    return word in ("rules", "cards", "record")


def replay(dialogue: Dialogue, record: Record, private: list[int] | None = None) -> None:
    """The whole game at once, since a pager or a screen reader can step through lines."""
    names = shown_names(record)
    told, credits = 0, narration.credits(record, names)
    for frame in frames(record, record.over and private is None, spoken):
        for place, event in enumerate(frame.events[told:], told):
            dialogue.say(f"  {narration.narrate(event, credits.get(place, names), spoken).text}")
        told, hand = len(frame.events), spoken(" ".join(map(str, frame.view.hand)))
        dialogue.say(frame.text + f" Hand: {hand}." * bool(hand))


async def review(dialogue: Dialogue, record: Record, private: list[int] | None = None) -> None:
    listed = private or listed_seats(record)
    dialogue.say("Reviewing the game.")
    result = await review_game(record, private or graded_seats(record, listed), dialogue.account.offload)
    dialogue.show(review_report(result, record, listed))


async def settings(dialogue: Dialogue) -> str:
    """Returns the name of the setting that was changed, or ""."""
    account = dialogue.account
    offered = {
        name: OFFERED[name]
        for name in account.settings
        if name not in ("theme", "speed", "animation", "title")
    }
    now = {name: getattr(account.ui, name) for name in offered}
    entries = {
        name: f"{own.label}: {own.values[now[name]]}. {own.about.capitalize()}"
        for name, own in offered.items()
    }
    if (name := await dialogue.choose("Settings. Choosing one changes it.", entries)) is None:
        return ""
    value = next(each for each in offered[name].values if each != now[name])
    problem = account.choose(**{name: value})
    dialogue.say(f"{offered[name].label} is now {offered[name].values[value]}.")
    dialogue.say(*[f"This will not be remembered: {account.explain(problem)}"] * bool(problem))
    return name
