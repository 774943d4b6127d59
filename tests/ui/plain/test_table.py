"""Commands and moves typed at a line-by-line table."""

from dragonwood_tui.engine.cards import ATTACKS
from dragonwood_tui.play.table.commands import BY_NAME
from dragonwood_tui.ui.plain.table import PlainTable
from saves.store import Store, load
from tests.rigging import played
from tests.ui.pty_game import PLAY, SEATS, moves


def saved():
    return load(Store.default().find("game"))


def test_cards_can_be_typed_as_words(cli):
    card = played("Ann", "eager", seed=5, moves=0).game.view(0).hand[0]
    cli(*PLAY, *SEATS, typed=f"Stomp 1 {card.colour} {card.number}\nyes\n")
    assert saved().moves[0] == f"stomp 1 {card}"


def test_it_can_take_back_rename_change_settings_and_resign(cli):
    out = cli(*PLAY, *SEATS, typed="r\nu\nsettings\n1\nresign\nyes\n").out
    assert "took back" in out and "Sort hand is now colour" in out and "Ann resigned" in out
    assert (saved().moves, saved().resigned) == ([], 0)


def test_plain_commands(cli):
    typed = "?\nnonsense\nstomp 1 R99\n3\nscream\nh\nd\nl\ns\nrules\ncards\nstomp 1 \nr\nq\n"
    out = cli(*PLAY, *SEATS, typed=typed).out
    expected = ["numbers in a row", "is not a move", "no card 'r99'", "Selected: Scream", "Hint: "]
    expected += ["Adventurer discards", "# The rules", "Gooey Glob", "at least one card"]
    assert [words for words in expected if words not in out] == []
    assert moves()[0] == "reload"
    assert "Turn 3" in cli(typed="continue\n").out


def test_enter_follows_a_plain_hint(cli):
    out = cli(*PLAY, *SEATS, typed="h\n\n" * 6 + "q\n").out
    assert "Selected: Reload. Enter draws a card." in out
    assert load(Store.default().find("game")).game.turns >= 2 * out.count("Hint: Reload") > 0


def test_no_commands_name_has_another_meaning(cli, monkeypatch):
    understood = []
    monkeypatch.setattr(PlainTable, "command_for", lambda _, word: understood.append(word))
    cli(*PLAY, *SEATS, typed="".join(f"{name}\n" for name in [*BY_NAME, "score"]))
    assert understood == [*BY_NAME] and not BY_NAME.keys() & set(ATTACKS)
