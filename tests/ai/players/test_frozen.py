"""The frozen bots must play exactly as they did in earlier releases. Never regenerate these digests."""

from hashlib import sha256

import pytest

from dragonwood_tui.api import built_in_bot, new_game
from dragonwood_tui.engine.notation import write_move

GAMES = 100
VARIANTS = ([], ["dragon_spell"], ["short_game"], ["full_forest", "dragon_spell"])
# Taken from release 1.1.0, by the number of seats.
DIGESTS = {
    "random": {2: "8655208c5b73aa28", 3: "5d75dc837b4d188e", 4: "deb7da550a651770"},
    "eager": {2: "a7fd93e47af27529", 3: "08da001f40232dff", 4: "fe0a47a3724a4ec2"},
    "threshold": {2: "d357dd6be35c6796", 3: "7506d244c4b25341", 4: "28502f794c95a0d4"},
    "tuned": {2: "6a11d03008793cf3", 3: "d2599dc10eadb18b", 4: "65b412ebe20a1cf8"},
}


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("name", DIGESTS)
def test_a_frozen_bot_makes_the_moves_that_it_always_has(name, seats):
    bot, digest = built_in_bot(name, seats), sha256()
    for seed in range(GAMES):
        game = new_game(seats, seed=seed, variants=VARIANTS[seed % len(VARIANTS)])
        while not game.over:
            action = bot.choose(game.seats[game.actor])
            digest.update(f"{write_move(game.board, action)}\n".encode())
            game.play(action)
    assert digest.hexdigest()[:16] == DIGESTS[name][seats]
