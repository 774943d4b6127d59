"""A position in words: for screen readers, for `saves show`, and for the result."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dragonwood_tui.config.cards import changes_in
from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.board import HAND_LIMIT, LIMIT, THUNDER, WIND, WOUND
from dragonwood_tui.engine.cards import COLOURS, STANDARD_DECK, ForestCard
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.support.text import listed, plural
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.cast import shown_names
from saves.record import Record


def in_table_order(view: View) -> list[tuple[int, ForestCard]]:
    """The Landscape's cards with their places, from 0."""
    return sorted(zip(view.board.slots, view.landscape, strict=True), key=lambda pair: pair[0])


def creatures(view: View, seat: int) -> list[tuple[ForestCard, int]]:
    """Each kind of creature that a seat has captured, and how many of it, the most valuable first."""
    caught = [card for card in view.captured(seat) if card.creature]
    kinds = sorted({card.name: card for card in caught}.values(), key=lambda card: -card.points)
    return [(kind, sum(card.name == kind.name for card in caught)) for kind in kinds]


def enhancements(view: View, seat: int) -> list[ForestCard]:
    """The enhancements that a seat has captured."""
    return [card for card in view.captured(seat) if not card.creature]


def leaders(view: View) -> list[int]:
    """The seats that would win if the game ended now. While all are level, nobody leads."""
    winners = view.winners()
    return winners if len(winners) < len(view.players) else []


def counted(cards: Sequence[ForestCard]) -> str:
    """A list of cards with their repeats counted: "Bats x2, Troll"."""
    names = Counter(map(short_name, cards))
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in names.items())


def owed(view: View, names: Sequence[str]) -> str:
    """Why the seat whose decision it is must give up a card."""
    board = view.board
    return {
        WOUND: f"A miss costs {'a wound' if board.wounds == 1 else 'two wounds'}.",
        LIMIT: f"A hand holds {HAND_LIMIT} cards at most.",
        THUNDER: "Thunder Storm! Everyone discards.",
        WIND: f"Wind Storm! A card goes to {names[board.right_of(board.actor)]}.",
    }[board.decision]


def worth(card: ForestCard) -> str:
    """What a card gives: its points, or an enhancement's effect."""
    return plural(card.points, "point") if card.creature else card.text


def describe_card(card: ForestCard) -> str:
    """A Landscape card, with what it gives and its three values."""
    return f"{card}, {worth(card)}: Strike {card.strike}, Stomp {card.stomp}, Scream {card.scream}"


def describe_decks(view: View) -> str:
    """The turn, and what is left in the decks."""
    board = view.board
    passes = f"pass {min(board.deck_pass, board.rules.passes)} of {board.rules.passes}"
    decks = f"Adventurer deck {board.deck_left}, {passes}. Dragonwood deck {board.forest_left}."
    last_round = " LAST ROUND." if view.last_round else ""
    changed = "" if board.rules.deck is STANDARD_DECK else " Changed cards."
    return f"Turn {board.turn + 1}. {decks} Dragons left {board.dragons_left}.{changed}{last_round}"


def describe_players(view: View, names: Sequence[str]) -> list[str]:
    """A line for each seat: its points, creatures, cards and enhancements."""
    lines = []
    for seat, player in enumerate(view.players):
        bonus = scoring.bonus(view.players, player)
        leading = seat in leaders(view) and view.decision != "over"
        facts = [
            plural(scoring.score(view.players, player), "point") + (" (leading)" if leading else ""),
            plural(player.creatures, "creature")
            + (f" (the most, for {bonus} of the points)" if bonus else ""),
            plural(player.hand_size, "card"),
        ]
        facts += [f"{card} ({card.text})" for card in enhancements(view, seat)]
        lines.append(f"{names[seat]}: {', '.join(facts)}.")
    return lines


def describe_table(view: View, names: Sequence[str]) -> list[str]:
    """All that is public: the decks, the players and the Landscape."""
    landscape = [f"  {slot + 1}. {describe_card(card)}." for slot, card in in_table_order(view)]
    lines = [describe_decks(view), *describe_players(view, names), "Landscape:", *landscape]
    return lines if view.seat == view.board.actor else [*lines, f"Next to decide: {names[view.board.actor]}."]


def verdict(record: Record, names: Sequence[str]) -> str:
    """Who won a finished game."""
    winners = [names[seat] for seat in record.outcome().winners]
    if winners[1:]:
        return f"{listed(winners)} share the win!"
    return "You win!" if winners == ["You"] else f"{winners[0]} wins!"


