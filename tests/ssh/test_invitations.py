"""Invitations, from `dragonwood invite` to the real OpenSSH client."""

import ipaddress
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

from dragonwood_tui.ssh import people, requests
from dragonwood_tui.ssh.data_folder import data_folder
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.people import People, hash_of, new_code
from dragonwood_tui.ssh.upgrade import upgrade_folder
from dragonwood_tui.support.errors import import_extra
from tests.harness.hosting import Server, code_in, rigged
from tests.harness.terminal import ENTER, Pty

asyncssh = import_extra("asyncssh", "ssh")

from dragonwood_tui.ssh.admission import Admitted, Authorizer, NeedsCode, Refused  # noqa: E402

FIXTURE = Path(__file__).parents[1] / "fixtures" / "invitations-1.toml"
HERE = ipaddress.ip_address("127.0.0.1")
KEY = asyncssh.generate_private_key("ssh-ed25519").convert_to_public()
ASKED = "Type the code"


def at_the_prompt(server, owner):
    guest = server.connect(owner)
    guest.wait_for("(?m)^> ")
    return guest


def test_a_code_admits_one_key_until_it_is_withdrawn(tmp_path, cli):
    with Server(tmp_path, "--invite-only") as server:
        told = server.refused("ann", "-tt")
        assert "ask your host for an invitation" in told and "Permission denied (publickey)" in told
        assert "no invitation is open" in server.log
        line = server.invite("ann")
        code = code_in(line)
        assert (
            "ssh-keygen" in line
            and max(map(len, line.splitlines())) <= 80
            and f"ssh -p {server.port} ann@127.0.0.1" in line
        )
        ann, eve = at_the_prompt(server, "ann"), at_the_prompt(server, "eve")
        assert b"\x1b" not in ann.output and not (tmp_path / "data" / "guests").exists()
        ann.press("nonsense" + ENTER, "wrong, used or expired")
        ann.press(f" {code.lower().replace('-', ' ')}x\x7f\x1b[A{ENTER}", "Lobby")
        eve.send((code + ENTER) * 3)
        assert eve.exit_status() == 1 and b"Lobby" not in eve.output and "(try 3)" in server.log
        assert "Permission denied" in server.refused("eve", "-tt", name="ann")
        kept = server.log + (tmp_path / "data" / "people.toml").read_text()
        assert code not in kept and code.replace("-", "") not in kept
        assert (tmp_path / "data" / "people.toml").stat().st_mode & 0o077 == 0

        server.stop(9)
        server.start()
        ann = server.connect("ann")
        ann.wait_for("Lobby")
        assert ASKED.encode() not in ann.output and b"ssh-keygen" not in ann.output
        assert "ann  admitted" in cli("invite", "--data-dir", "data", "--list").out
        assert "Withdrew ann's key SHA256:" in cli("invite", "--data-dir", "data", "--withdraw", "ANN").out
        assert ann.exit_status() == 1 and b"withdrawn your invitation" in ann.output
        assert "Permission denied" in server.refused("ann", "-tt")


def test_a_guest_with_several_keys_can_reach_the_one_that_is_admitted(tmp_path):
    with Server(tmp_path, "--invite-only") as server:
        server.connect_invited("ann").wait_for("Lobby")
        server.invite("bob")
        both = ["ssh", "-i", server.key("work"), *server.options("ann"), "ann@127.0.0.1"]
        with Pty(both) as first:
            first.wait_for("(?m)^> ")
            first.press("other" + ENTER, "Connect again")
        with Pty(both) as second:
            second.wait_for("Lobby")
        assert "Permission denied" in server.refused("work", "-tt")
        at_the_prompt(server, "work")  # with no better key to offer, it is asked for a code again


def test_the_time_to_type_a_code_is_limited(tmp_path):
    with Server(tmp_path, "--invite-only", program=rigged(login_seconds=1)) as server:
        server.invite("ann")
        assert "took more than 1 seconds" in server.connect("ann").wait_for("closed|Disconnected")


@pytest.fixture
def authorizer(tmp_path):
    (tmp_path / "keys").touch()
    return Authorizer(tmp_path / "keys", People(tmp_path), Limits(), any_key=False)


def invite(authorizer, name):
    authorizer.people.invite(name, hash_of(code := new_code()), 1)
    return code


