# Compiled by mypyc.
"""Encodes the position just after a seat's move, from that seat's view, as the network's inputs.

The inputs come in four parts, which describe the decision, the scores after the move, the hand, and its odds.
Many positions have the first three in common, so each part is a table of its own.

The factors here only scale each input to fit a signed byte. The shipped weights fit exactly these inputs, so
any change here needs a new training run.
"""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from ai.players.appraisal import turns_to_go
from ai.players.groups import improvers
from dragonwood_tui.engine.attacks import chance_for, dice_for, may_reroll, need_for
from dragonwood_tui.engine.board import MAX_PLAYERS, THUNDER, TURN, WIND, Player
from dragonwood_tui.engine.cards import (
    BOLT,
    BUNNY,
    COLOUR_COUNT,
    LADYBUGS,
    POTION,
    SCREAM,
    SPELL,
    STANDARD_DECK,
    STOMP,
    STRIKE,
    ForestCard,
)
from dragonwood_tui.engine.dice import chance
from dragonwood_tui.engine.hand import (
    MAX_DICE,
    SPELL_CARDS,
    count,
    count_numbers,
    group_size,
    in_colour,
    largest_group,
    longest_run,
    lowest,
    numbers_in,
    of_numbers,
    repeated,
    scream_size,
    stomp_size,
    strike_size,
)
from dragonwood_tui.engine.scoring import bonus, score
from dragonwood_tui.engine.view import View

ONE: Final = 64  # a flag that is set, or a certainty
LARGEST: Final = 127
_WIDEST_ROW: Final = 256
_BLANK: Final = bytes(16 * _WIDEST_ROW)

# The part of a move that has yet to happen in the position being valued.
NOTHING: Final = 0
DRAW: Final = 1
REFILL: Final = 2
ONE_WOUND: Final = 3
TWO_WOUNDS: Final = 4

_RIVAL_INPUTS: Final = 14
_LEAD_INPUTS: Final = 5
_CARDS_A_PASS: Final = 52
_LATE_TURNS: Final = 24.0  # with fewer turns to go, each lead up to `_MAX_LEAD` has its own input
_MAX_LEAD: Final = 8
# Each category of Landscape card has its own inputs: creatures by their points, enhancements by name.
_CATEGORY_NAMES: Final = [str(c.points) if c.creature else c.name for c in STANDARD_DECK.cards if not c.event]
_CATEGORY_OF: Final = bytes([list(dict.fromkeys(_CATEGORY_NAMES)).index(name) for name in _CATEGORY_NAMES])
_CATEGORIES: Final[i64] = len(set(_CATEGORY_NAMES))
_MOST_POINTS: Final = 5  # of a standard creature that is no dragon
# The other seats in turn order, by the number of seats and by one's own.
_RIVALS: Final = [[[*range(own + 1, n), *range(own)] for own in range(n)] for n in range(MAX_PLAYERS + 1)]
_PERMANENTS_AND_EVENTS: Final = [card for card in STANDARD_DECK.cards if not card.creature and not card.boost]


@mypyc_attr(acyclic=True)
class InputRows:
    """A table of inputs, written one after another. `size` is where the next one goes."""

    def __init__(self) -> None:
        self.data = bytearray(_BLANK)
        self.room: i64 = len(_BLANK)
        self.size: i64 = 0
        self.rows: i64 = 0

    def new_row(self) -> i64:
        """Make room for another row, and return its number."""
        if self.size + _WIDEST_ROW > self.room:
            self.data += _BLANK
            self.room += len(_BLANK)
        self.rows += 1
        return self.rows - 1

    def put(self, value: i64) -> None:
        """Append a whole number, clamped to `LARGEST` either way."""
        if value:
            if value > LARGEST:
                value = LARGEST
            elif value < -LARGEST:
                value = -LARGEST
            self.data[self.size] = value & 255
        self.size += 1

    def amount(self, value: float) -> None:
        """Append a figure from about -2 to 2, scaled by `ONE`."""
        if value == 0.0:
            self.size += 1
        else:
            self.put(i64(value * ONE))

    def at_least(self, value: float) -> None:
        """Like `amount`, for a figure that is not negative, but keep a larger one that is there already."""
        if value == 0.0:
            self.size += 1
        else:
            self.put(max(i64(self.data[self.size]), i64(value * ONE)))

    def flag(self, *, on: bool) -> None:
        """Append `ONE` or 0."""
        if on:
            self.data[self.size] = ONE
        self.size += 1

    def one_of(self, value: i64, low: i64, high: i64) -> None:
        """Append a one-hot encoding of `low` to `high`. Higher values count as `high`; lower set none."""
        if value >= low:
            self.data[self.size + (value if value < high else high) - low] = ONE
        self.size += high - low + 1

    def skip(self, inputs: i64) -> None:
        """Leave this many inputs at 0."""
        self.size += inputs


