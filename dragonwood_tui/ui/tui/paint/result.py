"""Paints the end of a game: the winner, each person's creatures and best roll, and what they earned."""

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.play.debrief import Debrief, Haul
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.art.pictures import ICON_SIZE, SMALL_SIZE, icon_of, picture_of, pictures_in
from dragonwood_tui.ui.tui.paint.gallery import paint_portrait
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, fit, width_of, wrap
from dragonwood_tui.ui.tui.paint.painter import paint_picture
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.words import cast, position, progress
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.reactions import parting_words
from saves.rating import PROVISIONAL_GAMES

_MAX_WIDTH = 108  # six pictures, and the names of the rest
_LIST_WIDTH = 11  # for those names
_PICTURES_FROM = 70  # columns from which the verdict stands between two pictures
# The rows that a person's creatures take: as pictures, as icons with and without names, or as words.
_PICTURES, _NAMED_ICONS, _ICONS, _WORDS = SMALL_SIZE[1] + 1, ICON_SIZE[1] + 1, ICON_SIZE[1], 1
# The rows for the verdict, for each person's creatures and for what they earned, the most generous first.
_PLANS = [(6, _PICTURES, 2), (6, _NAMED_ICONS, 2), (6, _NAMED_ICONS, 1), (6, _ICONS, 1), (1, _ICONS, 1)]
_PLANS_IN_WORDS = [(6, _WORDS, 3), (4, _WORDS, 2), (1, _WORDS, 2), (1, _WORDS, 1), (1, 0, 1), (1, 0, 0)]


