"""A review, drawn for a terminal or told in sentences."""

import textwrap
from collections.abc import Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.text import Text

from ai.coach.facts import differ
from ai.coach.review import Mistake, Review
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import write_move, written
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.line_chart import SCALE_WIDTH, LineChart, best_height
from dragonwood_tui.support.text import listed as in_a_list
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.words.cards import give_up, kind_name, short_name, the
from dragonwood_tui.words.cast import shown_names, whose
from dragonwood_tui.words.hints import recommend, why_better
from saves.record import Record

SHOWN = 3  # mistakes, for each seat
_WIDEST = 78
_CHART_ROWS = 7
_UNFINISHED = "The game is unfinished, so no card in a hand is named."


def _mid_sentence(name: str) -> str:
    """A name for the middle of a sentence, where the default player's is "you" or "your"."""
    return name.lower() if name in ("You", "Your") else name


def _without_cards(move: Action) -> str:
    if isinstance(move, Capture):
        return f"attack {the(move.target)}"
    return "give up a card" if isinstance(move, Give) else "Reload"


def _harm(mistake: Mistake, *, figures: bool = True) -> str:
    if mistake.from_far_behind:
        return "gave away points when the game was nearly lost"
    return f"cost about {percent(mistake.cost)} of a win" if figures else "was a mistake"


def _better(mistake: Mistake, *, secret: bool) -> str:
    """The better move, with its reason. With `secret`, it gives no card of the hand away."""
    if not secret:
        reason = why_better(mistake.view, mistake.comparison)
        return f"Better: {recommend(mistake.view, mistake.better)} {reason}"
    better = _without_cards(mistake.better)
    if better == _without_cards(mistake.played):
        better = "give up another" if isinstance(mistake.better, Give) else f"{better} another way"
    return f"Better: {better}."


def mistake_lines(mistake: Mistake, *, secret: bool) -> list[str]:
    """A mistake's cost, the move and the better one."""
    played = f"{_without_cards(mistake.played)}." if secret else recommend(mistake.view, mistake.played)
    head = f"Turn {mistake.turn} (move {mistake.number}) {_harm(mistake)}."
    return [head, written(f"Played: {played}"), written(_better(mistake, secret=secret))]


def mistake_caption(mistake: Mistake, *, secret: bool, figures: bool) -> str:
    """A mistake for the analysis board, which itself shows the turn, the move's cards and its chance."""
    played = mistake.played
    if isinstance(played, Capture):
        subject = f"This attack on {the(played.target)}"
    else:
        subject = "Giving up this card" if isinstance(played, Give) else "This Reload"
    return f"{subject} {_harm(mistake, figures=figures)}. {_better(mistake, secret=secret)}"


def in_brief(view: View, move: Action, *, secret: bool) -> str:
    """A move in two or three words, such as "Stomp Ogre". With `secret`, it gives no card away."""
    if isinstance(move, Capture):
        return f"{'Attack' if secret else kind_name(move.kind)} {short_name(move.target)}"
    return give_up(view, move.card, secret=secret) if isinstance(move, Give) else "Reload"


def turning_point(review: Review, record: Record, seat: int, *, figures: bool = True) -> str:
    """The capture, miss or mistake that did the most for the winner, and what it did to a seat's chance."""
    if (point := review.turning_point) is None:
        return ""
    names, cause = shown_names(record), point.cause
    if isinstance(cause, Mistake):
        deed = f"{_slip(cause)}, a mistake:"
    else:
        deed = f"{'caught' if cause.hit else 'missed'} {the(cause.action.target)}, and"
    before, after = (review.chances[number][seat] for number in (point.number - 1, point.number))
    change = "rose" if after > before else "fell"
    change += f" from {percent(before)} to {percent(after)}" if figures else ""
    turn, mover = review.turns[point.number - 1], _mid_sentence(names[point.seat])
    return f"On turn {turn} {mover} {deed} {_mid_sentence(whose(names[seat]))} chance {change}."


def _slip(mistake: Mistake) -> str:
    """What was wrong with a move, in the past tense."""
    played, better = mistake.played, mistake.better
    if isinstance(played, Capture):
        return f"went for {the(played.target)}{'' if differ(played, better) else ' the wrong way'}"
    return f"passed up {the(better.target)}" if isinstance(better, Capture) else "gave up the wrong card"


def luck(review: Review, record: Record) -> str:
    """One sentence on the dice: the winner against the runner-up, or else the most and least lucky."""
    names = [_mid_sentence(name) for name in shown_names(record)]
    points, scores = [own.points for own in review.luck], record.game.scores()
    if not any(own.attempts for own in review.luck):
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


