"""Dragonwood for learning agents, as a PettingZoo environment. It needs the `rl` extra.

The names in `__all__`, and what docs/learning.md says of them, keep working in later releases.
"""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

# First, in case the script has an ai.py of its own.
from ai import encoding
from ai.bot import Bot
from ai.encoding import ACTIONS, FEATURES, PartialMove
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.board import LANDSCAPE_SIZE, Rules
from dragonwood_tui.engine.dice import MAX_SEED, Rng
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.game import Game, fresh_seed, new_game
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import missing_extra

try:
    from gymnasium import spaces
    from gymnasium.utils import EzPickle
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(missing_extra("rl"), name=error.name) from error

__all__ = ["PolicyBot", "actions_for", "env"]

_Observation = dict[str, NDArray[Any]]
_LATER_DEALS = 3  # a stream of the seed that its game does not use


def env(players: int = 2, variants: Iterable[str] = (), *, render_mode: str | None = None) -> "_Environment":
    """A PettingZoo AEC environment, whose agents are "player_0", "player_1" and so on."""
    return _Environment(players, [variants] if isinstance(variants, str) else list(variants), render_mode)


class PolicyBot(Bot):
    """A `Bot` that plays by a policy from `env`. Subclass it and write `act`."""

    def act(self, observation: _Observation) -> SupportsIndex:
        """One of the actions that the observation's mask allows."""
        raise NotImplementedError(f"{type(self).__name__} has no act(self, observation) method")

    def choose(self, view: View) -> Action:
        """Call `act` until its actions add up to a whole move, and return that move."""
        partial, move = PartialMove(), None
        while move is None:
            move = partial.take(view, _action_number(self.act(_observe(view, partial))))
        return move


def actions_for(view: View, move: Action) -> list[int]:
    """The environment's actions that make this move, in order."""
    if isinstance(move, Capture):
        view.chance(move)  # raises the engine's reason, if it is not legal
    actions = encoding.actions_for(view, move)
    if not PartialMove().mask(view)[actions[0]] or not isinstance(move, Action):
        raise IllegalAction(f"{move} is not a legal move in this view.")
    return actions


def _observe(view: View, partial: PartialMove) -> _Observation:
    return {
        "observation": np.frombuffer(partial.features(view), np.float32),
        "action_mask": np.frombuffer(partial.mask(view), np.int8),
    }


def _action_number(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise IllegalAction(f"An action is a whole number from 0 to {ACTIONS - 1}, not {action!r}.") from None


class _Environment(AECEnv, EzPickle):  # type: ignore[misc]  # PettingZoo ships no types
    """The environment that `env` returns."""

    metadata = {"name": "dragonwood_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, players: int, variants: list[str], render_mode: str | None) -> None:
        EzPickle.__init__(self, players, variants, render_mode)
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.render_mode = render_mode
        self._rules = Rules(players, variants)
        self._seeds = Rng(fresh_seed())
        self._dealt: Game | None = None
        self._partial = PartialMove()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (FEATURES,), np.float32),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self._seats
        }

    @property
    def _game(self) -> Game:
        if self._dealt is None:
            raise RuntimeError("Call reset() first, to deal a game.")
        return self._dealt

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. A seed also fixes the deals of the later resets that give none."""
        if seed is None:
            seed = self._seeds.seed()
        else:
            seed = operator.index(seed) & MAX_SEED
            self._seeds = Rng(seed, _LATER_DEALS)
        self._dealt = new_game(self._rules.players, seed=seed, variants=self._rules.variants)
        self._partial = PartialMove()
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self._dealt.actor]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> _Observation:
        """Return this agent's observation and action mask."""
        game, seat = self._game, self._seats[agent]
        return _observe(game.seats[seat], self._partial if seat == game.actor else PartialMove())

    def view(self, agent: str) -> View:
        """What this agent's seat may know, as a `Bot` is given it."""
        return self._game.view(self._seats[agent])

    def step(self, action: SupportsIndex | None) -> None:
        """Take one action for the selected agent. The game advances only when it completes a move."""
        game = self._game
        if not self.agents:
            raise RuntimeError("The game is over. Call reset() to deal another.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        move = self._partial.take(game.seats[game.actor], _action_number(action))
        if move is None:
            return
        game.play(move)
        self._partial = PartialMove()
        self.agent_selection = self.possible_agents[game.actor]
        if game.over:
            self._reward(game.winners(), game.scores())
        if self.render_mode == "human":
            self.render()

    def _reward(self, winners: list[int], scores: list[int]) -> None:
        """Give the final rewards, which add up to 0. A sole winner gets 1."""
        players = len(scores)
        for agent, seat in self._seats.items():
            share = 1 / len(winners) if seat in winners else 0.0
            self.rewards[agent] = (share * players - 1) / (players - 1)
            self.terminations[agent] = True
            self.infos[agent] = {"score": scores[seat]}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """Describe the Landscape and every hand: printed in "human" mode, and otherwise returned."""
        game = self._game
        places = [f"{slot + 1} {card}" for slot in range(LANDSCAPE_SIZE) if (card := game.board.at(slot))]
        lines = [f"Landscape: {', '.join(places)}"]
        for (agent, seat), score in zip(self._seats.items(), game.scores(), strict=True):
            view = game.seats[seat]
            pending = f" ({view.decision})" if seat == game.actor else ""
            lines.append(f"{agent}{pending}: score {score}, hand {' '.join(map(str, view.hand))}")
        if self.render_mode == "human":
            print(*lines, sep="\n", end="\n\n")
            return None
        return "\n".join(lines)

    def close(self) -> None:
        """Do nothing. PettingZoo requires this method of an environment that renders."""
