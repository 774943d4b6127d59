"""Who gets in, with the real OpenSSH client on loopback."""

import asyncio
import re
import socket
import subprocess
from base64 import b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import import_extra
from tests.harness.hosting import Server, rigged, wait_until
from tests.harness.terminal import ENTER, Pty


def test_nothing_but_the_game_is_on_offer(tmp_path):
    with Server(tmp_path) as server:
        assert "ssh -t" in server.refused("ann", "-T")
        assert "runs no commands" in server.refused("ann", "-tt", command=["touch", tmp_path / "ran"])
        assert "subsystem request failed" in server.refused("ann", "-s", command=["sftp"])
        assert "open failed" in server.refused("ann", "-W", f"127.0.0.1:{server.port}")
        assert "forwarding failed" in server.refused(
            "ann", "-N", "-o", "ExitOnForwardFailure=yes", "-R", f"0:127.0.0.1:{server.port}"
        )
        assert "at most 32 characters" in server.refused("ann", "-tt", name="x" * 33)
        for command in ("plain; touch ran", "plain ", "PLAIN"):
            assert "runs no commands" in server.refused("ann", "-tt", command=[command])
        assert not (tmp_path / "ran").exists()
        for reason in ("needs a terminal", "runs no commands", "subsystem", "forwarding", "too long"):
            assert reason in server.log
        server.connect("ann", size=(500, 24)).wait_for("at most 400x150")
        flood = server.connect("ann")
        flood.wait_for("Lobby")
        flood.press("x" * 2000, "xxx +Enter: say it")
        flood.settle(0.4)
        flood.press(ENTER, "ann says:")


def test_keys_are_read_afresh_and_no_restriction_is_ignored(tmp_path):
    keys = tmp_path / "keys"
    keys.write_text("# nobody yet\n")
    with Server(tmp_path, "--authorized-keys", keys) as server:
        line = server.public_key("ann")
        assert "Permission denied" in server.refused("ann", "-T")
        for options in ("", 'from="127.0.0.0/8",no-port-forwarding ', "restrict,pty "):
            keys.write_text(f"not a key\n\n{options}{line}", "utf-8-sig", newline="\r\n")
            assert "ssh -t" in server.refused("ann", "-T")
        assert "Permission denied" in server.refused("bob", "-T", name="ann")
        for options, reason in (
            ('FROM="192.0.2.1"', "rules out a login from 127.0.0.1"),
            ('from="!127.0.0.1/8,*"', "has host bits set"),
            ('expiry-time="20000101"', "expiry-time="),
            ('command="x"', "its line has the option 'command'"),
        ):
            keys.write_text(f"{options} {line}")
            assert "Permission denied" in server.refused("ann", "-T")
            assert re.search(f"Refused 'ann' at 127.0.0.1 with key SHA256:.*line 1: .*{reason}", server.log)
        keys.unlink()
        assert "Permission denied" in server.refused("ann", "-T")


