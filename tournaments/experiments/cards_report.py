"""The report of `tournament cards`, and its file."""

from dragonwood_tui.engine.cards import ATTACKS, SPELL
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section as FileSection
from dragonwood_tui.support.text import listed, plural
from tournaments.experiments.cards import CardValues, Use
from tournaments.reports.changed_cards import changed_cards
from tournaments.reports.model import (
    COUNT,
    TEXT,
    WHOLE_RATE,
    Bars,
    Breakdown,
    Column,
    Estimate,
    Fault,
    Format,
    Part,
    Report,
    Row,
    Section,
    Table,
    decimal,
    scale_over,
)
from tournaments.results.experiment_file import DIGITS, Experiment, figure_keys

_WORTH_COLUMNS = [
    Column(
        "Adds",
        Format("{:+.1%}".format),
        "Its owner's win rate, less the even share that a seat wins without it.",
        key=True,
    ),
    Column(
        "95% interval",
        Format(lambda ends: f"{100 * ends[0]:.1f} to {100 * ends[1]:.1f}"),
        "Luck plays a part. The gain over endless games very likely lies in this range.",
        short="Likely",
    ),
    Column("Gives", TEXT),
]
_TAKEN = Column(
    "Taken", WHOLE_RATE, "How often someone captured it, of the times that it was in the Landscape."
)
_CARDS = Column("Cards", decimal(1), "The mean number of cards in the attack that captured it.")
_WAITS = Column("Waits", decimal(1), "The mean number of turns, counting everyone's, before it was captured.")


def report_of(values: CardValues) -> Report:
    """Report the enhancements by what they add, and then how every card gets captured."""
    best, *others = values.worths
    close = [worth.card.name for worth in others if worth.gain.high >= best.gain.low]
    if len(close) == len(others):
        headline, rest = "No enhancement stands out", " in these games. More --games may tell them apart."
    else:
        headline = f"The {best.card} is worth most"
        doubt = f", though its interval overlaps that of the {listed(close)}" if close else ""
        even = 1 / values.conditions.players
        rest = f"{doubt}. Its owner wins {best.win_rate:.1%} of games, where an even share is {even:.0%}."
    faults = []
    if values.forfeits:
        games = plural(values.forfeits, "game")
        faults.append(
            Fault(values.bot.name, f"forfeited {games}. Such deals are left out. First, it {values.fault}")
        )
    sections = [_captures(values), _attacks(values), changed_cards(values.conditions.deck)]
    return Report(
        kind="study of the cards",
        headline=headline,
        verdict=headline + rest,
        main=_enhancements(values),
        size=[f"{values.bot.name} in every seat", f"{plural(values.games, 'game')} for each enhancement"],
        conditions=values.conditions.in_words(),
        faults=faults,
        sections=[section for section in sections if section],
        method="Each enhancement was tried on the same deals, and each deal with every seat as its owner.",
    )


def _enhancements(values: CardValues) -> Section:
    rows = []
    for worth in values.worths:
        gain, *interval = worth.gain
        rows.append(Row(worth.card.name, [gain, interval, worth.card.text], bar=Estimate(gain, interval)))
    scale = scale_over([0, *(share for worth in values.worths for share in worth.gain)])
    return Section(
        "What an enhancement is worth",
        "What owning it from the start adds to the chance of winning.",
        Table("Enhancement", _WORTH_COLUMNS, rows, Bars("gain in the chance of winning", 0, scale)),
    )


def _attacks_in(values: CardValues) -> tuple[str, ...]:
    return ATTACKS if "dragon_spell" in values.conditions.variants else ATTACKS[:SPELL]


def _captures(values: CardValues) -> Section:
    attacks = _attacks_in(values)
    columns = [Column("Points", COUNT), _TAKEN, *(Column(name.title(), WHOLE_RATE) for name in attacks)]
    rows = []
    for use in values.uses:
        figures = [use.card.points or None, use.taken / use.seen if use.seen else None]
        if use.taken:
            figures += [*(use.attacks[name] / use.taken for name in attacks), use.mean_cards, use.mean_wait]
        else:
            figures += [None] * (len(attacks) + 2)
        rows.append(Row(use.card.name, figures))
    return Section(
        "How each card is captured",
        f"In {plural(values.games, 'ordinary game')}: how often it is taken, by which attack, "
        "with how many cards, and after how many turns. Events are never captured.",
        Table("Card", [*columns, _CARDS, _WAITS], rows),
    )


def _attacks(values: CardValues) -> Section | None:
    captures = {name: sum(use.attacks[name] for use in values.uses) for name in _attacks_in(values)}
    if not (total := sum(captures.values())):
        return None
    parts = [
        Part(name, times, f"by {name.title()} ({times / total:.0%})") for name, times in captures.items()
    ]
    return Section("All captures", breakdown=Breakdown(parts))


def experiment_of(values: CardValues) -> Experiment:
    """Return the result as `--out` writes it."""
    enhancements = [
        {
            "card": worth.card.name,
            **figure_keys("gain", worth.gain),
            "win_rate": round(worth.win_rate, DIGITS),
            "games": worth.games,
        }
        for worth in values.worths
    ]
    sections = [
        FileSection("enhancements", "What each adds to its owner's win rate. Intervals are at 95%."),
        FileSection("cards", "How each card was captured in ordinary games. mean_wait is in turns."),
    ]
    results = {"enhancements": enhancements, "cards": [_card_table(use) for use in values.uses]}
    about = {"bot": values.bot.name, "games": values.games, "forfeits": values.forfeits}
    return Experiment("cards", values.conditions, [values.bot], about, results, sections)


def _card_table(use: Use) -> Toml:
    table = {"card": use.card.name, "seen": use.seen, "taken": use.taken, "attacks": use.attacks}
    means = {"mean_cards": round(use.mean_cards, 2), "mean_wait": round(use.mean_wait, 2)}
    return table | means if use.taken else table
