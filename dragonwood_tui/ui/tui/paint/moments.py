"""Paints the moments over a painted table: a roll, a capture, a large card, and an opponent's words.

`play/moments/animator.py` decides which are on show. Only a large card covers the Landscape, since a
picture that has been covered must be sent again.
"""

from rich.cells import cell_len, set_cell_size
from textual.geometry import Region, Size

from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.play.moments.reactions import Reaction
from dragonwood_tui.play.moments.storyboard import Flight, Frame, LargeCard, Result, Rolling
from dragonwood_tui.play.table.commands import NOTHING, Aim
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.art.pictures import TEXT_ART_SIZE, Picture, picture_of, text_art
from dragonwood_tui.ui.tui.paint.grid import THICK, Grid, Span, fit, wrap
from dragonwood_tui.ui.tui.paint.landscape import paint_bare_card
from dragonwood_tui.ui.tui.paint.painter import paint_picture
from dragonwood_tui.ui.tui.paint.table import ROOMY_LOG
from dragonwood_tui.words.attacks import attempt
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.narration import News, tone_of

_CAUGHT = "bold reverse good"
_DIE_SIZES = (Size(11, 5), Size(7, 3), Size(3, 1), Size(2, 1))  # the flat ones show a digit
_PIPS = {1: ("", "  ●", ""), 2: ("●", "", "    ●"), 3: ("●", "  ●", "    ●"), 4: ("●   ●", "", "●   ●")}
_PIPS_SIZE = Size(5, 3)
_ROLL_WORDS = Size(36, 3)  # beside the dice, if there is room for as many columns
_NARROWEST_ROLL_WORDS = 27
_SCORE_WIDTH = len(" 15 of 15")
_CARD_WORDS, _NARROWEST_WORDS = 28, 17  # columns, on a large card or in a speech bubble
_FRAME = 2  # columns or rows
_STAR_PITCH = 4  # columns between the stars on a dragon's frame


class Backdrop:
    """A painted table. Moments may cover its `area`, from the header down to the prompt, and no more."""

    def __init__(self, table: Grid, scene: Scene, earlier: "Backdrop | None" = None) -> None:
        """`earlier` is the backdrop before this one. It knows where a place is that has since emptied."""
        self.table, self.scene = table, scene
        self.slots = {target.place: area for area, target in table.zones if isinstance(target, Aim)}
        if earlier and earlier.fills(table):
            self.slots = earlier.slots | self.slots
        prompt = table.prompt_area
        top = min((area.y for area in self.slots.values()), default=1)
        self.area = Region(prompt.x, top, prompt.width, max(0, prompt.y - top))

    def fills(self, grid: Grid) -> bool:
        """Whether the table was painted for a grid like this one."""
        return (self.table.region, self.table.pictures) == (grid.region, grid.pictures)

    def below(self, areas: dict[int, Region]) -> Region:
        """Return the part of `area` that is under all of these."""
        top = max((area.bottom for area in areas.values()), default=self.area.y)
        return Region(self.area.x, top, self.area.width, max(0, self.area.bottom - top))


def paint_moments(grid: Grid, backdrop: Backdrop, frame: Frame | None, reaction: Reaction | None) -> None:
    """Paint the table, with any frame and reaction over it. A reaction gives way to dice and large cards."""
    grid.rows, grid.zones = [row.copy() for row in backdrop.table.rows], backdrop.table.zones.copy()
    if not backdrop.area:  # the window is too small to play in
        return
    if isinstance(frame, LargeCard):
        _paint_large_card(grid, backdrop, frame)
    elif isinstance(frame, Rolling | Result):
        if isinstance(frame, Result) and frame.roll.hit and frame.slot in backdrop.slots:
            _paint_caught(grid, backdrop.slots[frame.slot], frame.roll.action.target)
        _paint_roll(grid, backdrop, frame)
    else:
        if reaction:
            _paint_reaction(grid, backdrop, reaction)
        if frame:
            _paint_flight(grid, backdrop, frame)


def _prize(card: ForestCard) -> str:
    return f"+{plural(card.points, 'point')}" if card.creature else card.text


# A roll


