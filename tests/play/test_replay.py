import re

import pytest

from ai import specs
from ai.factory import make_bot
from dragonwood_tui.play.analysis.replay import replay_steps
from saves.record import Record, Seat
from saves.store import Store
from tests.rigging import played


@pytest.mark.usefixtures("modest_coach")
def test_replay_shows_a_bots_terms(cli):
    Store.default().add(played("tuned", "eager"), "done")
    out = cli("replay", "done").out
    assert (
        re.search(r"tuned: Stomp .* Score [\d.]+ = prize \+[\d.]+, cards played -", out) and "Hand: " in out
    )


def rule_bots_steps(rules, *, reveal=True):
    bot = specs.from_table("mine", {"rules": rules})
    record = Record.deal([Seat("mine", bot), Seat("twin", bot)], 3, 0, [])
    player = make_bot(bot, 2)
    while len(record.moves) < 40:
        record.play(player.choose(record.game.view(record.game.actor)))
    return list(replay_steps(record, reveal=reveal))


def test_replay_names_the_rule_behind_a_move_unless_the_hand_is_hidden():
    rules = [{"never": "attack != 'stomp'"}, {"reload": "turn < 2"}]
    shown = rule_bots_steps(rules)
    reload = "Rule 2 decided: Reload when the number of turns played is below 2."
    assert [step.reason == reload for step in shown[:3]] == [True, True, False]
    assert any(step.reason.startswith("Rule 1 ruled out another move: Never attack") for step in shown)
    hidden = rule_bots_steps(rules, reveal=False)
    assert not any(step.reason or "random" in step.score for step in hidden)
