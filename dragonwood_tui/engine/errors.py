"""What the engine raises. An action that raises has changed nothing."""


class IllegalAction(ValueError):
    """The rules forbid this action. The message says why, in words fit for a player."""


class GameOver(IllegalAction):
    """The game has ended."""


class WrongDecision(IllegalAction):
    """The action does not answer the pending decision, like a Reload when a wound is owed."""


class CardNotAvailable(IllegalAction):
    """A card is not in the hand, a target not in the Landscape, or an enhancement not owned."""


class InvalidAttack(IllegalAction):
    """The cards and enhancements do not make this attack."""
