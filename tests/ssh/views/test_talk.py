"""Telling a typed sentence from commands."""

import pytest

from dragonwood_tui.ssh.views.talk import Intent, TypingDetector


@pytest.mark.parametrize("gap", [0.02, 0.3])
@pytest.mark.parametrize("text", ["hi there", "really?", "r u there", "quick", "sure", "yes", "oh, rats"])
def test_a_sentence_typed_at_the_table_turns_to_talk_before_any_costly_key_acts(text, gap):
    commands = {"r": "reload", "h": "hint", "q": "quit", "s": "sort", "u": "undo", "y": "accept"}
    typing = TypingDetector()
    verdicts = [typing.judge(key, commands.get(key, ""), 100 + gap * n) for n, key in enumerate(text[:2])]
    assert verdicts[1] is Intent.TALK and typing.text == text[:2]
    assert verdicts[0] is (Intent.HOLD if text[0] in "rqy" else Intent.OBEY)


def test_commands_at_an_ordinary_pace_are_not_talk():
    typing = TypingDetector()
    keys = [
        ("s", "sort", 1),
        ("s", "sort", 1.1),
        ("1", "aim_1", 1.2),
        ("c", "count", 1.3),
        (" ", "toggle", 1.4),
    ]
    assert {typing.judge(*key) for key in keys} == {Intent.OBEY} and typing.judge(
        "r", "reload", 2
    ) is Intent.HOLD
