"""Which names a guest may take."""

import pytest

from dragonwood_tui.ssh import names


def fault(name):
    """Say why a newcomer cannot have a name."""
    taken = ["ann", "Bob", "bill", "José", "eve"]
    return names.form_fault(name) or names.taken_fault(name, taken) or names.reserved_fault(name, ["tuned"])


@pytest.mark.parametrize(
    ("words", "refused"),
    [
        ("belongs to someone", ["ann", "ANN", "eve", "Jose\u0301"]),
        ("looks like 'ann'", ["\U0001ccd6nn", "\U0001e030nn"]),  # newer than Python 3.11
        ("does not define", ["\U000e0fffnn", "\ue000nn"]),
        ("looks like 'ann'", ["\u0430nn", "\u0251nn", "\uff41\uff4e\uff4e", "\U0001d41ann", "\u0391NN"]),
        ("looks like 'ann'", ["a n n", "ann.", "an\u200dn", "ann\u3164", "ann\ufe0f", "ann\u2800"]),
        ("looks like", ["B0b", "\u0412\u041e\u0412", "biII", "bi11", "\u0435v\u0435"]),
        ("the host", ["host", "The_Host", "h\u043est", "root", "Adrnin"]),
        ("an opponent", ["Fern", "haze1", "\u0420ip", "TUNED", "Fern normal"]),
        ("the game's words", ["You", "free seat"]),
        ("colon or round brackets", ["From the host: hi", "cat (bot)"]),
        ("needs a letter", ["", "...", "\u3164", "a\x1b"]),
        ("at most 32", ["x" * 33]),
    ],
)
def test_a_name_that_could_mislead_is_refused_with_the_reason(words, refused):
    assert [name for name in refused if words not in fault(name)] == []


def test_ordinary_names_in_any_script_pass():
    passing = [
        "anna",
        "ann2",
        "Jose",
        "Bobby",
        "Анна",
        "علي1",
        "龍",
        "Ann🐉",
        "Mary-Jo O'Neil",
        "\U0001fa77",  # a pink heart
        "ann\U0001fa77",
        "ghost",
        "मीना",
    ]
    assert [name for name in passing if fault(name)] == []


@pytest.mark.parametrize(
    ("name", "user_name"),
    [("José", "José"), ("Ann🐉", "Ann"), ("-Mary O'Neil;", "MaryONeil"), ("🐉", "guest"), ("علي1", "guest")],
)
def test_every_name_has_a_user_name_that_ssh_and_a_shell_accept(name, user_name):
    assert names.user_name_for(name) == user_name and names.answers_to(name, user_name.upper())
