"""Whether the figures that we print mean what they say: intervals, and winning chances."""

import time
from collections import defaultdict
from statistics import fmean

from ai.coach.review import STRETCH, public_chances, review_stretch
from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.view import SPECTATOR
from saves.record import Record, Seat
from tests.harness.coverage import coverage


def calibration(seats: int, games: int) -> dict[int, list[tuple[float, float]]]:
    """Ratings and results of positions of `tuned` against itself, by the nearest tenth."""
    bot, tenths = make_bot(built_in()["tuned"], seats), defaultdict(list)
    for seed in range(games):
        game, ratings = new_game(seats, seed=seed), []
        while not game.over:
            view = game.view(game.actor)
            if view.decision == "turn" and game.turns % 25 == seed % 25:
                ratings.append(public_chances(game.view(SPECTATOR), Rng(seed))[seed % seats])
            game.play(bot.choose(view))
        for rating in ratings:
            tenths[round(10 * rating)].append(
                (rating, (seed % seats in game.winners()) / len(game.winners()))
            )
    return tenths


def review_seconds(seats: int) -> float:
    record, bot = (
        Record.deal([Seat(str(n)) for n in range(seats)], 1, 0),
        make_bot(built_in()["normal"], seats),
    )
    while not record.game.over:
        record.play(bot.choose(record.game.view(record.game.actor)))
    began = time.perf_counter()
    for first in range(0, len(record.moves) + 1, STRETCH):
        review_stretch(record.script(), list(range(seats)), first)
    return time.perf_counter() - began


def main() -> None:
    for names, games in (
        ("eager threshold", 20),
        ("eager threshold", 200),
        ("tuned eager", 200),
        ("eager threshold random", 120),
        ("eager threshold threshold threshold", 200),
    ):
        print(f"coverage, {names}, {games} games: {coverage(names, games):.1%}", flush=True)
    for seats, games in ((2, 6000), (4, 3000)):
        for _, pairs in sorted(calibration(seats, games).items()):
            rated, won = (fmean(column) for column in zip(*pairs, strict=True))
            print(f"{seats} seats: rated {rated:.1%}, won {won:.1%}, of {len(pairs):,} positions", flush=True)
        print(f"{seats} seats: a whole review takes {review_seconds(seats):.1f} s")


if __name__ == "__main__":
    main()
