"""Events in words. They are in the past tense, which suits a player called "You" as well as "Ann"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ai.specs import STAND_IN
from dragonwood_tui.engine import events as ev
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.notation import written
from dragonwood_tui.support.text import listed, plural
from dragonwood_tui.words.cards import effect, played_with
from saves.record import Record


@dataclass(frozen=True)
class Draw:
    """Who drew how many cards, and which, if the reader may know."""

    name: str
    count: int
    cards: str


@dataclass(frozen=True)
class Line:
    """One line of the log."""

    text: str
    tone: str = "text"  # a colour of the theme
    mover: int | None = None  # set on the line that opens a seat's turn
    event: int = 0  # the place in the game's log of the first event that it tells
    headline: str = ""  # how the text begins, if the rest is detail that a short log can do without
    draw: Draw | None = None  # set if it tells of a draw
    on_show: bool = False  # whether the table itself shows as much, so that a short log can do without it

    def in_brief(self) -> "Line":
        """The line without its details."""
        return replace(self, text=f"{self.headline}.", headline="") if self.headline else self


@dataclass(frozen=True)
class News:
    """Something that every player should notice: an event, a dragon's arrival or a dragon's capture."""

    card: ForestCard
    captor: int | None = None

    def headline(self, names: Sequence[str]) -> str:
        """The news in a few words."""
        if self.captor is not None:
            return f"{names[self.captor]} caught the {self.card}!"
        return f"{self.card}!" if self.card.event else f"The {self.card} appeared!"


def news_in(events: Sequence[ev.Event]) -> list[News]:
    """The news among these events, in order."""
    news = []
    for event in events:
        if isinstance(event, ev.Dealt) and (event.card.event or event.card.dragon):
            news.append(News(event.card))
        elif isinstance(event, ev.Attacked) and event.hit and event.action.target.dragon:
            news.append(News(event.action.target, event.seat))
    return news


def latest_roll(events: Sequence[ev.Event]) -> ev.Attacked | None:
    """The last attack among these events, if there is one."""
    return next((event for event in reversed(events) if isinstance(event, ev.Attacked)), None)


def tone_of(card: ForestCard) -> str:
    """The theme's colour for a Dragonwood card: that of its kind, or for a dragon that of its name."""
    if card.event:
        return "gold"
    return card.short[0].lower() if card.dragon else card.kind


def total(roll: ev.Attacked) -> str:
    """What a roll came to, with any bonus kept apart: "7+2"."""
    return f"{sum(roll.dice)}+{roll.bonus}" if roll.bonus else str(sum(roll.dice))


def attack_in_words(roll: ev.Attacked, names: Sequence[str]) -> list[str]:
    """An attack as it is read out: who attacked what, then each die, then the result."""
    action, name = roll.action, names[roll.seat]
    attempt = f"{action.attack.title()} with {written(played_with(action))}, needing {roll.value}"
    dice = " ".join(map(str, roll.dice))
    again = f" (the Mushroom re-rolled a {roll.rerolled})" if roll.rerolled else ""
    bonus = f", plus {roll.bonus}" if roll.bonus else ""
    return [
        f"{name} attacked the {action.target}: {attempt}.",
        f"The dice showed {dice}{again}{bonus}, making {sum(roll.dice) + roll.bonus}.",
        narrate(roll, names).in_brief().text,
    ]


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def narrate(event: ev.Event, names: Sequence[str]) -> Line:
    """One event as a line of the log."""
    match event:
        case ev.Drew(seat, count, ladybugs, cards):
            draw = Draw(names[seat], count, written(" ".join(map(str, cards))))
            headline = f"{draw.name} drew {draw.cards or _cards(count)}"
            luck = f", with {plural(ladybugs, 'Lucky Ladybug')}" if ladybugs else ""
            return Line(f"{headline}{luck}.", headline=headline, draw=draw)
        case ev.Attacked(seat, action, _, _, _, value, _, hit):
            target = action.target
            means = f"{action.attack.title()} with {played_with(action)}"
            gain = f"+{target.points}" if target.creature else effect(target)
            outcome = f"caught {target} ({gain})" if hit else f"missed {target}"
            text = f"{names[seat]} {outcome}: rolled {total(event)}, needed {value}. {written(means)}."
            return Line(text, "good" if hit else "bad", seat, headline=f"{names[seat]} {outcome}")
        case ev.Discarded(seat, card, wound):
            gone = written(str(card))
            return Line(
                f"{names[seat]} lost {gone} as a wound." if wound else f"{names[seat]} discarded {gone}."
            )
        case ev.Passed(seat, receiver, card):
            return Line(f"{names[seat]} passed {written(str(card or 'a card'))} to {names[receiver]}.")
        case ev.Dealt(card) if card.event:
            return Line(f"{card}! {card.text}", "gold")
        case ev.Dealt(card) if card.dragon:
            return Line(f"{card} appeared!", tone_of(card))
        case ev.Dealt(card):
            return Line(f"{card} appeared.", on_show=True)
        case ev.Swept(card):
            return Line(f"{card} sank in the Quicksand.", on_show=True)
        case ev.Reshuffled():
            return Line("The discards were shuffled into a new deck.", "gold")
        case ev.LastRound():
            return Line("The deck ran out. LAST ROUND: one more turn each!", "bad")
        case ev.Ended(by_dragons):
            return Line(
                "Both dragons are caught. Game over." if by_dragons else "The last round is done. Game over.",
                "gold",
            )
    raise TypeError(event)