@mypyc_attr(acyclic=True)
class Group:
    """A hand's largest group for one attack."""

    def __init__(self, hand: i64, kind: i64, draws: i64) -> None:
        self.kind = kind
        self.size: i64 = group_size(hand, kind)
        self.outs: i64 = 0  # the draws that add a card to it
        if not hand:
            self.outs = draws
        elif self.size < MAX_DICE:
            self.outs = improvers(hand, kind, self.size) & draws
        self.growth = _share(self.outs, draws)
        self.grown_odds = 0.0  # with one more card, on the target that is being described


@mypyc_attr(acyclic=True)
class HandInputs:
    """A hand's largest groups and its `row` of inputs, given the cards that could be drawn next."""

    def __init__(self, rows: InputRows, hand: i64, draws: i64) -> None:
        self.hand = hand
        self.row = rows.new_row()
        self.groups = [Group(hand, STRIKE, draws), Group(hand, STOMP, draws), Group(hand, SCREAM, draws)]
        rows.put(12 * count(hand))
        rows.one_of(count(hand), 0, 10)
        outs: i64 = 0
        for group in self.groups:
            _describe_group(rows, hand, group)
            outs |= group.outs
        rows.amount(_share(outs, draws))
        _describe_runs(rows, hand, draws)
        _describe_sets(rows, hand, draws)
        _describe_colours(rows, hand, draws)
        self._describe_spares(rows, hand)
        self.spell = False  # whether the hand could cast the Dragon Spell
        for colour in range(COLOUR_COUNT):
            self.spell = self.spell or longest_run(in_colour(hand, colour)) >= SPELL_CARDS

    def _describe_spares(self, rows: InputRows, hand: i64) -> None:
        """How many cards could go, as a wound or on a small target, and leave each largest group whole."""
        strike, stomp, scream = self.groups[STRIKE].size, self.groups[STOMP].size, self.groups[SCREAM].size
        spare: i64 = 0
        loose: i64 = 0
        rest = hand
        while rest:
            left = hand ^ lowest(rest)
            rest &= rest - 1
            if stomp_size(left) == stomp and scream_size(left) == scream:
                loose += 1
                if strike_size(left) == strike:
                    spare += 1
        rows.one_of(spare, 0, 3)
        rows.put(16 * loose)


def _share(cards: i64, draws: i64) -> float:
    """Return the share of the possible draws that these cards make up."""
    return float(count(cards)) / float(count(draws)) if cards else 0.0


def _describe_group(rows: InputRows, hand: i64, group: Group) -> None:
    """Add a group's size, its chance to grow, and the groups left after it is played."""
    rows.put(20 * group.size)
    rows.one_of(group.size, 2, MAX_DICE)
    for size in range(i64(1), i64(5)):
        rows.amount(3.0 * group.growth if size == group.size or (size == 4 and group.size > 4) else 0.0)
    left = hand
    if hand:
        left ^= largest_group(hand, group.kind)
    rows.put(24 * strike_size(left))
    rows.put(32 * stomp_size(left))
    rows.put(24 * scream_size(left))


def _describe_runs(rows: InputRows, hand: i64, draws: i64) -> None:
    """For each length of run: how near the hand comes to one, and in how many places."""
    numbers = numbers_in(hand)
    wanted = numbers_in(draws) & ~numbers
    rows.put(16 * count_numbers(numbers & numbers >> 1))
    # The numbers at which a run of this length could start, by how many of its cards have yet to be drawn.
    whole, one_short = numbers, wanted
    two_short: i64 = 0
    for length in range(i64(2), i64(MAX_DICE + 1)):
        held, missing = numbers >> (length - 1), wanted >> (length - 1)  # as the run's last number
        two_short = two_short & held | one_short & missing
        one_short = one_short & held | whole & missing
        whole &= held
        if length >= 3:
            rows.put(32 * count_numbers(one_short))
            rows.put(20 * count_numbers(two_short))


