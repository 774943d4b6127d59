"""A quick measure of a network's strength, with its games in step."""

from ai.factory import make_bot
from ai.network.model import Network
from ai.network.positions import result
from ai.network.rating import choose_all
from ai.specs import built_in
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.game import start


def win_rate(network: Network, rival: Network | None, players: int, games: int) -> float:
    """Return the network's share of the wins, with `rival` or else `tuned` in every other seat."""
    tuned = make_bot(built_in()["tuned"], players)
    seated = [(start(Rules(players), n // players, first=0, logged=False), n % players) for n in range(games)]
    while playing := [(game, seat) for game, seat in seated if not game.over]:
        own = [game for game, seat in playing if game.actor == seat]
        others = [game for game, seat in playing if game.actor != seat]
        for mover, waiting in ((network, own), (rival, others)):
            views = [game.seats[game.actor] for game in waiting]
            moves = choose_all(mover, views) if mover and views else [tuned.choose(view) for view in views]
            for game, move in zip(waiting, moves, strict=True):
                game.play(move)
    return sum(result(game.board.players, seat)[0] for game, seat in seated) / games