def _paint_roll(grid: Grid, backdrop: Backdrop, frame: Rolling | Result) -> None:
    """Paint a roll under the Landscape: its dice, and a bar that climbs towards what is needed."""
    roll, room, count = frame.roll, backdrop.below(backdrop.slots), len(frame.roll.dice)
    fitting = [die for die in _DIE_SIZES if count * (die.width + 1) + _NARROWEST_ROLL_WORDS + 3 <= room.width]
    die = next((die for die in fitting if die.height + 2 * (die.height > 3) <= room.height), _DIE_SIZES[-1])
    height = max(die.height, _ROLL_WORDS.height)
    height += 2 if room.height >= height + 2 else 0
    area = Region(room.x, room.bottom - height, room.width, height).translate_inside(backdrop.area)
    grid.fill(area)
    grid.zone(area, NOTHING)
    dice_width = count * (die.width + 1) + 1
    width = min(_ROLL_WORDS.width, area.width - dice_width - 2)
    left, middle = area.x + (area.width - dice_width - width) // 2, area.y + height // 2
    for place in range(count):
        spot = Region(left + place * (die.width + 1), middle - die.height // 2, *die)
        _paint_die(grid, spot, *_face(frame, place))
    if isinstance(frame, Result):
        tone, landed = "good" if roll.hit else "bad", roll.dice
        verdict = " HIT! " if roll.hit else f" Missed by {roll.value - roll.bonus - sum(landed)} "
    elif frame.rerolling:
        tone, landed, verdict = "gold", frame.landed, f"The Mushroom re-rolls a {roll.rerolled}!"
    else:
        tone, landed = "gold", frame.landed
        verdict = f"{percent(roll.chance)} chance" if backdrop.scene.percentages else ""
    x, what = left + dice_width, attempt(roll.action)
    name = fit(backdrop.scene.names[roll.seat], max(6, width - len(what) - 2))
    grid.put(x, middle - 1, fit(f"{name}: {what}", width), "bold")
    grid.write(x, middle, _bar(width - _SCORE_WIDTH, roll.bonus, sum(landed), roll.value, tone))
    style = f"bold reverse {tone}" if isinstance(frame, Result) else "muted"
    grid.put(x, middle + 1, fit(verdict, width + 1), style)


def _face(frame: Rolling | Result, place: int) -> tuple[int, str]:
    """Return the face that one die shows, and its colour."""
    roll = frame.roll
    if isinstance(frame, Result):
        return roll.dice[place], "gold" if roll.rerolled and place == len(roll.dice) - 1 else "text"
    if place < len(frame.landed):
        return frame.landed[place], "text"
    turning = sorted(set(FACES))
    return turning[(frame.beat + 3 * place) % len(turning)], "gold" if frame.rerolling else "faint"


def _paint_die(grid: Grid, area: Region, face: int, colour: str) -> None:
    style = f"reverse {colour}"  # which shows without colours too
    grid.fill(area, style)
    if area.height < _PIPS_SIZE.height:
        grid.centre(area, area.y, str(face), f"bold {style}")
        return
    x, y = area.x + (area.width - _PIPS_SIZE.width) // 2, area.y + (area.height - _PIPS_SIZE.height) // 2
    grid.put_rows(x, y, _PIPS[face], style)


def _bar(width: int, bonus: int, rolled: int, needed: int, tone: str) -> list[Span]:
    """Return the total as a bar that is full at what is needed. Any bonus gives it a start."""
    start, end = (min(width, width * points // needed) for points in (bonus, bonus + rolled))
    return [
        ("━" * start, "enhancement"),
        ("━" * (end - start), tone),
        ("─" * (width - end), "faint"),
        (f"{bonus + rolled:3}", f"bold {tone}"),
        (f" of {needed}", ""),
    ]


# A capture


def _paint_caught(grid: Grid, place: Region, card: ForestCard) -> None:
    """Paint a card that has just been caught, over the one that has taken its place."""
    paint_bare_card(grid, place, card)
    if place.height > SPELL:
        label, lines = place.split_horizontal(-SPELL)[1], ["★ ★ ★", "CAUGHT!", _prize(card)]
    else:
        label, lines = place.split_vertical(place.width // 2)[1], [_prize(card)]
    grid.fill(label, _CAUGHT)
    for y, line in enumerate(lines, label.y):
        grid.centre(label, y, line, _CAUGHT)


def _paint_flight(grid: Grid, backdrop: Backdrop, frame: Flight) -> None:
    """Paint a captured card's name on its way from the Landscape to its captor."""
    card, seat = frame.roll.action.target, backdrop.table.seat_areas[frame.roll.seat]
    label = fit(f" {short_name(card)}: {_prize(card)} ", backdrop.area.width)
    if frame.progress == 1:
        label = set_cell_size(label, max(seat.width, cell_len(label)))
    start = seat if frame.slot is None else backdrop.slots.get(frame.slot, seat)
    x0, y0 = start.x, min(start.bottom, seat.y)
    x1, y1 = seat.x, seat.y + (seat.height > 1)
    x, y = round(x0 + (x1 - x0) * frame.progress), round(y0 + (y1 - y0) * frame.progress)
    place = Region(x, y, cell_len(label), 1).translate_inside(backdrop.area)
    grid.put(place.x, place.y, label, _CAUGHT)


# An event, or a dragon's arrival or capture


def _paint_large_card(grid: Grid, backdrop: Backdrop, frame: LargeCard) -> None:
    """Paint the largest card that fits above the prompt, with its picture beside its words."""
    news, card, room = frame.news, frame.news.card, backdrop.area
    large = picture_of(card, large=True)
    pictures = [large.scaled(2), large, picture_of(card)] if grid.pictures else []
    choices: list[tuple[Picture | None, Size]] = [(each, Size(each.width, each.height)) for each in pictures]
    for picture, art in [*(choices or [(None, Size(*TEXT_ART_SIZE))]), (None, Size(0, 0))]:  # noqa: B007
        width = min(_CARD_WORDS if art else 2 * _CARD_WORDS, room.width - _FRAME - art.width - 1)
        lines = _news_lines(news, backdrop.scene.names, max(width, _NARROWEST_WORDS))
        if width >= _NARROWEST_WORDS and max(art.height, len(lines)) + _FRAME <= room.height:
            break
    size = Size(1 + art.width + width + _FRAME, min(room.height, max(art.height, len(lines)) + _FRAME))
    area = Region(room.x + (room.width - size.width) // 2, room.y + (room.height - size.height) // 2, *size)
    tone, inner = tone_of(card), area.shrink((1, 1, 1, 2))
    grid.fill(area.grow((0, 1, 0, 1)).intersection(room))
    grid.box(area, f"{tone} on panel", THICK)
    grid.zone(area, NOTHING)
    if card.dragon:  # the stars change places with each beat
        for place, x in enumerate(range(area.x + _STAR_PITCH - 1, area.right - 2, _STAR_PITCH)):
            grid.put(x, area.y if (place + frame.beat) % 2 else area.bottom - 1, "★", "gold on panel")
    heading = "EVENT" if card.event else "A DRAGON!" if news.captor is None else "DRAGON CAUGHT!"
    grid.centre(inner, area.y, f"  {heading}  ", f"bold reverse {tone}")
    top = inner.y + (inner.height - art.height) // 2
    if picture:
        paint_picture(grid, inner.x, top, picture, "panel")
    elif art:
        grid.put_rows(inner.x, top, text_art(card), f"bold {tone} on panel")
    beside = inner.shrink((0, 0, 0, art.width))
    grid.centre_rows(beside, [(line, f"{style} on panel") for line, style in lines])


def _news_lines(news: News, names: list[str], width: int) -> list[Span]:
    """Return a large card's words, broken into lines with a column to spare on each side."""
    card = news.card
    worth = f"Worth {plural(card.points, 'point')}" if news.captor is None else _prize(card)
    parts = (news.headline(names), f"bold {tone_of(card)}"), (card.text if card.event else worth, "text")
    return [(line, style) for text, style in parts for line in wrap(text, width - 2)]


# What an opponent says


def _paint_reaction(grid: Grid, backdrop: Backdrop, reaction: Reaction) -> None:
    """Paint an opponent's words where they hide no score, card or prompt, and if possible none of the log."""
    seats = backdrop.table.seat_areas
    log = backdrop.below(seats)
    speaker = f" {reaction.character.face} {reaction.name}: "
    lines = wrap(reaction.text, log.width - cell_len(speaker) - 1)
    details = seats[len(seats) - 1].height - 1  # the rows under the last names
    if log.height < ROOMY_LOG and len(lines) <= details:
        area = Region(log.x, log.y - len(lines), log.width, len(lines))
    elif len(lines) <= log.height:
        area = log.split_horizontal(-len(lines))[1]
    else:
        return
    grid.fill(area)
    grid.put_rows(grid.put(area.x, area.y, speaker, "bold talk"), area.y, lines, "talk")
