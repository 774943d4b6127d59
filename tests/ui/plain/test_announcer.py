"""What the line-by-line game says, as a screen reader meets it."""

import re

from saves.store import Store, load
from tests.ui.pty_game import PLAY, SEATS


def saved():
    return load(Store.default().find("game"))


def test_it_says_the_table_once_and_then_only_what_changed_with_colours_as_words(cli):
    out = cli(*PLAY, *SEATS, typed="r\nr\nr\n").out
    assert out.count("Landscape:") == 1 and out.count("Your turn") >= 3
    assert re.search(r"Ann drew (red|orange|green|blue|purple) \d", out) and re.search(
        r"New at \d: .* Strike \d", out
    )
    assert not re.search(r"\b([ROGBP]|Or)\d", out) and out.isascii()


def test_hand_score_and_odds_answer_and_make_no_move(cli):
    _, hand, score, odds, _ = cli(*PLAY, *SEATS, typed="hand\nSCORE\nodds\n").out.split("> ")
    assert all(f"{card.colour} {card.number}" in hand for card in saved().game.view(0).hand)
    assert "eager: 0 points" in score and "Dragons left 2" in score
    assert len(re.findall(r"(?m)^\d\. .*: (\d+% by \w+|no chance)", odds)) == 5 and saved().moves == []


def test_a_name_that_looks_like_a_card_stays_as_it_is(cli):
    assert (
        "O2 R2 drew"
        in cli("play", "--seat", "O2 R2", "--seat", "bot:eager", "--seed", 5, "--first", 1, typed="r\n").out
    )


def test_an_attack_is_told_in_order_who_and_what_then_the_dice_then_the_result(cli):
    lines = cli(*PLAY, *SEATS, typed="r\nr\nr\n").out.splitlines()
    rolls = [number for number, line in enumerate(lines) if line.startswith("The dice showed")]
    assert rolls
    for number in rolls:
        target = re.search(
            r"eager attacked the (.+): (Strike|Stomp|Scream) with .* needing \d", lines[number - 1]
        )[1]
        assert re.match(rf"eager (caught|missed) {target}", lines[number + 1])


def test_a_name_that_ends_in_you_is_left_whole_and_nobody_is_told_to_click(cli):
    out = cli(*PLAY, "--seat", "Thank You", "--seat", "bot:eager", typed="hand\n\nstomp\n?\n").out
    assert "Thank You, your hand: " in out and "First aim at" in out and "click" not in out
