"""The server's addresses, port and data folder."""

import socket

from tests.harness.hosting import Server, rigged
from tests.harness.rigged_server import two_addresses


def test_two_servers_cannot_share_a_folder_or_a_port(cli, tmp_path):
    with Server(tmp_path) as server:
        cli("serve", "--data-dir", tmp_path / "data", "--port", 0).refused("Another server", status=1)
        cli("serve", "--data-dir", tmp_path / "other", "--port", server.port).refused("--port", status=1)
        assert (tmp_path / "data" / "host_key").stat().st_mode & 0o077 == 0


def test_a_whole_class_can_be_logging_in_at_once(tmp_path):
    with Server(tmp_path) as server:
        for _ in range(40):
            pupil = server.enter_context(socket.create_connection(("127.0.0.1", int(server.port)), 20))
            assert pupil.recv(7) == b"SSH-2.0"


def test_a_name_with_two_addresses_is_served_at_both_on_one_port(tmp_path):
    with Server(tmp_path, program=rigged(two_addresses)) as server:
        for address in ("127.0.0.1", "127.0.0.2"):
            with socket.create_connection((address, int(server.port)), 20) as guest:
                assert guest.recv(7) == b"SSH-2.0"
