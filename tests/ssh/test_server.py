"""The server, with the real OpenSSH client on loopback."""

import asyncio
import re
import signal
import time

from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.support.errors import import_extra
from dragonwood_tui.words.cards import in_notation
from saves.store import SaveFile, load
from tests.harness.hosting import Server, join_table, open_table, rigged, wait_until
from tests.harness.rigged_server import (
    count_apps_on_signal,
    fixed_seeds,
    log_unsent_bytes,
    no_typeahead_guard,
    sorting_crashes,
)
from tests.harness.terminal import ENTER, RIGHT

CARD = re.compile(r"\b[ROGBP]\d+\b")


def serving(folder, *flags, rigs=(), **limits):
    """Start a server that deals the same games every time."""
    return Server(folder, *flags, program=rigged(fixed_seeds, *rigs, **limits))


def saved(server):
    return load(server.folder / "data" / "tables" / "table.toml")


def skip_to_the_last_round(server):
    record = saved(server)
    while not (view := record.game.view(record.game.actor)).last_round:
        record.play(RELOAD if view.decision == "turn" else view.actions()[0])
    with SaveFile(server.folder / "data" / "tables" / "table.toml") as file:
        file.write(record)


def cards_sent(guest):
    text = re.sub(r"\x1b\[[^a-zA-Z]*[a-zA-Z]", " ", guest.output.decode())
    text = text.replace("1-5", "")  # the key line, which after a card's colour would read as "orange 1"
    return set(CARD.findall(in_notation(text)))


def colours_in_hand(guest):
    return sorted(re.findall("red|orange|green|blue|purple", " ".join(guest.text.splitlines()[-3:-1])))


def seat_two(server, **more):
    ann, bob = server.connect("ann"), server.connect("bob")
    open_table(ann, **more)
    join_table(bob)
    ann.wait_for("Your turn")
    return ann, bob


def play(server, guests, until):
    deadline, answered, again = time.monotonic() + 150, None, 0
    while not until(game := saved(server).game):
        assert time.monotonic() < deadline
        for guest in guests:
            guest.settle(0.02)
        fresh = game.board.step != answered or time.monotonic() > again  # or a key could outlast the game
        if fresh and game.actor < len(guests) and "► Your" in guests[game.actor].text:
            answered, again = game.board.step, time.monotonic() + 1
            if "Go back" in guests[game.actor].text:  # the last turn's Reload is asked about
                guests[game.actor].send(RIGHT + ENTER)
                continue
            guests[game.actor].send("r\r" if game.view(0).decision == "turn" else "\r")


def test_two_guests_and_a_bot_finish_across_a_disconnect_and_restarts(tmp_path):
    with serving(tmp_path, rigs=[no_typeahead_guard]) as server:
        ann, bob = seat_two(server, with_bot=True)
        cat = server.connect("cat")
        cat.click("Watch")
        play(server, [ann, bob], lambda game: game.turns >= 7 and game.actor == 1)
        record = saved(server)
        for guest, seat in ((ann, 0), (bob, 1), (cat, SPECTATOR)):
            guest.wait_for(f"Turn {record.game.turns + 1}")
            assert cards_sent(guest) <= set(CARD.findall(repr(record.game.events(seat))))
            assert str(record.seed).encode() not in guest.output
        for guest, seat in ((ann, 0), (bob, 1), (cat, SPECTATOR)):
            hand = [] if seat == SPECTATOR else record.game.view(seat).hand
            guest.until(
                lambda guest=guest, hand=hand: colours_in_hand(guest) == sorted(card.colour for card in hand)
            )
        bob.process.kill()
        ann.wait_for("bob is away")
        bob = server.connect("bob", "someone else")
        bob.wait_for("Who is playing")
        bob.send("1" + ENTER)
        bob.wait_for("Your .*, bob")
        for how, turns in ((signal.SIGTERM, 10), (signal.SIGKILL, 13)):
            play(server, [ann, bob], lambda game, turns=turns: game.turns >= turns)
            fingerprint = server.greeting
            assert server.stop(how) == (0 if how == signal.SIGTERM else -9)
            if how == signal.SIGKILL:
                skip_to_the_last_round(server)
            server.start()
            assert server.greeting == fingerprint and "SHA256:" in fingerprint
            ann, bob = server.connect("ann"), server.connect("bob")
        play(server, [ann, bob], lambda game: game.over)
        ann.click("Rematch")
        bob.wait_for("ann asks for a rematch")
        bob.press("y\r", "Turn [123] ")
        ann.wait_for("Turn [123] ")
        assert len(list((tmp_path / "data" / "tables").glob("*.toml"))) == 2 and server.complaints == ""


def test_a_player_is_their_key_and_a_second_login_takes_over(tmp_path):
    with serving(tmp_path) as server:
        ann, _ = seat_two(server)
        impostor = server.connect("eve", "ann")
        impostor.wait_for("belongs to someone here")
        impostor.send(ENTER)
        impostor.click("Watch")
        impostor.wait_for("Hands are hidden")
        impostor.press("r\r?\r", "Rules")  # the help opens only after the r has been dealt with
        assert saved(server).moves == []
        again = server.connect("ann")
        again.wait_for("Your turn, ann")
        assert "logged in elsewhere" in ann.wait_for("closed")
        again.press("r\r", "bob to play")


