"""A guest's channel: the line-by-line transport, and leaving."""

import asyncio
import re
import signal
import subprocess

import pytest

from dragonwood_tui.support.errors import import_extra
from tests.harness.hosting import Server, rigged
from tests.harness.rigged_server import (
    echo_lines,
)
from tests.harness.terminal import ENTER
from tests.ssh.lobbying import lobby_in, open_table, play_out, sit
from tests.ui.driving import in_loop


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("session"), program=rigged(echo_lines)) as running:
        yield running


@pytest.mark.parametrize(("how", "leave"), [({"plain": True}, "\x04"), ({"env": {"TERM": "dumb"}}, "\x03")])
def test_a_guest_can_have_whole_lines(server, how, leave):
    guest = server.connect("ann", size=(500, 10), **how)
    guest.wait_for("(?m)^> ")
    guest.press("héx\x7f\x1b[D!" + ENTER, r"(?s)> hé! .*You said \[hé!\]")
    guest.send(leave)
    assert guest.exit_status() == 0 and "Come again" in guest.text and b"\x1b" not in guest.output


def test_and_needs_no_terminal_for_that(server):
    line = ["ssh", *server.options("ann"), "ann@127.0.0.1", "plain"]
    done = subprocess.run(line, input=b"one\r\ntwo\n", capture_output=True, timeout=30, check=True)
    assert b"You said [one]\n" in done.stdout and b"\r" not in done.stdout and done.stdout.count(b"two") == 1


def test_a_second_login_ends_a_read(server):
    first = server.connect("ann", plain=True)
    first.wait_for("(?m)^> ")
    server.connect("ann", plain=True)
    assert first.exit_status() == 0 and "logged in elsewhere" in first.text


def test_a_guest_can_repaint_but_cannot_suspend_the_server(server):
    guest = server.connect("bob")
    guest.wait_for("Lobby")
    guest.settle()
    guest.screen.reset()
    guest.press("\x1a\x0c", "Lobby")
    assert b"\x1b[?1049l" not in guest.output


def test_guests_who_drop_at_any_moment_leave_quietly(tmp_path):
    asyncssh = import_extra("asyncssh", "ssh")

    async def drop(server, delay):
        options = {"username": "ann", "client_keys": [server.key("ann")], "known_hosts": None, "config": None}
        connection = await asyncssh.connect("127.0.0.1", int(server.port), agent_path=None, **options)
        process = await connection.create_process(term_type="xterm", term_size=(80, 24), encoding=None)
        if delay is not None:
            await process.stdout.readuntil(b"Lobby")
            process.stdin.write(b"?\x0c?")
            await asyncio.sleep(delay)  # this only varies the moment of the drop
        connection.abort()

    with Server(tmp_path) as server:
        for delay in (None, 0, 0.002, 0.005, 0.01, 0.02, 0.04, 0.08):
            asyncio.run(drop(server, delay))
        assert server.stop(signal.SIGTERM) == 0 and server.complaints == ""


def test_closing_the_hosts_terminal_gives_every_guest_theirs_back(tmp_path):
    with Server(tmp_path) as server:
        ann = server.connect("ann")
        ann.wait_for("Lobby")
        assert server.stop(signal.SIGHUP) == 0 and ann.exit_status() == 1
        assert re.search(rb"\x1b\[\?1049l\x1b\[\?25h.*The server is stopping", ann.output, re.DOTALL)


@in_loop
async def test_a_spectator_is_idle_only_while_the_game_stands_still(tmp_path):
    import_extra("asyncssh", "ssh")
    from dragonwood_tui.ssh.session import GuestSession

    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob")
        for name, idle in (("cat", False), ("bob", True)):
            session = GuestSession(lobby.limits, "key", print, print)
            session.front_end = sit(lobby, table, name)
            session.last_input_at -= 5000
            table.asked_at -= 5000
            assert session._idle_seconds > 4000
            play_out(table, len(table.record.moves) + 1)
            assert (session._idle_seconds > 4000) == idle
