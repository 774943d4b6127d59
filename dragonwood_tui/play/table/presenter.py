"""Builds the `Scene` for a game in progress: its banner, prompt, buttons and keys. It changes nothing."""

from collections.abc import Callable

from ai.coach import aiming
from ai.coach.facts import is_last_turn
from ai.specs import STAND_IN
from dragonwood_tui.config.keys import AIMS, Keymap, key_for
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Control, Remark, Scene
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.play.table.snapshot import Stage, TableSnapshot
from dragonwood_tui.words import attacks, narration, position
from saves.outcome import Unrated
from saves.record import Record

_CONFIRM_LABELS = {Stage.LOOKING: "Hide", Stage.HAND_OVER: "Show", Stage.OVER: "Result"}
_WORTH_A_BOOST = 4  # points, from which a card is pointed out as a use for a one-use enhancement


def build_scene(table: Table, snapshot: TableSnapshot, account: Account, keys: Keymap) -> Scene:
    """The picture of an ordinary table, with every button and key that might apply."""
    view, selection, over = snapshot.view, snapshot.selection, snapshot.stage is Stage.OVER
    prompt = _prompt(table.record, snapshot, key_for(keys, Do.CONFIRM.value), account.voice)
    scene = Scene(
        view=view,
        names=snapshot.names,
        keys=keys,
        sort=account.ui.sort,
        log=snapshot.log,
        banner=_banner(snapshot),
        urgent=snapshot.stage in (Stage.DECIDING, Stage.HAND_OVER),
        notes=dict.fromkeys(table.stand_ins, "bot"),
        over=over,
        characters=snapshot.characters,
        open_hands=snapshot.open_hands,
        marked=selection.looking_at if selection else None,
        fresh=snapshot.fresh,
        selection=selection,
        prompt=prompt.text,
        tone=prompt.tone,
        aside=account.voice(_aside(selection, keys)) if selection else "",
        percentages=account.ui.percentages,
        warning=_warning(table, snapshot.names, account) or _unrated_notice(table, snapshot.names),
        buttons=_buttons(snapshot),
        controls=_controls(snapshot),
        after_the_game=[_series(table.record, snapshot.names)] if over and table.record.terms.series else [],
    )
    scene.first_new = narration.first_new(scene.log, scene.reader)
    if snapshot.stage is Stage.HAND_OVER:
        scene.curtain = f"Pass the keyboard to {snapshot.names[snapshot.actor]}"
    return scene


def _warning(table: Table, names: list[str], account: Account) -> str:
    """What has gone wrong with the save, or else with a bot."""
    if table.save_error:
        return f"NOT SAVED: {account.explain(table.save_error)}. Play on; each move tries again."
    if table.save_news:
        return table.save_news
    return "; ".join(
        f"'{STAND_IN}' plays for {names[seat]}: {why}" for seat, why in table.stand_ins.items() if why
    )


def _unrated_notice(table: Table, names: list[str]) -> str:
    """Before a person's first move, say if the interpreted build costs the game its rating."""
    if table.person_has_moved or table.record.over or not (weakened := table.weakened_seats):
        return ""
    outcome = table.record.outcome()
    if any(outcome.why_unrated(seat) in (None, Unrated.WEAKENED_BOT) for seat in table.record.people):
        return f"A win over {names[weakened[0]]} is not rated just now: the engine is not compiled."
    return ""


def _banner(snapshot: TableSnapshot) -> str:
    name, decision = snapshot.names[snapshot.actor], snapshot.view.decision
    if snapshot.stage is Stage.OVER:
        return "Game over"
    if snapshot.stage is Stage.WAITING:
        return "Waiting for players"
    if snapshot.stage is Stage.DECIDING:
        return f"Your {decision}" if name == "You" else f"Your {decision}, {name}"
    return f"{name} to {'play' if decision == 'turn' else 'choose'}"


def _prompt(record: Record, snapshot: TableSnapshot, confirm_key: str, voice: Callable[[str], str]) -> Remark:
    name = snapshot.names[snapshot.actor]
    if snapshot.selection:
        return _selection_prompt(snapshot, snapshot.selection, confirm_key, voice)
    if snapshot.stage is Stage.OVER:
        return Remark(position.verdict(record, snapshot.names), "text")
    if snapshot.stage is Stage.LOOKING:
        cards = written(" ".join(map(str, snapshot.unseen)))
        return Remark(f"You got {cards}. {confirm_key} hides your hand, for {name}.", "text")
    if snapshot.stage is Stage.HAND_OVER:
        return Remark(f"Everyone else, look away. Then {confirm_key} shows the hand.", "text")
    return Remark(f"Waiting for {name}.", "text")


