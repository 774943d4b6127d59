"""Who gets in, with the real OpenSSH client on loopback."""

from tests.harness.hosting import Server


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
        assert not (tmp_path / "ran").exists()
        server.connect("ann", size=(500, 24)).wait_for("at most 400x150")
        flood = server.connect("ann")
        flood.wait_for("Lobby")
        flood.press("x" * 2000, "Too much input")


def test_keys_are_read_afresh_and_no_restriction_is_ignored(tmp_path):
    keys = tmp_path / "keys"
    keys.write_text("# nobody yet\n")
    with Server(tmp_path, "--authorized-keys", keys) as server:
        line = server.key("ann").with_suffix(".key.pub").read_text()
        assert "Permission denied" in server.refused("ann", "-T")
        for options in ("", 'from="127.0.0.0/8",no-port-forwarding ', "restrict,pty "):
            keys.write_text(f"not a key\n\n{options}{line}", "utf-8-sig", newline="\r\n")
            assert "ssh -t" in server.refused("ann", "-T")
        assert "Permission denied" in server.refused("bob", "-T", name="ann")
        restrictions = [
            'from="192.0.2.1"',
            'FROM="192.0.2.1"',
            'command="x"',
            'expiry-time="20000101"',
            "no-pty",
            "restrict",
        ]
        for options in [*restrictions, "cert-authority", "verify-required"]:
            keys.write_text(f"{options} {line}")
            assert "Permission denied" in server.refused("ann", "-T"), options
        assert "expiry-time" in server.log
        keys.unlink()
        assert "Permission denied" in server.refused("ann", "-T")


def test_limits_on_connections_and_idling(tmp_path):
    with Server(tmp_path, "--max-connections", "1", "--idle-seconds", "4") as server:
        server.key("bob")
        ann = server.connect("ann")
        ann.wait_for("Lobby")
        assert "server is full" in server.refused("bob", "-tt")
        ann.wait_for("You were idle")


def test_two_servers_cannot_share_a_folder_or_a_port(cli, tmp_path):
    with Server(tmp_path) as server:
        cli("serve", "--data-dir", tmp_path / "data", "--port", 0).refused("Another server", status=1)
        cli("serve", "--data-dir", tmp_path / "other", "--port", server.port).refused("--port", status=1)
        assert (tmp_path / "data" / "host_key").stat().st_mode & 0o077 == 0