def test_a_code_expires(authorizer, monkeypatch):
    code = invite(authorizer, "ann")
    assert isinstance(authorizer.judge(KEY, HERE), NeedsCode)
    later = authorizer.people.open_invitations[0].expires + timedelta(seconds=1)
    monkeypatch.setattr(people, "_now", lambda: later)
    assert isinstance(authorizer.judge(KEY, HERE), Refused)
    assert isinstance(authorizer.try_code(code, "key", HERE), Refused)


def test_wrong_codes_shut_out_their_address_for_a_while(authorizer, monkeypatch):
    code = invite(authorizer, "ann")
    for number in range(10):
        assert "wrong" in authorizer.try_code("", "key", ipaddress.ip_address(f"2001:db8::{number}")).advice
    neighbour, later = ipaddress.ip_address("2001:db8::99"), time.monotonic() + 601
    assert "Too many" in authorizer.judge(KEY, neighbour).advice
    assert "Too many" in authorizer.try_code(code, "key", neighbour).advice
    assert isinstance(authorizer.judge(KEY, HERE), NeedsCode)
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert authorizer.try_code(code, KEY.get_fingerprint(), neighbour).name == "ann"
    assert authorizer.judge(KEY, HERE) == Admitted(only_invited=True)


def test_no_invitation_gets_round_a_restriction(authorizer):
    assert authorizer.people.accept(invite(authorizer, "ann"), KEY.get_fingerprint())
    invite(authorizer, "bob")
    for options in (b'from="192.0.2.1" ', b'from="192.0.2.1 '):
        authorizer.keys_file.write_bytes(options + KEY.export_public_key())
        assert isinstance(authorizer.judge(KEY, HERE), Refused)


def test_commands_at_once_on_a_stopped_server_are_all_answered(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(lambda name: requests.ask(tmp_path, "invite", name, "hash", 1, False), "xyz")
        assert list(answers) == ["x", "y", "z"]
    assert len(people.people_file(tmp_path).load().invitations) == 3


def test_inviting_again_replaces_the_unused_code(tmp_path, cli):
    first, second = (cli("invite", "ann", "--address", "example.org", "--port", 22) for _ in range(2))
    assert "ssh -p 22 ann@example.org" in second.out and "No server has run" in second.err
    assert "guest1@" in cli("invite").out and "guest2@" in cli("invite").out
    store = People(data_folder(None))
    store.load()
    assert not store.accept(code_in(first.out), "key")
    assert store.accept(code_in(second.out).replace("0", "O").replace("1", "l"), "key")
    assert cli("invite", "--withdraw", "key").out == "Withdrew ann's key key.\n"
    listed = [line.split()[:2] for line in cli("invite", "--list").out.splitlines()]
    assert listed == [["guest1", "open"], ["guest2", "open"]]


def test_an_older_file_of_invitations_opens(tmp_path, cli, authorizer, monkeypatch):
    shutil.copy(FIXTURE, tmp_path / "invitations.toml")
    upgrade_folder(tmp_path)
    authorizer.people.load()
    (bob,), (key,) = authorizer.people.data.invitations, authorizer.people.find("ann").keys
    monkeypatch.setattr(people, "_now", lambda: bob.expires - timedelta(hours=1))
    assert key.fingerprint.startswith("SHA256:zc9q") and key.invited and key.first_used.day == 25
    assert authorizer.try_code("NH0X-KJGH-40MK-H9RV", "key", HERE).name == "bob"
    assert "ssh -p 2222 cat@127.0.0.1" in cli("invite", "cat", "--data-dir", tmp_path).out


def test_bad_input_is_named_and_loses_nothing(tmp_path, cli, authorizer):
    cli("invite", "--withdraw", "ann").refused("No server has run")
    assert "Nobody is invited" in cli("invite", "--list").out
    cli("invite", "a: b").refused("colon")
    cli("invite", "--same-person").refused("needs the name")
    cli("invite", "--address", "host:22").refused("--port")
    cli("invite", "--address", "a b").refused("--address")
    cli("invite", "ann", "--list").refused("only one")
    cli("serve", "--invite-only", "--open").refused("--invite-only")
    invite(authorizer, "ann")
    cli("invite", "--data-dir", tmp_path, "--withdraw", "anne").refused("Did you mean 'ann'")
    for text, words in (("format = 3", "newer Dragonwood"), ("format = 2\n[[people]]", "is missing")):
        (tmp_path / "people.toml").write_text(text)
        cli("invite", "--data-dir", tmp_path).refused(words)
        assert (tmp_path / "people.toml").read_text() == text
