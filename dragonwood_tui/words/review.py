"""A review, drawn for a terminal or told in sentences."""

import textwrap
from collections.abc import Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.text import Text

from ai.coach.review import Mistake, Review
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.support.text import listed as in_a_list
from dragonwood_tui.support.text import percent, plural, printable
from dragonwood_tui.words.cards import Voice, spoken, the, written
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.reasons import as_instruction, recommend, why_better
from saves.record import Record

SHOWN = 3  # mistakes, for each seat
_WIDEST = 78
_HEIGHT = 4
_MARGIN = len("100%┤")
_BLOCKS = " ▁▂▃▄▅▆▇█"
_UNFINISHED = "The game is unfinished, so no card in a hand is named."


def _names(record: Record) -> list[str]:
    return [printable(name) for name in shown_names(record)]


def _mid_sentence(name: str) -> str:
    """A name for the middle of a sentence, where the default player's is "you"."""
    return "you" if name == "You" else name


def _without_cards(move: Action) -> str:
    if isinstance(move, Capture):
        return f"attack {the(move.target)}"
    return "give up a card" if isinstance(move, Give) else "Reload"


def _mistake_lines(mistake: Mistake, *, secret: bool) -> list[str]:
    """A mistake's cost, the move and the better one. With `secret`, no card of the hand is named."""
    view, played, better = mistake.view, mistake.played, mistake.comparison.better
    head = f"Move {mistake.number} cost about {percent(mistake.cost)} of a win."
    if secret:
        own, good = _without_cards(played), _without_cards(better)
        if own == good:
            good = "give up another" if isinstance(better, Give) else f"{good} another way"
        return [head, f"Played: {own}.", f"Better: {good}."]
    odds = f", at {percent(view.chance(played))}" if isinstance(played, Capture) else ""
    reason = f"{recommend(view, better)} {why_better(view, mistake.comparison)}"
    return [head, f"Played: {as_instruction(view, played)}{odds}.", f"Better: {reason}"]


def describe_mistake(mistake: Mistake, *, secret: bool) -> str:
    """The move, its cost, and the better one with its reason, on one line. Cards are in notation."""
    return " ".join(_mistake_lines(mistake, secret=secret))


def _luck(review: Review, record: Record) -> str:
    """One sentence on the dice. It compares the winner with the runner-up, or else the luckiest with the
    least.
    """
    names = [_mid_sentence(name) for name in _names(record)]
    points, scores = [luck.points for luck in review.luck], record.game.scores()
    if not any(luck.attempts for luck in review.luck):
        return "No dice have been rolled."
    seats, outcome = range(len(names)), record.outcome()
    won = outcome.winners if record.over and not outcome.resigners else []  # only if the scores decided it
    first = won[0] if len(won) == 1 else max(seats, key=lambda seat: points[seat])
    rivals = [seat for seat in seats if seat != first]
    second = max(rivals, key=lambda seat: scores[seat] if len(won) == 1 else -points[seat])
    swing, margin = round(points[first] - points[second]), scores[first] - scores[second]
    if not swing:
        return f"The dice treated {names[first]} and {names[second]} alike."
    lucky, unlucky = (first, second) if swing > 0 else (second, first)
    text = f"The dice favoured {names[lucky]} over {names[unlucky]} by about {plural(abs(swing), 'point')}"
    if len(won) != 1:
        return f"{text}."
    how = f"by {margin}" if margin else "on the tie-break"
    if swing < 0:
        return f"{text}, yet {names[first]} won {how}."
    return f"{text}, {'enough to decide' if swing >= margin else 'too few to decide'} a game won {how}."


def _accuracies(review: Review, record: Record) -> list[str]:
    names = _names(record)
    return [
        f"{names[seat]}: {accuracy:.0%} accuracy, with {plural(len(review.mistakes[seat]), 'mistake')} "
        f"in {plural(review.decisions[seat], 'decision')}."
        for seat, accuracy in review.accuracy.items()
    ]


