"""How often each feat is pulled off, when a level plays in a person's seat against its own level."""

from collections import Counter

import click

from ai.factory import make_bot
from ai.specs import built_in
from saves.feats import FEATS, feats_in
from saves.record import Record, Seat

LEVELS = ("easy", "normal", "hard")


def feats_of_a_game(level: str, seed: int) -> list[str]:
    """Play one rated game at two seats, and return the person's feats."""
    spec = built_in()[level]
    record, bot = Record.deal([Seat("Ann"), Seat(level, spec)], seed, first=seed % 2), make_bot(spec, 2)
    while not record.over:
        record.play(bot.choose(record.game.view(record.game.actor)))
    return feats_in(record, 0)


@click.command()
@click.option("--games", default=10_000, help="For each level.")
def main(games: int) -> None:
    """Print the share of games with each feat, as a Markdown table."""
    counts = [
        Counter(feat for seed in range(games) for feat in feats_of_a_game(level, seed)) for level in LEVELS
    ]
    print(f"| Feat | {' | '.join(f'`{level}`' for level in LEVELS)} |\n|{'---|' * (len(LEVELS) + 1)}")
    for key, feat in FEATS.items():
        print(f"| {feat.name} | {' | '.join(f'{count[key] / games:.2%}' for count in counts)} |")


if __name__ == "__main__":
    main()