def test_a_bot_stands_in_until_the_player_returns(tmp_path):
    with serving(tmp_path, "--away-seconds", "1") as server:
        ann, bob = seat_two(server)
        bob.process.kill()
        ann.press("r\r", "b lets a bot play")
        ann.press("b\r", "Turn 3")
        server.connect("bob").wait_for("a bot made [12] moves? for you")
        ann.press("r\r", "bob to play")
        assert "(bot)" not in ann.text


def test_private_games_resume_and_are_out_of_others_reach(tmp_path):
    with serving(tmp_path) as server:
        ann = server.connect("ann", env={"LANG": "C", "NO_COLOR": "1"}, size=(130, 40))
        ann.click("Menu:")
        assert "Tournament" not in ann.wait_for("Progress")
        ann.click("New game")
        ann.wait_for("4 Fern")
        ann.send("4")
        ann.wait_for("Your turn, ann")
        ann.send("h")
        ann.click("[ Get a hint ]")
        ann.wait_for("Hint: ")
        ann.resize(39, 10)
        ann.wait_for("Too small")
        ann.send("q")
        assert ann.exit_status() == 0 and ann.output.isascii() and b"38;5;" not in ann.output
        server.connect("ann").wait_for("Your turn, ann")
        eve = server.connect("eve")
        eve.click("Menu:")
        eve.click("Load")
        eve.wait_for("No saves yet")


def test_a_stalled_or_crashing_guest_disturbs_nobody(tmp_path):
    with serving(tmp_path, rigs=[sorting_crashes]) as server:
        ann, bob = seat_two(server)
        cat = server.connect("cat")
        cat.click("Watch")
        cat.wait_for("Hands are hidden")
        cat.process.send_signal(signal.SIGSTOP)
        ann.press("r\r", "bob to play")
        bob.press("s\r", "Sorry")
        assert bob.exit_status() == 1 and b"Traceback" not in bob.output and b"ZeroDivision" not in bob.output
        ann.wait_for("bob is away")
        cat.process.send_signal(signal.SIGCONT)
        cat.wait_for("bob to play")
        assert "ZeroDivisionError" in server.log


def test_a_client_that_stops_reading_is_sent_nothing_more_until_it_reads(tmp_path):
    asyncssh = import_extra("asyncssh", "ssh")

    async def stall(server):
        options = {"username": "ann", "client_keys": [server.key("ann")], "known_hosts": None, "config": None}
        async with asyncssh.connect("127.0.0.1", int(server.port), agent_path=None, **options) as connection:
            process = await connection.create_process(
                term_type="xterm", term_size=(80, 24), window=8192, encoding=None
            )
            await asyncio.wait_for(process.stdout.readuntil(b"Lobby"), 30)
            for _ in range(30):
                frames = server.log.count("unsent")
                process.stdin.write(b"\x0c")  # repaints the whole screen, which is about 5 KB
                await asyncio.to_thread(wait_until, lambda frames=frames: server.log.count("unsent") > frames)
            unsent = max(map(int, re.findall(r"unsent: (\d+)", server.log)))
            process.stdin.write(b"?\r\x1b[C\x1b[C")
            received = b""
            while b"Grumpy Troll" not in received:
                received += await asyncio.wait_for(process.stdout.read(65536), 20)
            return unsent

    with serving(tmp_path, rigs=[log_unsent_bytes]) as server:
        assert 0 < asyncio.run(stall(server)) < 10_000


def test_the_limit_on_tables(tmp_path):
    with serving(tmp_path, tables_per_person=1) as server:
        ann = server.connect("ann")
        open_table(ann)
        assert not CARD.search(ann.text)
        ann.press("m\r", "Back to the game")
        ann.click("Go to the lobby")
        ann.click("Open a new table")
        ann.click("[ Start ]")
        ann.wait_for("which is the limit")
        ann.click("[ Back ]")
        ann.click("Return")
        ann.click("Give up my seat")
        ann.click("Give it up")
        ann.until(lambda: "Open a new table" in ann.text and "Return" not in ann.text)
        assert not list((tmp_path / "data" / "tables").iterdir())


def test_nothing_keeps_the_app_of_a_guest_who_has_left(tmp_path):
    with serving(tmp_path, rigs=[count_apps_on_signal]) as server:

        def count_apps():
            counts = server.complaints.count("\n")
            server.process.send_signal(signal.SIGUSR1)
            wait_until(lambda: server.complaints.count("\n") > counts)
            return int(server.complaints.split()[-1])

        ann, bob = seat_two(server)
        assert count_apps() == 2
        for guest in (ann, bob):
            guest.press("?\r", "Rules")
            guest.click("[ Cards ]")
            guest.send("q\r")
            assert guest.exit_status() == 0
        wait_until(lambda: count_apps() == 0)
