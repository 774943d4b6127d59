"""Whole stories, through the real OpenSSH client: an evening together, and a week apart."""

import json
import re
import signal
import time

from dragonwood_tui.words.cards import in_notation
from saves.store import load
from tests.harness.hosting import Server, code_in, rigged
from tests.harness.rigged_server import fixed_seeds, no_typeahead_guard
from tests.harness.terminal import ENTER

F5 = "\x1b[15~"
PHONE = (45, 30)
RIGGED = rigged(fixed_seeds, no_typeahead_guard)


def cards_in(text):
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    text = re.sub(r"\x1b\[[^a-zA-Z]*[a-zA-Z]", "|", text)  # the cursor has moved, so this is other text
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
        deadline = time.monotonic() + 60
        while not until(record := saved()):
            assert time.monotonic() < deadline
            game = record.game
            guest, on_turn = (bob, ann)[game.actor], game.view(0).decision == "turn"
            if guest is ann:
                ann.wait_for(f"Your {game.view(0).decision}")
            else:
                bob.until(lambda: bob.output.endswith((b"aims at a card.\r\n> ", b"another card.\r\n> ")))
            if on_turn and guest is ann:
                ann.press("r", "Enter: reload")
            guest.send("r" + ENTER if on_turn and guest is bob else ENTER)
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
        ann.press(ENTER, "Stomp")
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
        play(lambda record: record.game.turns >= 18 and record.game.actor == 0)
        check_secrets()
        bob.send("resign\ryes\r")

        sees(bob, "Type rematch")
        bob.send("rematch\r")
        sees(ann, "bob asks for a rematch")
        ann.click("Rematch")
        sees(ann, "Stomp")
        bob.until(lambda: bob.output.count(b"Dragonwood: bob, ann") == 2)
        assert saved("table-2").names == ["bob", "ann"] and sum(saved("table-2").terms.series) >= 1
        assert b"\x1b" not in bob.output and not (tmp_path / "ran").exists() and "Traceback" not in server.log


def test_two_guests_who_are_never_online_together_play_two_games_across_restarts(tmp_path):
    """Ann has two keys. Bob takes his seats on a phone's screen, and the moves are made line by line."""
    word, tables = tmp_path / "word.jsonl", tmp_path / "data" / "tables"

    def games():
        return [load(path) for path in sorted(tables.glob("*.toml"))]

    def awaited(name):
        return [record for record in games() if not record.over and record.names[record.game.actor] == name]

    def answer(guest, line):
        """Type a line, and wait for the next prompt."""
        start = len(guest.output)
        guest.send(line + ENTER)
        guest.until(lambda: guest.output[start:].endswith(b"\n> "))

    def leave(guest, name, keys):
        """Quit, and check that no card was sent but those that this player has seen in either game."""
        guest.send(keys)
        assert guest.exit_status() == 0
        allowed = {
            card for each in games() for card in cards_in(repr(each.game.events(each.names.index(name))))
        }
        assert cards_in(guest.output.decode().replace("1-5", "")) <= allowed
        assert not any(str(record.seed).encode() in guest.output for record in games())
        rival = [record.game.view(1 - record.names.index(name)).hand for record in games()]
        return cards_in(repr(rival)) - allowed

    def visit(key, name):
        """Make every move that waits in either game. Returns the rival's cards that were kept secret."""
        guest = server.connect(key, name, plain=True)
        guest.until(lambda: guest.output.endswith(b"\n> "))
        assert b"Waiting for you: ann-bob" in guest.output
        while awaited(name):
            prompt = " ".join(guest.output[-200:].decode(errors="ignore").split())
            if prompt.endswith("aims at a card. >"):
                answer(guest, "r")
            else:
                answer(guest, "" if prompt.endswith("another card. >") else "next")
        return leave(guest, name, "q" + ENTER)

    with Server(tmp_path, "--invite-only", "--notify", f"tee -a {word}", program=RIGGED) as server:
        bob = server.connect_invited("bob", plain=True)
        sees(bob, "Type open")
        leave(bob, "bob", "q" + ENTER)
        ann = server.connect_invited("ann", plain=True)
        sees(ann, "Type open")
        for line in (
            "open slow for:bob short_game",
            "say your move soon",
            "leave",
            "open slow=3 for:bob short_game",
        ):
            answer(ann, line)
        leave(ann, "ann", "q" + ENTER)
        code = code_in(server.invite("ann", "--same-person"))
        laptop = server.connect("ann-laptop", plain=True)
        laptop.wait_for("(?m)^> ")
        laptop.send(code + ENTER)
        sees(laptop, "Also waiting for you")
        leave(laptop, "ann", "q" + ENTER)

        assert server.stop(signal.SIGTERM) == 0
        server.start()
        bob = server.connect("bob", size=PHONE)
        sees(bob, "ann kept a seat for you at a slow table (7 days)")
        sees(bob, "ann says: your move soon")
        bob.press("y" + ENTER, "ann is away")
        bob.send(F5)
        sees(bob, "slow table (3 days)")
        bob.send("y" + ENTER)
        bob.until(lambda: all(seat.person_id for record in games() for seat in record.seats))
        secrets = leave(bob, "bob", "q" + ENTER)

        for key, name in (("ann", "ann"), ("bob", "bob"), ("ann-laptop", "ann"), ("bob", "bob")):
            secrets |= visit(key, name)
            if key == "ann-laptop":
                assert server.stop(signal.SIGKILL) == -9
                server.start()
        assert secrets and not any(record.stand_in_moves for record in games())

        ann = server.connect("ann", plain=True)
        ann.until(lambda: ann.output.endswith(b"\n> "))
        leave(ann, "ann", "resign\ryes\rq\r")
        absent = server.connect("bob", plain=True)
        absent.until(lambda: b"Ended: ann-bob" in absent.output and b"Type rematch" in absent.output)
        sent = [json.loads(line) for line in word.read_text().splitlines()]
        assert [facts["event"] for facts in sent[:3]] == ["invitation", "invitation", "turn"] and sent[-1][
            "event"
        ] == "ended"
        assert {facts["player"] for facts in sent[2:]} == {"ann", "bob"} and server.complaints == ""