def _selection_prompt(
    snapshot: TableSnapshot, selection: Selection, confirm_key: str, voice: Callable[[str], str]
) -> Remark:
    """What confirming would do with the selection, or how to begin one."""
    view, action = selection.view, selection.action
    if isinstance(action, Give):
        verb = "Pass" if view.decision == "pass" else "Discard"
        return Remark(f"{position.owed(view, snapshot.names)} {verb} {voice(str(action.card))}?", "text")
    if selection.picked_first and not selection.target:
        picks = attacks.describe_picks(view, selection.cards, selection.boosts, selection.picked_kinds())
        return Remark(voice(picks), "text")
    if not isinstance(action, Capture):
        if (target := aiming.last_chance(view)) and (stake := aiming.stake_in(view, target)):
            return Remark(attacks.at_stake(stake, target), "gold")
        if is_last_turn(view):
            return Remark("Aim at a card: this is your last turn.", "text")
        return Remark("Aim at a card to catch it, or draw.", "text")
    if reason := aiming.refusal(view, action):
        other = aiming.legal_alternative(view, action)
        switch = other and f"{confirm_key} switches to: {attacks.describe_attack(view, other)}"
        return Remark(voice(f"{reason} {switch or 'Reload instead.'}"), "bad")
    if view.chance(action) and (stake := aiming.stake_in(view, action.target)):
        return Remark(f"{attacks.at_stake(stake)} {attacks.what_to_roll(view, action)}", "gold")
    return Remark(attacks.what_to_roll(view, action), "text")


def warning_about(view: View, action: Action) -> str:
    """A reason to ask before making a legal move, or "" if there is none."""
    if isinstance(action, Capture):
        return attacks.attack_warning(view, action)
    target = aiming.last_chance(view) if action == RELOAD and is_last_turn(view) else None
    if target and (stake := aiming.stake_in(view, target)):
        return attacks.wasted_last_turn(stake, target, aiming.aimed_chance(view, view.held, target))
    return ""


def _aside(selection: Selection, keys: Keymap) -> str:
    """What a discard would cost, or else the best thing that another key or a draw could bring."""
    view, action, target = selection.view, selection.action, selection.target

    def key_of(card: ForestCard) -> str:
        return key_for(keys, AIMS[view.board.slot_of(card)])

    if isinstance(action, Give):
        loss, broken = aiming.worst_loss(view, action.card), aiming.broken_attack(view, action.card)
        return attacks.discard_warning(loss, broken)
    now = selection.odds_on(target) if target else None
    if selection.picked_first or (target and now is None):
        return ""
    if target and now:
        other = selection.next_odds
        hope = selection.hope if now == aiming.aim(view, view.held, target) else None
        if other and (other.chance > now.chance or not hope):
            return attacks.next_attack(view, key_of(target), other)
        return attacks.draw_to_hope_for(hope, aimed=True) if hope else ""
    for card in sorted(view.landscape, key=aiming.worth, reverse=True):
        if card.points >= _WORTH_A_BOOST and view.players[view.seat].boosts:
            steps = enumerate(aiming.sensible_attacks(view, card), 1)
            presses, odds = next((step for step in steps if step[1].chance >= aiming.GOOD_ENOUGH), (0, None))
            if odds and odds.boosts and presses > 1:
                return attacks.boost_to_hope_for(view, card, odds, key_of(card), presses)
    hope = selection.hope
    return attacks.draw_to_hope_for(hope, aimed=False) if hope else ""


def _buttons(snapshot: TableSnapshot) -> list[tuple[Do, str]]:
    """The one button that moves the game on, if there is anything to do."""
    selection = snapshot.selection
    if selection is None:
        return [(Do.CONFIRM, _CONFIRM_LABELS[snapshot.stage])] if snapshot.stage in _CONFIRM_LABELS else []
    if selection.giving:
        return [(Do.CONFIRM, "Pass" if selection.view.decision == "pass" else "Discard")]
    if isinstance(attack := selection.action, Capture):
        return [(Do.CONFIRM, "Switch" if aiming.refusal(selection.view, attack) else "Attack")]
    return [(Do.CONFIRM if selection.reloading else Do.RELOAD, "Reload")]


def _controls(snapshot: TableSnapshot) -> list[Control]:
    """The keys worth listing beside the button, the most useful first, and then those always listed."""
    selection = snapshot.selection
    controls: list[Control]
    if selection is None:
        controls = [] if snapshot.stage in _CONFIRM_LABELS else [("faster", "faster"), ("slower", "slower")]
    elif selection.giving:
        controls = [("pick a card", "left", "right"), ("hint", "hint")]
    elif selection.cursor:
        picking: list[Control] = [("add or remove", "toggle"), ("card", "left", "right")]
        controls = [("back", "back"), *picking, ("hint", "hint")]
    elif selection.target:
        controls = [("back", "back"), ("attack", "up", "down"), ("cards", "left", "right"), ("hint", "hint")]
    elif selection.picked_first or selection.reloading:
        controls = [("back", "back"), ("aim", *AIMS)]
    else:
        controls = [("aim", *AIMS), ("hint", "hint")]
    if not (selection and selection.target):
        controls += [("undo", "undo"), *([("sort", "sort")] if snapshot.view.seat != SPECTATOR else [])]
        controls += [("log", "log"), ("discards", "discards")]
    return controls + [(name, name) for name in ("menu", "help", "quit")]


def _series(record: Record, names: list[str]) -> str:
    wins = zip(names, record.series(), strict=True)
    return f"Games won: {', '.join(f'{name} {count}' for name, count in wins)}."
