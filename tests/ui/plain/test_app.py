"""The line-by-line game's menu."""

from saves.store import Store, load
from tests.rigging import played


def test_its_menu_has_what_the_full_screens_has(cli):
    Store.default().add(played("random", "tuned", variants=["short_game"]), "done")
    typed = [
        "?",
        "bots",
        "saves",
        "review done",
        "replay done",
        "record",
        "play done 3",
        "delete done",
        "yes",
    ]
    typed += [
        'new "Ann B" bot:easy open_hands short_game',
        "resign",
        "yes",
        "review",
        "rematch",
        "m",
        "2",
        "mine",
    ]
    typed.insert(7, "leave")
    out = cli(typed="\n".join(typed) + "\n").out
    assert (
        "Pip (^.^)" in out and "Turn 1, move 1. random" in out and "Ann B resigned" in out and out.isascii()
    )
    assert "done" not in Store.default().names() and load(Store.default().find("mine")).terms.series == (0, 1)


def test_control_characters_are_taken_as_question_marks(cli):
    commands = ["results", "details", "watch", "discard", "weights", "try", "keep", "forget", "load"]
    typed = ["bots", "run a\0.py tuned", "new Ann\x1b\x7f bot:a\0.py", *(f"{each}\t\0" for each in commands)]
    result = cli("--plain", typed="\n".join(typed) + "\n")
    assert result.status == 0 and "a?.py" in result.out and not {*"\0\x1b\x7f"} & {*result.out}