def _summary(review: Review, record: Record, charted: int) -> list[str]:
    """Each graded seat's accuracy, the luck, and any turning point."""
    names, point = shown_names(record), turning_point(review, record, charted)
    accuracies = [
        f"{names[seat]}: {accuracy:.0%} accuracy, with {plural(len(review.mistakes[seat]), 'mistake')} "
        f"in {plural(review.decisions[seat], 'decision')}."
        for seat, accuracy in review.accuracy.items()
    ]
    return [*accuracies, luck(review, record), *([f"Turning point: o{point[1:]}"] if point else [])]


def _chart(review: Review, seat: int, width: int, *, fine: bool) -> list[Text]:
    """One seat's winning chance by turn, with a cross on the axis at each of their mistakes."""
    even, size = review.even_chance, (width - SCALE_WIDTH, best_height(_CHART_ROWS, review.even_chance))
    chart = LineChart(review.timeline(), review.chances_of(seat), *size, fine=fine, even=even)
    cells, lines = chart.line(), []
    for row in range(chart.height):
        line = Text.assemble((chart.scale(row), "dim"), no_wrap=True)
        for column in range(chart.width):
            if cell := cells.get((column, row)):
                line.append(cell.glyph, "green" if cell.value >= even else "red")
            else:
                line.append("╌" if row == chart.even_row else " ", "dim")
        line.rstrip()
        lines.append(line)
    crosses = {SCALE_WIDTH + chart.column_of(each.number - 1) for each in review.mistakes.get(seat, [])}
    axis = (("×", "bold red") if x in crosses else (glyph, "dim") for x, glyph in enumerate(chart.axis()))
    return [*lines, Text.assemble(*axis), Text(chart.axis_labels("turn"), "dim")]


def _chart_in_words(review: Review, seat: int, name: str) -> str:
    """The chart, in a sentence."""
    chances = review.chances_of(seat)
    parts = [f"began at {percent(chances[0])}"]
    inner, turns = range(1, len(chances) - 1), {}
    if inner:
        turns = {max(inner, key=chances.__getitem__): "rose", min(inner, key=chances.__getitem__): "fell"}
    for move, verb in sorted(turns.items()):
        if (chances[move] - chances[0]) * (1 if verb == "rose" else -1) >= 0.05:
            parts.append(f"{verb} to {percent(chances[move])} by turn {review.turns[move]}")
    parts.append(f"ended at {percent(chances[-1])}")
    return f"The winning chance for {_mid_sentence(name)} {in_a_list(parts)}."


def _costliest(review: Review, record: Record, seat: int) -> tuple[str, list[list[str]]]:
    """A heading, and the lines of each mistake under it."""
    name, mistakes = shown_names(record)[seat], review.mistakes[seat][:SHOWN]
    if not mistakes:
        return f"{name} made no clear mistake.", []
    lines = [mistake_lines(each, secret=not record.over) for each in mistakes]
    return f"Where {_mid_sentence(name)} lost the most:", lines


def review_report(
    review: Review, record: Record, listed: Sequence[int], width: int = _WIDEST, *, fine: bool = True
) -> RenderableType:
    """A review for a terminal: the chart, accuracy, luck, and the listed seats' worst mistakes.

    A `fine` chart is drawn in braille, and any other in ASCII.
    """
    width, charted = min(width, _WIDEST), min(listed, default=0)
    indented = textwrap.TextWrapper(width, initial_indent="  ", subsequent_indent="    ")
    title = f"The winning chance for {_mid_sentence(shown_names(record)[charted])}, if all play well"
    parts = [Text(title, "bold"), *_chart(review, charted, width, fine=fine), Text()]
    parts += [Text(line) for line in _summary(review, record, charted)]
    for seat in filter(review.mistakes.__contains__, listed):
        heading, mistakes = _costliest(review, record, seat)
        parts += [Text(), Text(heading, "bold")]
        for head, *rest in mistakes:
            parts += [Text(head), *(Text(indented.fill(line)) for line in rest)]
    if not record.over:
        parts += [Text(), Text(_UNFINISHED, "dim")]
    return Constrain(Group(*parts), width)


def review_in_words(review: Review, record: Record, listed: Sequence[int]) -> list[str]:
    """The same review for a screen reader: whole sentences, and no drawing."""
    charted = min(listed, default=0)
    lines = [_chart_in_words(review, charted, shown_names(record)[charted])]
    lines += _summary(review, record, charted)
    for seat in filter(review.mistakes.__contains__, listed):
        heading, mistakes = _costliest(review, record, seat)
        lines += [heading, *(" ".join(mistake) for mistake in mistakes)]
    return lines if record.over else [*lines, _UNFINISHED]


def review_facts(review: Review, record: Record) -> dict[str, Any]:
    """What `review --json` prints. Seats and moves count from 1, and an unfinished game names no card."""

    def mistake_facts(mistake: Mistake) -> dict[str, Any]:
        played, better = (
            write_move(mistake.view.board, move) if record.over else _without_cards(move)
            for move in (mistake.played, mistake.better)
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