def _describe_sets(rows: InputRows, hand: i64, draws: i64) -> None:
    """Add how many numbers are held once, twice and three times, and the chance to draw another."""
    for times in range(i64(1), i64(4)):
        numbers = repeated(hand, times) & ~repeated(hand, times + 1)
        rows.put(16 * times * count_numbers(numbers))
        rows.amount(2.0 * float(times) * _share(of_numbers(numbers) & draws, draws))


def _describe_colours(rows: InputRows, hand: i64, draws: i64) -> None:
    """The three longest colours, each with its share of the draws."""
    first: i64 = 0
    second: i64 = 0
    third: i64 = 0
    for colour in range(COLOUR_COUNT):
        # The cards held are in the high bits, and the cards that could be drawn are in the low four.
        rank = 16 * count_numbers(in_colour(hand, colour)) + count_numbers(in_colour(draws, colour))
        if rank > first:
            first, second, third = rank, first, second
        elif rank > second:
            second, third = rank, second
        elif rank > third:
            third = rank
    each = 3.0 / float(count(draws) + 1)
    rows.amount(each * float(first & 15))
    rows.put(32 * (second >> 4))
    rows.amount(each * float(second & 15))
    rows.put(32 * (third >> 4))
    rows.amount(each * float(third & 15))


def next_draws(view: View) -> i64:
    """The cards that the next one drawn may be."""
    return view.drawable() if view.board.deck_left else view.board.discards