def test_limits_on_connections_and_idling(tmp_path):
    with Server(tmp_path, "--max-connections", "1", "--idle-seconds", "3") as server:
        server.key("bob")
        ann = server.connect("ann")
        ann.wait_for("Lobby")
        assert "server is full" in server.refused("bob", "-tt")
        ann.until(lambda: b"Still there?" in ann.output)
        ann.wait_for("You were idle")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server that lists Ann's key and Bob's."""
    folder = tmp_path_factory.mktemp("guarded")
    (folder / "keys").touch()
    with Server(folder, "--authorized-keys", folder / "keys") as server:
        (folder / "keys").write_text("".join(server.public_key(owner) for owner in ("ann", "bob")))
        yield server


def test_a_guest_with_no_key_is_told_how_to_make_one(guarded):
    told = guarded.refused("ann", "-o", "PubkeyAuthentication=no", batch=False)
    assert "ssh-keygen" in told and "Permission denied (publickey)" in told
    wait_until(lambda: "Refused 'ann' at 127.0.0.1: it offered no key" in guarded.log)


@pytest.mark.parametrize("name", ["علي", "../x", "José García"])
def test_an_unusual_user_name_gets_in(guarded, name):
    assert "needs a terminal" in guarded.refused("ann", "-T", name=name)


@pytest.mark.parametrize("name", ["Ann🐉", "jos\udce9", "x" * 1100])
def test_a_user_name_that_ssh_bars_is_refused_and_logged(guarded, name):
    before = guarded.log.count("the login failed")
    assert "Received disconnect" in guarded.refused("ann", "-T", name=name)
    wait_until(lambda: guarded.log.count("the login failed") > before)


def test_a_certificate_is_refused_with_a_word(guarded):
    subprocess.run(["ssh-keygen", "-q", "-s", guarded.key("ca"), "-I", "cat", guarded.key("cat")], check=True)
    assert "does not accept certificates" in guarded.refused("cat", "-T")
    assert "it offered a certificate" in guarded.log


def test_a_skipped_passphrase_goes_on_to_the_next_key_and_seats_that_one(guarded):
    locked = guarded.folder / "locked.key"
    locked.write_bytes(guarded.key("ann").read_bytes())
    locked.chmod(0o600)
    subprocess.run(["ssh-keygen", "-q", "-p", "-a", "1", "-N", "secret", "-f", locked], check=True)
    ann, bob = guarded.connect("ann"), guarded.connect("bob")
    for guest in (ann, bob):
        guest.wait_for("Lobby")
    line = ["ssh", "-i", locked, "-o", "BatchMode=no", *guarded.options("bob"), "bob@127.0.0.1"]
    with Pty(line) as both:
        both.wait_for("passphrase")
        both.press(ENTER, "Lobby")
        bob.until(lambda: b"logged in elsewhere" in bob.output)
    assert ann.process.poll() is None


def test_a_guest_with_a_dozen_other_keys_reaches_the_listed_one(guarded):
    others = [word for number in range(12) for word in ("-i", guarded.key(f"other{number}"))]
    with Pty(["ssh", *others, *guarded.options("ann"), "ann@127.0.0.1"]) as ann:
        assert ann.wait_for("Lobby")


def test_a_listed_key_with_another_keys_signature_is_refused(guarded):
    asyncssh = import_extra("asyncssh", "ssh")
    (claimed,), (held,) = (asyncssh.load_keypairs(str(guarded.key(owner))) for owner in ("ann", "bob"))
    claimed.sign = held.sign

    async def log_in():
        options = {"client_keys": [claimed], "known_hosts": None, "config": None, "agent_path": None}
        await asyncssh.connect("127.0.0.1", int(guarded.port), username="ann", **options)

    with pytest.raises(asyncssh.PermissionDenied):
        asyncio.run(log_in())
    wait_until(lambda: "did not prove that the key is its own" in guarded.log)


def test_the_time_to_log_in_is_rigged(tmp_path):
    assert Limits().login_seconds == 120
    with Server(tmp_path, program=rigged(login_seconds=0.2)) as server:
        with socket.create_connection(("127.0.0.1", int(server.port)), timeout=20) as silent:
            assert silent.makefile("rb").read().startswith(b"SSH-2.0")  # which returns only once it is closed
        assert "took more than 0.2 seconds" in server.log


def test_a_security_key_needs_a_touch_unless_its_line_says_otherwise(tmp_path):
    """The key is simulated: it signs as a device does that has not been touched."""
    asyncssh = import_extra("asyncssh", "ssh")
    from asyncssh.packet import Byte, String, UInt32

    kind, application = b"sk-ssh-ed25519@openssh.com", b"ssh:"
    secret = Ed25519PrivateKey.generate()
    public = String(kind) + String(secret.public_key().public_bytes_raw()) + String(application)

    class Untouched(asyncssh.SSHKeyPair):
        def sign(self, data):
            flags_and_counter = Byte(0) + UInt32(1)
            signature = secret.sign(sha256(application).digest() + flags_and_counter + sha256(data).digest())
            return String(kind) + String(signature) + flags_and_counter

    async def log_in(port):
        key = Untouched(kind, kind, [kind], [kind], public, None)
        options = {"client_keys": [key], "known_hosts": None, "config": None, "agent_path": None}
        async with asyncssh.connect("127.0.0.1", int(port), username="ann", **options) as connection:
            return (await connection.run("plain", input="quit\n", timeout=30)).stdout

    keys, line = tmp_path / "keys", f"{kind.decode()} {b64encode(public).decode()}\n"
    keys.write_text(f"no-touch-required {line}")
    with Server(tmp_path, "--authorized-keys", keys) as server:
        assert "Welcome, ann" in asyncio.run(log_in(server.port))
        for options in ("", "no-touch-required,verify-required "):
            keys.write_text(options + line)
            with pytest.raises(asyncssh.PermissionDenied):
                asyncio.run(log_in(server.port))
