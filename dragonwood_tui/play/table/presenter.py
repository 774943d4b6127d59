"""Builds the `Scene` for a game in progress: its banner, prompt, buttons and keys. It changes nothing."""

from ai.coach import aiming
from ai.specs import STAND_IN
from dragonwood_tui.config.keys import AIMS, Keymap, key_for
from dragonwood_tui.engine.actions import Capture, Give
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Control, Remark, Scene
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.play.table.snapshot import Stage, TableSnapshot
from dragonwood_tui.words import narration, position, progress
from dragonwood_tui.words.attacks import (
    boosted_chance,
    cards_saved,
    describe_attack,
    describe_picks,
    discard_warning,
)
from saves.outcome import Unrated
from saves.record import Record

_CONFIRM_LABELS = {Stage.LOOKING: "Hide", Stage.HAND_OVER: "Show", Stage.OVER: "Result"}


def build_scene(table: Table, snapshot: TableSnapshot, account: Account, keys: Keymap) -> Scene:
    """The picture of an ordinary table, with every button and key that might apply."""
    view, selection, over = snapshot.view, snapshot.selection, snapshot.stage is Stage.OVER
    prompt = _prompt(table.record, snapshot, key_for(keys, Do.CONFIRM.value))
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
        rolls=narration.recent_rolls(snapshot.events, snapshot.log, view.seat),
        news=narration.biggest_news(snapshot.events, snapshot.log, len(snapshot.names)),
        marked=selection.looking_at if selection else None,
        fresh=snapshot.fresh,
        selection=selection,
        prompt=prompt.text,
        tone=prompt.tone,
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
        return progress.weakened_notice(names[weakened[0]])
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


def _prompt(record: Record, snapshot: TableSnapshot, confirm_key: str) -> Remark:
    name = snapshot.names[snapshot.actor]
    if snapshot.selection:
        return _selection_prompt(snapshot, snapshot.selection, confirm_key)
    if snapshot.stage is Stage.OVER:
        return Remark(position.verdict(record, snapshot.names), "text")
    if snapshot.stage is Stage.LOOKING:
        cards = snapshot.voice(" ".join(map(str, snapshot.unseen)))
        return Remark(f"You got {cards}. {confirm_key} hides your hand, for {name}.", "text")
    if snapshot.stage is Stage.HAND_OVER:
        return Remark(f"Everyone else, look away. Then {confirm_key} shows the hand.", "text")
    return Remark(f"Waiting for {name}.", "text")


def _selection_prompt(snapshot: TableSnapshot, selection: Selection, confirm_key: str) -> Remark:
    """What confirming would do with the selection, or how to begin one."""
    view, action, voice = selection.view, selection.action, snapshot.voice
    if isinstance(action, Give):
        why = position.owed(view, snapshot.names)
        verb = "passes" if view.decision == "pass" else "discards"
        cost = discard_warning(
            aiming.worst_loss(view, action.card),
            aiming.worst_loss(view, action.card, boosted=True),
            aiming.broken_attack(view, action.card),
        )
        return Remark(f"{why} {confirm_key} {verb} {voice(str(action.card))}. {cost}", "text")
    if selection.picked_first and not selection.target:
        return Remark(
            voice(describe_picks(view, selection.cards, selection.boosts, selection.picked_kinds())), "text"
        )
    if not isinstance(action, Capture):
        return Remark("Aim at a card to catch it, or Reload to draw.", "text")
    if reason := aiming.refusal(view, action):
        other = aiming.legal_alternative(view, action)
        advice = f"{confirm_key} switches to: {describe_attack(view, other)}" if other else "Reload instead."
        return Remark(voice(f"{reason} {advice}"), "bad")
    advice = ""
    if likeliest := aiming.likeliest_attack(view, action.target):
        advice = cards_saved(view, action, likeliest)
    boosted = aiming.boosted_odds(view, view.held, action.target)
    if boosted and boosted.boosts & ~action.boosts and boosted.chance > view.chance(action):
        advice += f" Or {boosted_chance(view, *boosted, selected=action.kind)}."
    return Remark(voice(describe_attack(view, action)) + advice, "text")


def _buttons(snapshot: TableSnapshot) -> list[tuple[Do, str]]:
    selection = snapshot.selection
    if selection is None:
        return [(Do.CONFIRM, _CONFIRM_LABELS[snapshot.stage])] if snapshot.stage in _CONFIRM_LABELS else []
    if selection.giving:
        return [(Do.CONFIRM, "Pass" if selection.view.decision == "pass" else "Discard"), (Do.HINT, "Hint")]
    if selection.reloading:
        return [(Do.CONFIRM, "Reload"), (Do.BACK, "Back")]
    if isinstance(attack := selection.action, Capture):
        verb = "Switch" if aiming.refusal(selection.view, attack) else "Attack"
        return [(Do.CONFIRM, verb), (Do.RELOAD, "Reload"), (Do.BACK, "Back")]
    if selection.picked_first:
        return [(Do.RELOAD, "Reload"), (Do.BACK, "Back")]
    return [(Do.HINT, "Hint"), (Do.RELOAD, "Reload")]


def _controls(snapshot: TableSnapshot) -> list[Control]:
    """The keys worth listing, the most useful first, and then those that are always listed."""
    selection = snapshot.selection
    controls: list[Control]
    if snapshot.stage in (Stage.LOOKING, Stage.HAND_OVER):
        controls = [(f"{_CONFIRM_LABELS[snapshot.stage].lower()} the hand", "confirm")]
    elif selection is None:
        controls = [("faster", "faster"), ("slower", "slower")]
    elif selection.giving:
        controls = [("pick", "left", "right"), ("confirm", "confirm")]
    elif selection.target:
        controls = [("attack", "up", "down"), ("card", "left", "right"), ("add/remove", "toggle")]
        controls += [("aim", *AIMS), ("hint", "hint")]
    else:
        controls = [("aim", *AIMS), ("reload", "reload"), ("hint", "hint")]
    controls.append(("undo", "undo"))
    if snapshot.view.seat != SPECTATOR:
        controls.append(("sort", "sort"))
    return controls + [(name, name) for name in ("log", "discards", "menu", "help", "quit")]


def _series(record: Record, names: list[str]) -> str:
    wins = zip(names, record.series(), strict=True)
    return f"Games won: {', '.join(f'{name} {count}' for name, count in wins)}."
