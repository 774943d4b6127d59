"""The line-by-line game, as a screen reader meets it."""

import re

from saves.store import Store, load
from tests.rigging import played

PLAY = ["play", "--seed", 5, "--first", 1, "--save", "game", "--seat", "Ann", "--seat", "bot:eager"]


def saved():
    return load(Store.default().find("game"))


def test_it_says_the_table_once_and_then_only_what_changed_with_colours_as_words(cli):
    out = cli(*PLAY, typed="r\nr\nr\n").out
    assert out.count("Landscape:") == 1 and out.count("Your turn") >= 3
    assert re.search(r"Ann drew (red|orange|green|blue|purple) \d", out) and re.search(
        r"New at \d: .* Strike \d", out
    )
    assert not re.search(r"\b([ROGBP]|Or)\d", out) and out.isascii()


def test_hand_score_and_odds_answer_and_make_no_move(cli):
    _, hand, score, odds, _ = cli(*PLAY, typed="hand\nSCORE\nodds\n").out.split("> ")
    assert all(f"{card.colour} {card.number}" in hand for card in saved().game.view(0).hand)
    assert "eager: 0 points" in score and "Dragons left 2" in score
    assert len(re.findall(r"(?m)^\d\. .*: (\d+% by \w+|no chance)", odds)) == 5 and saved().moves == []


def test_cards_can_be_typed_as_words(cli):
    card = played("Ann", "eager", seed=5, moves=0).game.view(0).hand[0]
    cli(*PLAY, typed=f"Stomp 1 {card.colour} {card.number}\nyes\n")
    assert saved().moves[0] == f"stomp 1 {card}"


def test_a_name_that_looks_like_a_card_stays_as_it_is(cli):
    assert (
        "O2 R2 drew" in cli("play", "--seat", "O2 R2", "--seat", "bot:eager", "--first", 1, typed="r\n").out
    )


def test_it_can_take_back_rename_change_settings_and_resign(cli):
    out = cli(*PLAY, typed="r\nu\nsettings\n1\nresign\nyes\n").out
    assert "took back" in out and "Sort hand is now colour" in out and "Ann resigned" in out
    assert (saved().moves, saved().resigned) == ([], 0)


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
    assert "Pip (^.^)" in out and "Move 1, random" in out and "Ann B resigned" in out and out.isascii()
    assert "done" not in Store.default().names() and load(Store.default().find("mine")).terms.series == (0, 1)
