"""A whole evening, through the real OpenSSH client: one guest on a phone, and one line by line."""

import re
import signal
import time

from dragonwood_tui.words.cards import in_notation
from saves.store import load
from tests.harness.hosting import Server, rigged
from tests.harness.rigged_server import (
    fixed_seeds,
    no_typeahead_guard,
    slow_typing_is_talk,
)
from tests.harness.terminal import ENTER

PHONE = (45, 30)
RIGGED = rigged(fixed_seeds, no_typeahead_guard, slow_typing_is_talk)


def cards_in(text):
    text = re.sub(r"\x1b\[[^a-zA-Z]*[a-zA-Z]", " ", text)
    text = re.sub(r"SHA256:\S+", " ", text)  # part of a random fingerprint may look like a card
    return set(re.findall(r"\b[ROGBP]\d\d?\b", in_notation(text)))


def flat(guest):
    return " ".join(guest.text.split())


def sees(guest, words):
    guest.until(lambda: words in flat(guest))


def test_two_invited_guests_talk_play_take_back_drop_return_and_rematch_across_a_restart(tmp_path):
    def saved(name="table"):
        return load(tmp_path / "data" / "tables" / f"{name}.toml")

    def play(until):
        deadline = time.monotonic() + 150
        while not until(record := saved()):
            assert time.monotonic() < deadline
            game = record.game
            guest, on_turn = (bob, ann)[game.actor], game.view(0).decision == "turn"
            if guest is ann:
                ann.wait_for(f"Your {game.view(0).decision}.*Deck {game.board.deck_left}|Your .*LAST")
            else:
                bob.until(lambda: bob.output.endswith((b"aims at a card.\r\n> ", b"another card.\r\n> ")))
            guest.send("r" * on_turn + ENTER)
            guest.until(lambda record=record: len(saved().moves) > len(record.moves))
            for each in (ann, bob):
                each.settle(0.02)

    def check_secrets():
        record = saved()
        for guest, seat in ((bob, 0), (ann, 1)):
            allowed = cards_in(repr(record.game.events(seat))) | seen[seat]
            secret = cards_in(repr(record.game.view(1 - seat).hand)) - allowed
            assert secret and not cards_in(guest.output.decode()) - allowed
            assert str(record.seed).encode() not in guest.output

    with Server(tmp_path, "--invite-only", program=RIGGED) as server:
        ann = server.connect_invited("ann", size=PHONE)
        ann.wait_for("Lobby")
        bob = server.connect_invited("bob", plain=True)
        sees(bob, "Online: you and ann")
        ann.wait_for("you and bob")
        bob.send("say $(touch ran) [b]shall we?\r")
        sees(ann, "bob says: $(touch ran) [b]shall we?")
        bob.send("open short_game\r")
        ann.click("Join")
        ann.wait_for(r"\[ Watch \]")
        ann.press(ENTER, "Deck")
        play(lambda record: record.game.turns >= 2 and record.game.actor == 1)

        ann.wait_for("Your turn")
        before = saved().moves
        ann.send("hi there")
        ann.wait_for("hi there")
        ann.send(ENTER)
        sees(bob, "ann says: hi there")
        assert saved().moves == before and b"\a" in ann.output and b"Your turn - Dragonwood" in ann.output

        seen = [cards_in(repr(saved().game.events(seat))) for seat in (0, 1)]
        bob.send("u\r")
        sees(ann, "bob asks to take back")
        ann.click("Accept")
        sees(bob, "bob took back")
        assert saved().moves == before[:-1]

        play(lambda record: record.game.turns >= 8 and record.game.actor == 1)
        check_secrets()
        ann.process.kill()
        sees(bob, "ann is away")
        ann = server.connect("ann", size=PHONE)
        play(lambda record: record.game.turns >= 14)
        check_secrets()
        assert server.stop(signal.SIGKILL) == -9
        server.start()
        ann, bob = server.connect("ann", size=PHONE), server.connect("bob", plain=True)
        play(lambda record: record.over)
        check_secrets()

        sees(bob, "Type rematch")
        bob.send("rematch\r")
        sees(ann, "bob asks for a rematch")
        ann.click("Rematch")
        sees(ann, "Deck")
        bob.until(lambda: bob.output.count(b"Dragonwood: bob, ann") == 2)
        assert saved("table-2").names == ["bob", "ann"] and sum(saved("table-2").terms.series) >= 1
        assert b"\x1b" not in bob.output and not (tmp_path / "ran").exists() and "Traceback" not in server.log
