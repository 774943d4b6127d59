"""Which names a guest may take."""

import pytest

from dragonwood_tui.ssh import names
from dragonwood_tui.ssh.invitations import InvitationStore
from dragonwood_tui.ssh.people import People


@pytest.fixture
def fault(tmp_path):
    """Says why a newcomer cannot have a name, where ann, Bob and bill play and eve is invited."""
    people, invitations = People(tmp_path), InvitationStore(tmp_path)
    for name in ("ann", "Bob", "bill", "José"):
        people.add(f"key of {name}", name)
    invitations.invite("eve", 1)
    invited = invitations.read().invitations
    return lambda name: (
        names.form_fault(name)
        or names.taken_fault(name, people, invited)
        or names.reserved_fault(name, ["tuned"])
    )


@pytest.mark.parametrize(
    ("words", "refused"),
    [
        ("belongs to someone", ["ann", "ANN", "eve", "Jose\u0301"]),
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
def test_a_name_that_could_mislead_is_refused_with_the_reason(fault, words, refused):
    assert [name for name in refused if words not in fault(name)] == []


def test_ordinary_names_in_any_script_pass(fault):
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
        "ghost",
        "मीना",
    ]
    assert [name for name in passing if fault(name)] == []