def reasons(record: Record, names: Sequence[str]) -> list[str]:
    """How the game ended, and how a tie was settled."""
    view = record.game.view(SPECTATOR)
    outcome = record.outcome()
    left = [names[seat] for seat in outcome.resigners if seat != record.resigned]
    lines = [f"{listed(left)} resigned earlier, and came last."] if left else []
    if record.resigned is not None:
        return [*lines, f"{names[record.resigned]} resigned after {plural(view.board.turn, 'turn')}."]
    ending = "the deck ran out" if view.board.dragons_left else "both dragons were caught"
    lines.append(f"The game ended after {plural(view.board.turn, 'turn')}, when {ending}.")
    scores = [seat.score for seat in outcome.seats if not seat.resigned]
    if scores.count(max(scores)) > len(outcome.winners):
        lines.append("The scores were level, and the Orange Dragon broke the tie.")
    return lines


def describe_result(record: Record, names: Sequence[str]) -> list[str]:
    """How a game ended, the scores, and who won."""
    players = record.game.board.players
    totals = [
        f"{name}: {own.points} + {scoring.bonus(players, own)} bonus = {scoring.score(players, own)}."
        for name, own in zip(names, players, strict=True)
    ]
    most = [name for name, own in zip(names, players, strict=True) if scoring.bonus(players, own)]
    bonus = [f"{listed(most)} had the most creatures, for the bonus."] if most else []
    return [*reasons(record, names), *bonus, *totals, f"Game over. {verdict(record, names)}"]


def describe_save(record: Record) -> list[str]:
    """A saved game's result, or its position if it is unfinished."""
    view, names = record.game.view(SPECTATOR), shown_names(record)
    if record.over:
        return describe_players(view, names) + describe_result(record, names)
    return describe_table(view, names)


def _captures(view: View, seat: int) -> str:
    caught = counted([card for card in view.captured(seat) if card.creature])
    owned = [f"{card.short} ({card.text})" for card in enhancements(view, seat)]
    return ", ".join(filter(None, [caught, *owned]))


def describe_piles(view: View, names: Sequence[str]) -> list[tuple[str, str]]:
    """Headings with their text: the decks, the discards, the captures, and the cards known to be in hands."""
    board = view.board
    ladybugs = f" and {plural(board.ladybugs_out, 'Ladybug')}" if board.ladybugs_out else ""
    numbers = {
        colour: [str(card.number) for card in view.discards if card.colour == colour] for colour in COLOURS
    }
    discards = "; ".join(f"{colour} {', '.join(own)}" for colour, own in numbers.items() if own)
    piles = [
        ("Decks", describe_decks(view).removesuffix(".")),
        ("Adventurer discards", (discards or "no cards") + ladybugs),
        ("Dragonwood discards", counted(board.rules.deck.pick(board.forest_discards)) or "no cards"),
    ]
    for seat, name in enumerate(names):
        known = written(" ".join(map(str, view.known(seat)))) if seat != view.seat else ""
        piles.append((f"Caught by {name}", _captures(view, seat) or "nothing yet"))
        piles += [(f"Known to be held by {name}", known)] if known else []
    return piles


def public_facts(record: Record) -> dict[str, Any]:
    """What `saves show --json` prints. It gives no hidden card away, and calls bots by their own names."""
    game, view, outcome = record.game, record.game.view(SPECTATOR), record.outcome()
    seats = range(len(record.seats)) if record.over else range(0)
    return {
        "turn": game.turns,
        "finished": record.over,
        "players": record.names,
        "landscape": [card.name for _, card in in_table_order(view)],
        "scores": game.scores(),
        "winners": [record.names[seat] for seat in outcome.winners] if record.over else [],
        "places": [outcome.seats[seat].place for seat in seats],
        "unrated": [outcome.why_unrated(seat) for seat in seats],
        "to_move": None if record.over else record.names[game.actor],
        "decision": "over" if record.over else view.decision,
        "moves": len(record.moves),
        "variants": view.board.rules.variants,
        "changed_cards": changes_in(view.board.rules.deck),
        "bots": [seat.bot and seat.bot.name for seat in record.seats],
        "hand_sizes": [player.hand_size for player in view.players],
        "captured": [[card.name for card in view.captured(seat)] for seat in range(len(record.seats))],
        "adventurer_deck": view.deck_size,
        "dragonwood_deck": view.forest_size,
    }