def paint_result(grid: Grid, debrief: Debrief, next_key: str) -> None:
    """Paint the verdict, a band for each seat from first place to last, and the rating and the tallies."""
    width = min(_MAX_WIDTH, grid.width - 2)
    left, footer = (grid.width - width) // 2, _footer(debrief, next_key, width)
    for top, shelf, news in [*(_PLANS if grid.pictures else []), *_PLANS_IN_WORDS]:
        bands = [_band(grid, debrief, seat, width, shelf, news) for seat in debrief.outcome.ranking]
        spare = grid.height - top - sum(band.height for band in bands) - len(footer)
        if spare >= 0:
            break
    gap = 1 if spare > len(bands) else 0
    y = max(0, spare - (len(bands) + 1 if gap else 2)) // 2
    _paint_verdict(grid, Region(left, y, width, top), debrief)
    y += top + (1 if spare > 0 else 0)
    for band in bands:
        grid.paste(left, y, band)
        y += band.height + gap
    for row, spans in enumerate(footer, y + (1 if spare > 1 and not gap else 0)):
        grid.write(max(0, grid.width - width_of(spans)) // 2, row, spans)
        if debrief.next_level and spans is footer[-1]:
            grid.zone(Region(0, row, grid.width, 1), "accept")


def _paint_verdict(grid: Grid, area: Region, debrief: Debrief) -> None:
    """Paint who won and how, between their portrait and the cup if there is room."""
    record, winners = debrief.record, debrief.outcome.winners
    if area.width >= _PICTURES_FROM and area.height >= SMALL_SIZE[1] and grid.pictures:
        sides = [cast.character_at(record.seats[seat]) or debrief.portraits.get(seat) for seat in winners]
        for x, who in zip((area.x, area.right - SMALL_SIZE[0] - 1), [*sides, None], strict=False):
            if who:
                paint_portrait(grid, Region(x, area.y, *SMALL_SIZE), who, "felt")
            else:
                paint_picture(grid, x, area.y, pictures_in("cup")["small"], "felt")
        area = area.shrink((0, SMALL_SIZE[0] + 3, 0, SMALL_SIZE[0] + 2))
    banner, rest = area.split_horizontal(3 if area.height >= SMALL_SIZE[1] else 1)
    grid.fill(banner, CALL_TO_ACT)
    if banner.height > 1 and grid.pictures:  # half rows, so that it is not too heavy
        grid.put(banner.x, banner.y, "▄" * banner.width, "call")
        grid.put(banner.x, banner.bottom - 1, "▀" * banner.width, "call")
    verdict = f"★  {position.verdict(record, debrief.names)}  ★"
    grid.centre(banner, banner.y + banner.height // 2, verdict, CALL_TO_ACT)
    reasons = " ".join(position.reasons(record, debrief.names))
    parts = [(parting_words(record), "italic"), (reasons, "muted")]
    lines = [(line, style) for text, style in parts if text for line in wrap(text, rest.width)]
    for y, line in zip(rest.line_range, lines, strict=False):
        grid.centre(rest, y, *line)


def _band(grid: Grid, debrief: Debrief, seat: int, width: int, shelf: int, news_rows: int) -> Grid:
    """Return a seat's line and, for a person, their creatures and what they earned."""
    haul = debrief.hauls.get(seat)
    news = _news(haul, width - 2, news_rows) if haul else []
    shelf = shelf if haul and haul.creatures else 0
    heading = _heading(debrief, seat, width)
    roll: list[Span] = []
    if haul and haul.best_roll:
        roll = [("Best roll: ", "muted"), (progress.describe_roll(haul.best_roll), "text")]
    beside = width_of(heading) + width_of(roll) + 2 <= width
    below = 1 if roll and not beside and shelf else 0
    band = Grid(width, 1 + shelf + below + len(news), pictures=grid.pictures)
    band.put(0, 0, "─" * width, "faint")
    band.write(0, 0, heading)
    if roll and beside:
        band.write(width - width_of(roll) - 1, 0, [(" ", ""), *roll])
    elif below:
        band.write(2, 1 + shelf, [roll[0], (fit(roll[1][0], width - 2 - width_of(roll[:1])), "text")])
    if haul and shelf:
        _paint_shelf(band, Region(0, 1, width, shelf), haul.creatures)
    band.put_rows(2, 1 + shelf + below, news, "bold good")
    return band


def _heading(debrief: Debrief, seat: int, width: int) -> list[Span]:
    own, players = debrief.outcome.seats[seat], debrief.record.game.board.players
    bonus, won = scoring.bonus(players, players[seat]), own.place == 1
    note = f"{players[seat].creatures} caught{f', +{bonus} bonus' if bonus else ''}"
    name = fit(debrief.names[seat], min(16, width - len(f"★   99 points  {note}")))
    return [
        (f"{'★' if won else ' '} {name}  {plural(own.score, 'point')}", "bold gold" if won else "bold"),
        (f"  {'resigned' if own.resigned else note} ", "muted"),
    ]


def _news(haul: Haul, width: int, rows: int) -> list[str]:
    """Return what a person earned, in at most this many rows. If need be, new cards are only counted."""
    lines = haul.news
    if len(lines) > rows or any(cell_len(line) > width for line in lines):
        if cards := haul.earned.get(progress.NEW_CARDS):
            lines[-1] = f"{len(cards)} new in the album"
        lines = wrap(" · ".join(lines), width)
    if len(lines) > rows > 0:
        lines[rows - 1] = fit(" ".join(lines[rows - 1 :]), width)
    return lines[:rows]


def _paint_shelf(grid: Grid, area: Region, creatures: list[tuple[ForestCard, int]]) -> None:
    """Paint the creatures in a row, the best first. The last place names any for which there is no room."""
    names = [short_name(card) + (f" x{count}" if count > 1 else "") for card, count in creatures]
    if area.height == _WORDS:
        grid.put(2, area.y, fit(", ".join(names), area.width - 2), "creature")
        return
    size = SMALL_SIZE if area.height == _PICTURES else ICON_SIZE
    pitch = size[0] + 1
    places = (area.width + 1) // pitch
    rest_width = _LIST_WIDTH if size == SMALL_SIZE else size[0]
    shown = len(creatures) if len(creatures) <= places else (area.width - rest_width) // pitch
    for place, (card, count) in enumerate(creatures[:shown]):
        tile = Region(area.x + place * pitch, area.y, *size)
        if area.height == _PICTURES:
            paint_picture(grid, tile.x, tile.y, picture_of(card), "glade")
            grid.centre(tile, tile.bottom, names[place], "text")
            continue
        paint_picture(grid, tile.x, tile.y, icon_of(card), "felt")
        if area.height == _NAMED_ICONS:
            grid.centre(tile, tile.bottom, "Dragon" if card.dragon else card.short, "muted")
        if count > 1:
            grid.put(tile.right - 2, tile.bottom - 1, f"x{count}", "bold")
    if others := creatures[shown:]:
        tile = Region(area.x + shown * pitch, area.y, area.width - shown * pitch, area.height)
        lines = names[shown:]
        if len(lines) > tile.height or size == ICON_SIZE:
            lines = lines[: tile.height - 1] if size == SMALL_SIZE else []
            lines.append(f"{sum(count for _, count in others[len(lines) :])} more")
        for y, line in enumerate(lines, tile.y + (size[1] - len(lines) + 1) // 2):
            grid.centre(tile, y, line, "creature")


def _footer(debrief: Debrief, next_key: str, width: int) -> list[list[Span]]:
    """Return the lines at the bottom: the tallies between people, or the rating and whom to play next."""
    tallies = [" · ".join(debrief.tallies[:count]) for count in range(len(debrief.tallies), 0, -1)]
    fitting = first_that_fits(width - len("Games won  "), *tallies, "")
    lines = [[("Games won  ", "muted"), (fitting, "bold")]] if fitting else []
    rating: list[Span] = []
    if change := debrief.rating:
        rating = [("Rating ", "muted"), (f"{change.after}", "bold")]
        if change.gain:
            mark, style = ("▲", "bold good") if change.gain > 0 else ("▼", "bad")
            rating.append((f" {mark} {abs(change.gain)}", style))
        if change.before is None or change.games < PROVISIONAL_GAMES:
            rating.append((" (your first)" if change.before is None else " (still rough)", "muted"))
    onward: list[Span] = []
    if level := debrief.next_level:
        onward = [(f" {next_key} ", "bold reverse gold"), (f" Play {cast.CAST[level].name} next", "bold")]
    together = [*rating, ("     ", ""), *onward]
    if rating and onward and width_of(together) <= width:
        return [*lines, together]
    return [*lines, *filter(None, [rating, onward])]
