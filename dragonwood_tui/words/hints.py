"""What the coach says during a game. Each call takes and gives plain data, so it can run in any process."""

from ai.coach import facts
from ai.coach.advice import COSTLY, MISTAKE, Advice, advise, judge
from ai.network.rating import rate, sensible
from ai.players.heuristic import blunders
from ai.players.slips import slip
from ai.specs import BotSpec
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.packing import Packed
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.reasons import case_against, case_for, doing, the

HOPELESS = 0.02
CERTAIN = 0.99


def hint(packed: Packed) -> tuple[str, str]:
    """The move to make, in notation, and at most two sentences on why."""
    view = packing.unpack(packed)
    advice = advise(view)
    return write_move(view.board, advice.best.action), explain(view, advice)


def explain(view: View, advice: Advice) -> str:
    return f"{case_for(view, advice.best.action)} {_remark(view, advice)}".strip()


def _remark(view: View, advice: Advice) -> str:
    best, chance = advice.best.action, advice.best.chance
    if chance < HOPELESS:
        return "The game is all but lost." if chance else "The game is lost, whatever you do."
    if advice.others and all(each.chance > CERTAIN for each in (advice.best, advice.others[0])):
        return "It hardly matters: you have all but won."
    if advice.equal:
        other_way = doing(view, advice.equal)
        return f"It hardly matters: {other_way[0].lower()}{other_way[1:]} is as good."
    other = facts.tempting(view, best, advice.others)
    return case_against(view, other, best) if other else ""


def second_thoughts(packed: Packed, move: str) -> str:
    """What is wrong with a legal move, if it is costly; otherwise "". It does not give the answer away."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    rated = rate(view, sensible(view, played))
    if rated[0].worth - next(each.worth for each in rated if each.action == played) < COSTLY / 2:
        return ""
    found = judge(view, played)
    if not found.exceeds(COSTLY):
        return ""
    return f"{objection(view, played, found.better)} {_cost(found.cost)}"


def objection(view: View, played: Action, better: Action) -> str:
    """A sentence against a move, that stands without the better one beside it."""
    if isinstance(better, Capture) and not isinstance(played, Capture):
        return f"Reloading passes up {percent(view.chance(better))} on {the(better.target)}."
    return case_against(view, played, better)


def _cost(cost: float) -> str:
    return f"It costs about {percent(cost)} of a win."


def verdict(packed: Packed, move: str) -> tuple[bool, str]:
    """Whether a legal answer to a practice position is good enough, and why."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    found = judge(view, played)
    if found.better == played:
        return True, f"Right. {case_for(view, played)}"
    if found.cost < MISTAKE * 2 / 3:
        return True, f"Good enough. The coach's pick: {case_for(view, found.better)}"
    return False, f"Better: {case_for(view, found.better)} {case_against(view, played, found.better)}"


def name_move(view: View, action: Action, secret: bool = False) -> str:
    """A move in words. With `secret`, no card of the hand is named."""
    if isinstance(action, Capture):
        return f"attack {action.target}" if secret else f"{action} at {percent(view.chance(action))}"
    if isinstance(action, Give):
        return f"{'Pass' if view.decision == 'pass' else 'Discard'} {'a card' if secret else action.card}"
    return "Reload"


def why_played(bot: BotSpec, view: View, action: Action, reveal: bool) -> str:
    """Why a bot made a move, if that was a slip or the network's choice; otherwise "".

    Without `reveal` it says nothing that depends on the bot's hand.
    """
    if not reveal:
        return "It plays by the network." if bot.uses_network else ""
    if not bot.weights or blunders(view, bot.weights[len(view.players)]["blunder"]):
        return "It picked this at random." if bot.weights else ""
    if (lapse := slip(view, bot.slips)) and lapse[0] == action:
        return lapse[1]
    if not bot.uses_network:
        return ""
    rated = rate(view, sensible(view, action))
    own = next(each for each in rated if each.action == action)
    other = next((each for each in rated if facts.differ(each.action, action)), None)
    text = f"The network gave it a {own.chance:.1%} chance to win"
    if other is None:
        return f"{text}."
    text += f", and {other.chance:.1%} with {name_move(view, other.action)}."
    return f"{text} Search overruled it." if bot.playouts and other.worth > own.worth else text