def threat(view: View, seat: i64, target: ForestCard) -> float:
    """A rough chance that a rival would hit this card, from its hand's size and the cards seen in it."""
    board = view.board
    rival, known = board.players[seat], view.known_in(seat)
    best = 0.0
    for kind in range(SPELL if rival.hand_size else i64(0)):
        tenths = 7 + 3 * rival.hand_size
        if kind == STOMP:
            tenths = 8 + 2 * rival.hand_size
        if known:
            seen = 10 * group_size(known, kind) + rival.hand_size - count(known)
            tenths = seen if seen > tenths else tenths
        if tenths >= 10 * MAX_DICE:
            tenths = 10 * MAX_DICE - 1
        fewer = chance_for(board.rules, rival, target, kind, tenths // 10, 0)
        more = chance_for(board.rules, rival, target, kind, tenths // 10 + 1, 0)
        odds = fewer + (more - fewer) * float(tenths % 10) / 10.0
        best = odds if odds > best else best
    return best


def _category(card: ForestCard) -> i64:
    """Return a card's category. A creature whose points were changed joins the nearest standard ones."""
    if not card.creature or card.dragon or card.points < 1:
        return _CATEGORY_OF[card.index]
    return (card.points if card.points < _MOST_POINTS else _MOST_POINTS) - 1


@mypyc_attr(acyclic=True)
class _Target:
    """A Landscape card, and the best chance that any rival seems to have on it."""

    def __init__(self, view: View, rivals: list[int], card: ForestCard) -> None:
        self.card = card
        self.category: i64 = _category(card)
        self.threat = 0.0
        for seat in rivals:
            self.threat = max(self.threat, threat(view, seat, card))


@mypyc_attr(acyclic=True)
class PositionEncoder:
    """Encodes the positions that one decision can lead to. It begins with the `row` that they all share."""

    def __init__(self, rows: InputRows, view: View) -> None:
        self.board = view.board
        self.seat = view.seat
        self.draws = next_draws(view)
        self.rivals = _RIVALS[view.board.rules.players][view.seat]
        self.targets = [_Target(view, self.rivals, card) for card in view.board.landscape]
        self.turns = turns_to_go(view.board)
        self.hands: list[HandInputs] = []
        self.row = rows.new_row()
        for seat in range(i64(MAX_PLAYERS)):  # these come first, since they also say which outputs count
            rows.flag(on=seat < view.board.rules.players)
        self._describe_time(rows)
        self._describe_forest(rows)
        self._describe_rivals(rows, view)

    def describe_hand(self, rows: InputRows, hand: i64) -> HandInputs:
        """Add a row for a hand, unless this decision has one already."""
        for known in self.hands:
            if known.hand == hand:
                return known
        new = HandInputs(rows, hand, self.draws)
        self.hands.append(new)
        return new

    def _describe_time(self, rows: InputRows) -> None:
        """Add the turn order, and how near the Adventurer deck is to its end."""
        board = self.board
        seats = board.rules.players
        wait = (self.seat - board.current + seats - 1) % seats  # turns of others before this seat's next
        rows.one_of(wait, 0, MAX_PLAYERS - 1)
        rows.flag(on=board.decision == WIND)
        rows.flag(on=board.decision == THUNDER or (board.decision != TURN and board.current != self.seat))
        rows.flag(on=board.rules.dragon_spell)
        rows.amount(self.turns / 64.0)
        rows.amount(16.0 / (8.0 + self.turns))
        rows.one_of(board.turns_left, 1, MAX_PLAYERS + 1)
        rows.flag(on=0 <= board.turns_left <= wait + 1)
        last_pass = board.deck_pass >= board.rules.passes
        draws = board.deck_left + _CARDS_A_PASS * (board.rules.passes - board.deck_pass)
        if board.turns_left >= 0:
            draws = 0
        rows.flag(on=last_pass)
        rows.put(draws)
        rows.put(2 * board.deck_left)
        rows.one_of(5 - draws, 0, 4)
        rows.amount(_nearness(draws, 10))
        rows.amount(_nearness(draws, 20))
        rows.amount(_nearness(draws, 40))
        rows.put(16 * (LADYBUGS - board.ladybugs_out))
        rows.amount(6.0 * float(LADYBUGS - board.ladybugs_out) / float(board.deck_left + 1))

    def _describe_forest(self, rows: InputRows) -> None:
        """Add what may still be in the Dragonwood deck."""
        board = self.board
        seen = board.forest_seen()
        hidden: i64 = 0
        for card in board.rules.deck.dragons:
            rows.flag(on=not seen & card.bit)
            if not seen & card.bit:
                hidden += 1
        for card in _PERMANENTS_AND_EVENTS:
            rows.flag(on=not seen & card.bit)
        unseen: i64 = 1
        points: i64 = 0
        small: i64 = 0
        for card in board.rules.deck.others:
            if not seen & card.bit:
                unseen += 1
                points += card.points
                if card.points == 1:
                    small += 1
        rows.amount(float(points) / float(unseen) / 2.0)
        rows.amount(4.0 * float(small) / float(unseen))
        rows.put(4 * board.forest_left)
        rows.amount(_nearness(board.forest_left, 4))
        rows.amount(_nearness(board.forest_left, 10))
        in_lair = 0 < board.forest_left <= board.rules.lair
        rows.amount(3.0 * float(hidden) / float(board.forest_left) if in_lair else 0.0)

    def _describe_rivals(self, rows: InputRows, view: View) -> None:
        """Add each rival's hand size, known groups and enhancements, in turn order."""
        board = self.board
        for seat in self.rivals:
            rival, known = board.players[seat], view.known_in(seat)
            rows.put(12 * rival.hand_size)
            rows.amount(_nearness(rival.hand_size, 4))
            for kind in range(SPELL):
                rows.put(24 * group_size(known, kind))
            _describe_enhancements(rows, rival)
            rows.amount(_power(rival) * self.turns / 64.0)
        rows.skip(_RIVAL_INPUTS * (MAX_PLAYERS - board.rules.players))

    def describe_scores(
        self, rows: InputRows, players: list[Player], taken: ForestCard | None, pending: i64
    ) -> i64:
        """Add a row for these players' scores and the Landscape without `taken`, and return its number."""
        board, row, me = self.board, rows.new_row(), players[self.seat]
        rows.one_of(pending, NOTHING, TWO_WOUNDS)
        mine = score(players, me)
        stakes = 4.0 / (10.0 + self.turns) + 0.04
        best: i64 = 0
        best_points: i64 = 0
        most: i64 = 0
        for seat in self.rivals:
            rival = players[seat]
            theirs = score(players, rival)
            rows.put(6 * (me.points - rival.points))
            rows.amount(stakes * float(mine - theirs))
            rows.put(16 * (me.creatures - rival.creatures))
            rows.put(20 * bonus(players, rival))
            rows.amount(_power(me) - _power(rival))
            best = theirs if theirs > best else best
            best_points = rival.points if rival.points > best_points else best_points
            most = rival.creatures if rival.creatures > most else most
        rows.skip(_LEAD_INPUTS * (MAX_PLAYERS - board.rules.players))
        lead = mine - best
        rows.put(4 * (me.points - best_points))
        rows.amount(stakes * float(me.points - best_points) / 2.0)
        rows.put(10 * lead)
        if self.turns < _LATE_TURNS:
            rows.one_of(lead, -_MAX_LEAD, _MAX_LEAD)
        else:
            rows.skip(2 * _MAX_LEAD + 1)
        rows.one_of(me.creatures - most, -3, 3)
        rows.put(20 * bonus(players, me))
        _describe_enhancements(rows, me)
        rows.amount(_power(me) * self.turns / 64.0)
        self._describe_landscape(rows, taken)
        return row

    def _describe_landscape(self, rows: InputRows, taken: ForestCard | None) -> None:
        start = rows.size
        points: i64 = 0
        dragons: i64 = 0
        danger = 0.0
        for target in self.targets:
            card = target.card
            if card is not taken:
                rows.size = start + 2 * target.category
                rows.put(rows.data[rows.size] + 40)
                rows.amount(target.threat)
                points += card.points
                dragons += 1 if card.dragon else 0
                loss = target.threat * float(card.points)
                danger = loss if loss > danger else danger
        rows.size = start + 2 * _CATEGORIES
        left = self.board.dragons_left
        if taken is not None and taken.dragon:
            left -= 1
        rows.put(4 * points)
        rows.amount(danger / 2.0)
        rows.flag(on=left == 1)
        rows.flag(on=dragons == left)
        rows.flag(on=dragons == left == 1)

    def describe_odds(self, rows: InputRows, hand: HandInputs, me: Player, taken: ForestCard | None) -> None:
        """Add a row for a hand's odds on each card: now, after an average draw, and with every boost."""
        rows.new_row()
        rules, start = self.board.rules, rows.size
        best, second, hoped, lasting, hoped_lasting = 0.0, 0.0, 0.0, 0.0, 0.0
        for target in self.targets:
            card = target.card
            if card is taken:
                continue
            now, boosted, gain = 0.0, 0.0, 0.0
            for group in hand.groups:
                need, reroll = need_for(rules, me, card, group.kind, 0), may_reroll(me, card, group.kind)
                odds = chance(group.size, need, reroll=reroll)
                now = odds if odds > now else now
                group.grown_odds = chance(group.size + 1, need, reroll=reroll) if group.outs else 0.0
                if me.boosts and card.creature:
                    dice = min(dice_for(group.kind, group.size, me.boosts), MAX_DICE)
                    odds = chance(dice, need_for(rules, me, card, group.kind, me.boosts), reroll=reroll)
                    boosted = odds if odds > boosted else boosted
            if hand.spell and card.dragon and rules.dragon_spell:
                now = max(now, chance_for(rules, me, card, SPELL, 0, 0))
            for group in hand.groups:
                if group.grown_odds > now:
                    gain += group.growth * (group.grown_odds - now)
            rows.size = start + 3 * target.category
            rows.at_least(now)
            rows.at_least(4.0 * gain)
            rows.amount(boosted - now if boosted > now else 0.0)
            if card.creature:
                worth = now * now * float(card.points)
                second = max(second, min(best, worth))
                best = max(best, worth)
                hoped = max(hoped, gain * float(card.points))
            elif not card.boost:
                lasting, hoped_lasting = max(lasting, now), max(hoped_lasting, gain)
        rows.size = start + 3 * _CATEGORIES
        rows.amount(best / 3.0)
        rows.amount(second / 2.0)
        rows.amount(hoped)
        rows.amount(lasting * self.turns / 64.0)
        rows.amount(hoped_lasting * self.turns / 16.0)
        for group in hand.groups:  # against a middling and a large creature that have yet to be dealt
            need = 8 - me.bonus(group.kind)
            if group.kind == STOMP:
                need -= 2
            rows.amount(chance(group.size, need, reroll=me.rerolls))
            rows.amount(chance(group.size, need + 3, reroll=me.rerolls))


def _nearness(left: i64, span: i64) -> float:
    """Return 0 while `span` or more are left, rising to 1 as they run out."""
    return float(span - left) / float(span) if left < span else 0.0


def _power(player: Player) -> float:
    """Return a rough measure of a player's permanent enhancements."""
    bonuses = player.strike_bonus + player.stomp_bonus + player.scream_bonus
    return float(bonuses) / 6.0 + (0.4 if player.rerolls else 0.0)


def _describe_enhancements(rows: InputRows, player: Player) -> None:
    for kind in range(SPELL):
        rows.put(24 * player.bonus(kind))
    rows.flag(on=player.rerolls)
    rows.flag(on=player.boosts & BUNNY != 0)
    rows.flag(on=player.boosts & BOLT != 0)
    rows.flag(on=player.boosts & POTION != 0)
    rows.flag(on=player.breaks_ties)