def _chart(review: Review, seat: int, width: int) -> list[Text]:
    """One seat's winning chance by move, with a mark under each mistake that is listed."""
    last, width = len(review.chances) - 1, width - _MARGIN
    column = [review.chances[round(x * last / (width - 1))][seat] for x in range(width)]
    lines = []
    for row in reversed(range(_HEIGHT)):
        scale = {_HEIGHT - 1: "100%┤", _HEIGHT // 2 - 1: "50%┤", 0: "0%┤"}.get(row, "│")
        line = Text(scale.rjust(_MARGIN), no_wrap=True)
        line.stylize("dim")
        for chance in column:
            eighths = max(1, round(8 * _HEIGHT * chance)) - 8 * row
            line.append(_BLOCKS[max(0, min(8, eighths))], "green")
        lines.append(line)
    marks = [" "] * width
    for mistake in review.mistakes.get(seat, [])[:SHOWN]:
        at, label = round((mistake.number - 1) * (width - 1) / max(1, last)), f"^{mistake.number}"
        if at + len(label) > width:
            at, label = at - len(label) + 1, f"{mistake.number}^"
        if not "".join(marks[max(0, at - 1) : at + len(label) + 1]).strip():
            marks[at : at + len(label)] = label
    if "^" in marks:
        lines.append(Text(" " * _MARGIN + "".join(marks).rstrip(), "bold"))
    end = f"move {last}" if last > 1 else ""
    return [*lines, Text(f"{' ' * _MARGIN}move 1{end:>{width - len('move 1')}}", "dim")]


def _chart_in_words(review: Review, seat: int, name: str) -> str:
    """The chart, in a sentence."""
    chances = [each[seat] for each in review.chances]
    parts = [f"began at {percent(chances[0])}"]
    inner = range(1, len(chances) - 1)
    turns = (
        {max(inner, key=chances.__getitem__): "rose", min(inner, key=chances.__getitem__): "fell"}
        if inner
        else {}
    )
    for move, verb in sorted(turns.items()):
        if (chances[move] - chances[0]) * (1 if verb == "rose" else -1) >= 0.05:
            parts.append(f"{verb} to {percent(chances[move])} by move {move + 1}")
    parts.append(f"ended at {percent(chances[-1])}")
    return f"The winning chance for {_mid_sentence(name)} {in_a_list(parts)}."


def _costliest(review: Review, record: Record, seat: int, voice: Voice) -> tuple[str, list[list[str]]]:
    """A heading, and the lines of each mistake under it."""
    name, mistakes = _names(record)[seat], review.mistakes[seat][:SHOWN]
    if not mistakes:
        return f"{name} made no clear mistake.", []
    lines = [[voice(line) for line in _mistake_lines(each, secret=not record.over)] for each in mistakes]
    return f"Where {_mid_sentence(name)} lost the most:", lines


def review_report(
    review: Review, record: Record, listed: Sequence[int], width: int = _WIDEST
) -> RenderableType:
    """A review for a terminal: the chart, accuracy, luck, and the listed seats' worst mistakes."""
    width, charted = min(width, _WIDEST), min(listed, default=0)
    parts = [
        Text(f"The winning chance for {_mid_sentence(_names(record)[charted])}, if all play well", "bold")
    ]
    parts += [*_chart(review, charted, width), Text()]
    parts += [Text(line) for line in (*_accuracies(review, record), _luck(review, record))]
    for seat in filter(review.mistakes.__contains__, listed):
        heading, mistakes = _costliest(review, record, seat, written)
        parts += [Text(), Text(heading, "bold")]
        for head, *rest in mistakes:
            parts.append(Text(head))
            parts += [
                Text(textwrap.fill(line, width, initial_indent="  ", subsequent_indent="    "))
                for line in rest
            ]
    if not record.over:
        parts += [Text(), Text(_UNFINISHED, "dim")]
    return Constrain(Group(*parts), width)


def review_in_words(review: Review, record: Record, listed: Sequence[int]) -> list[str]:
    """The same review for a screen reader: whole sentences, and no drawing."""
    charted = min(listed, default=0)
    lines = [_chart_in_words(review, charted, _names(record)[charted])]
    lines += [*_accuracies(review, record), _luck(review, record)]
    for seat in filter(review.mistakes.__contains__, listed):
        heading, mistakes = _costliest(review, record, seat, spoken)
        lines += [heading, *(" ".join(mistake) for mistake in mistakes)]
    return lines if record.over else [*lines, _UNFINISHED]


def review_facts(review: Review, record: Record) -> dict[str, Any]:
    """What `review --json` prints. Seats and moves count from 1, and an unfinished game names no card."""

    def mistake_facts(mistake: Mistake) -> dict[str, Any]:
        played, better = (
            write_move(mistake.view.board, move) if record.over else _without_cards(move)
            for move in (mistake.played, mistake.comparison.better)
        )
        place = {"move": mistake.number, "turn": mistake.turn}
        return place | {"cost": round(mistake.cost, 4), "played": played, "better": better}

    point = review.turning_point
    return {
        "finished": record.over,
        "players": [
            {
                "name": name,
                "accuracy": review.accuracy.get(seat),
                "decisions": review.decisions.get(seat),
                "luck": round(review.luck[seat].points, 2),
                "mistakes": [*map(mistake_facts, review.mistakes[seat])] if seat in review.mistakes else None,
            }
            for seat, name in enumerate(record.names)
        ],
        "turning_point": point and {"move": point.number, "turn": review.turns[point.number - 1]},
        "turns": review.turns,
        "chances": [[round(chance, 4) for chance in each] for each in review.chances],
    }