def mover_name(record: Record, names: Sequence[str], move: int) -> str:
    """The name of whoever made the move at this index, which may be a stand-in."""
    name = names[record.movers[move]]
    return f"{STAND_IN} (for {name})" if move in record.stand_in_moves else name


def stand_in_names(record: Record, names: Sequence[str]) -> dict[int, list[str]]:
    """The seats' names to use for each event that a stand-in caused, by the event's place in the log.

    In them, the stand-in's seat is like "tuned (for Ann)".
    """
    found, log = {}, record.game.log or []
    for move in record.stand_in_moves:
        first, seat = record.first_events[move], record.movers[move]
        own = [mover_name(record, names, move) if index == seat else name for index, name in enumerate(names)]
        for place in range(first, [*record.first_events, len(log)][move + 1]):
            event = log[place]
            if isinstance(event, ev.Drew | ev.Attacked | ev.Discarded) and event.seat == seat:
                found[place] = own
                break
    return found


def story(
    events: Sequence[ev.Event], names: Sequence[str], stand_ins: Mapping[int, Sequence[str]]
) -> list[Line]:
    """The whole log. To save room, a wound or a discard shares the line of the move that caused it."""
    lines: list[Line] = []
    free_draws = len(names)  # draws still to come that are not Reloads: the deal's, or a Sunny Day's
    for place, event in enumerate(events):
        line = replace(narrate(event, stand_ins.get(place, names)), event=place)
        if isinstance(event, ev.Drew):
            line = replace(line, on_show=True) if free_draws else replace(line, mover=event.seat)
            free_draws = max(0, free_draws - 1)
        elif isinstance(event, ev.Dealt) and event.card.power == "draw":
            free_draws = len(names)
        elif isinstance(event, ev.Discarded) and lines[-1].mover == event.seat:
            move = lines.pop()
            line = replace(
                move, text=f"{move.text} {'Lost' if event.wound else 'Discarded'} {written(str(event.card))}."
            )
        lines.append(line)
    return lines


def folded(lines: Sequence[Line]) -> list[Line]:
    """The log with each run of plain draws as one line, such as "Fern and Pip drew 2 cards each"."""
    result: list[Line] = []
    for only_draws, group in groupby(
        lines, lambda line: bool(line.draw) and line.text == line.in_brief().text
    ):
        run = list(group)
        if only_draws and run[1:]:
            run = [Line(_draws_in_words([line.draw for line in run if line.draw]), event=run[0].event)]
        result += run
    return result


def _draws_in_words(draws: Sequence[Draw]) -> str:
    drawers: dict[str, list[str]] = {}  # by what they drew
    for name in dict.fromkeys(draw.name for draw in draws):
        own = [draw for draw in draws if draw.name == name]
        shown = ", ".join(draw.cards for draw in own) if all(draw.cards for draw in own) else ""
        drawers.setdefault(shown or _cards(sum(draw.count for draw in own)), []).append(name)
    return " ".join(
        f"{listed(names)} drew {what}{' each' if names[1:] else ''}." for what, names in drawers.items()
    )


def first_new(lines: Sequence[Line], seat: int) -> int:
    """The index of the first line since this seat last moved."""
    return next((index + 1 for index in reversed(range(len(lines))) if lines[index].mover == seat), 0)
