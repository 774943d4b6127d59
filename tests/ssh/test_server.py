"""The server, with the real OpenSSH client on loopback."""

import asyncio
import re
import signal
import sys
import time

from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.support.errors import import_extra
from dragonwood_tui.words.cards import in_notation
from saves.store import load
from tests.harness.hosting import Server, join_table, open_table
from tests.harness.terminal import ENTER

CARD = re.compile(r"\b[ROGBP]\d+\b")


def serving(folder, *flags, patch=""):
    """A server that deals the same game every time, after running `patch`."""
    seeded = "import saves.record; saves.record.fresh_seed = lambda: 987654321012"
    code = f"{seeded}\n{patch}\nfrom dragonwood_tui.cli import main; main()"
    return Server(folder, *flags, program=[sys.executable, "-c", code])


def saved(server):
    return load(server.folder / "data" / "tables" / "table.toml")


def cards_sent(guest):
    return set(CARD.findall(in_notation(re.sub(r"\x1b\[[^a-zA-Z]*[a-zA-Z]", " ", guest.output.decode()))))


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
            guests[game.actor].send("r\r" if game.view(0).decision == "turn" else ENTER)


def test_two_guests_and_a_bot_finish_across_a_disconnect_and_restarts(tmp_path):
    quick = "from dragonwood_tui.play import typeahead; typeahead.GUARD_SECONDS = 0"
    with serving(tmp_path, patch=quick) as server:
        ann, bob = seat_two(server, with_bot=True)
        cat = server.connect("cat")
        cat.click("Watch")
        play(server, [ann, bob], lambda game: game.turns >= 7 and game.actor == 1)
        record = saved(server)
        for guest, seat in ((ann, 0), (bob, 1), (cat, SPECTATOR)):
            guest.wait_for(f"Turn {record.game.turns + 1}")
            assert cards_sent(guest) <= set(CARD.findall(repr(record.game.events(seat))))
            assert str(record.seed).encode() not in guest.output
        assert cards_sent(ann) >= set(map(str, record.game.view(0).hand))
        bob.process.kill()
        ann.wait_for("bob is away")
        bob = server.connect("bob", "someone else")
        bob.wait_for("Your .*, bob")
        for how, turns in ((signal.SIGTERM, 20), (signal.SIGKILL, 30)):
            play(server, [ann, bob], lambda game, turns=turns: game.turns >= turns)
            fingerprint = server.greeting
            assert server.stop(how) == (0 if how == signal.SIGTERM else -9)
            server.start()
            assert server.greeting == fingerprint and "SHA256:" in fingerprint
            ann, bob = server.connect("ann"), server.connect("bob")
        play(server, [ann, bob], lambda game: game.over)
        ann.click("Rematch")
        bob.wait_for("ann asks for a rematch")
        bob.press("y", "Turn [123] ")
        ann.wait_for("Turn [123] ")
        assert len(list((tmp_path / "data" / "tables").glob("*.toml"))) == 2 and server.log == ""


def test_a_player_is_their_key_and_a_second_login_takes_over(tmp_path):
    with serving(tmp_path) as server:
        ann, _ = seat_two(server)
        impostor = server.connect("eve", "ann")
        impostor.click("Watch")
        impostor.wait_for("Hands are hidden")
        impostor.send("r")
        impostor.settle()
        assert saved(server).moves == []
        again = server.connect("ann")
        again.wait_for("Your turn, ann")
        assert "logged in elsewhere" in ann.wait_for("closed")
        again.press("r", "bob to play")


def test_a_bot_stands_in_until_the_player_returns(tmp_path):
    with serving(tmp_path, "--away-seconds", "1") as server:
        ann, bob = seat_two(server)
        bob.process.kill()
        ann.press("r", "b lets a bot play")
        ann.press("b", "Turn 3")
        server.connect("bob").wait_for("ann to play")
        ann.press("r", "bob to play")
        assert "(bot)" not in ann.text


def test_private_games_resume_and_are_out_of_others_reach(tmp_path):
    with serving(tmp_path) as server:
        ann = server.connect("ann", env={"LANG": "C", "NO_COLOR": "1"}, size=(130, 40))
        ann.click("Menu:")
        assert "Tournament" not in ann.wait_for("Your record")
        ann.click("New game")
        ann.click("[ Start ]")
        ann.wait_for("Your turn, ann")
        ann.send("h")
        ann.wait_for("Hint: ")
        ann.resize(39, 10)
        ann.wait_for("Too small")
        ann.send("q")
        assert ann.exit_status() == 0 and ann.output.isascii() and b"38;5;" not in ann.output
        server.connect("ann").wait_for("Your turn, ann")
        eve = server.connect("eve", "ann")
        eve.click("Menu:")
        eve.click("Load")
        eve.wait_for("No saves yet")


def test_a_stalled_or_crashing_guest_disturbs_nobody(tmp_path):
    bug = "from dragonwood_tui.play.controller import Controller as C; C._sort = lambda self: 1 / 0"
    with serving(tmp_path, patch=bug) as server:
        ann, bob = seat_two(server)
        cat = server.connect("cat")
        cat.click("Watch")
        cat.wait_for("Hands are hidden")
        cat.process.send_signal(signal.SIGSTOP)
        ann.press("r", "bob to play")
        bob.press("s", "Sorry")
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
                term_type="xterm", term_size=(80, 24), window=16_384, encoding=None
            )
            for _ in range(30):  # each of these is a whole screen, of about 5 KB
                await asyncio.sleep(0.15)
                process.stdin.write(b"?")
            process.stdin.write(b"?\x1b[C\x1b[C")
            await asyncio.sleep(1)
            received = b""
            while b"Grumpy Troll" not in received:
                received += await asyncio.wait_for(process.stdout.read(65536), 20)
            return len(received)

    with serving(tmp_path) as server:
        assert asyncio.run(stall(server)) < 70_000


def test_the_limit_on_tables(tmp_path):
    tight = "import functools; from dragonwood_tui.ssh.limits import Limits as L\n"
    tight += "L.__init__ = functools.partialmethod(L.__init__, tables_a_key=1)"
    with serving(tmp_path, patch=tight) as server:
        ann = server.connect("ann")
        open_table(ann)
        assert not CARD.search(ann.text)
        ann.press("m", "Back to the game")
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


COUNT_APPS = """
import gc, signal, sys
def count(*_):
    gc.collect()
    print("apps:", sum(type(each).__name__ == "GuestApp" for each in gc.get_objects()), file=sys.stderr)
signal.signal(signal.SIGUSR1, count)
"""


def test_nothing_keeps_the_app_of_a_guest_who_has_left(tmp_path):
    with serving(tmp_path, patch=COUNT_APPS) as server:

        def wait_for_count(apps):
            for _ in range(120):
                server.process.send_signal(signal.SIGUSR1)
                time.sleep(0.25)
                if server.log.endswith(f"apps: {apps}\n"):
                    return
            raise AssertionError(server.log)

        ann, bob = seat_two(server)
        wait_for_count(2)
        for guest in (ann, bob):
            guest.press("?", "Rules")
            guest.click("[ Cards ]")
            guest.send("q")
            assert guest.exit_status() == 0
        wait_for_count(0)
