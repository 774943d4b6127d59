"""How much of a server its guests may use. docs/hosting.md and docs/admission.md state these."""

from dataclasses import dataclass

PORT = 2222
SPARE_CONNECTIONS = 16  # accepted past the limit, only so that they can be told that the server is full


@dataclass(frozen=True)
class Limits:
    """The server's limits. `dragonwood serve` has flags for the first three."""

    connections: int = 64
    idle_seconds: float = 1800
    away_seconds: float = 30  # before the others may let a bot stand in
    login_seconds: float = 120  # and as long again to type an invitation's code
    tables_per_key: int = 5  # unfinished ones
    tables: int = 200
    saves_per_key: int = 100
    people: int = 5000  # past this, only an invitation adds one
    name_length: int = 32
    columns: int = 400
    lines: int = 150
    presses_per_second: int = 100
    presses_at_once: int = 500
    talk_length: int = 200
    talk_burst: int = 5  # messages at once
    talk_seconds: float = 2.0  # between messages, once the burst is used up
    keys_per_login: int = 40  # keys offered; a key counts again when the client signs with it
    codes_per_login: int = 3
    wrong_codes: int = 10  # from one address, within `wrong_code_seconds`
    wrong_code_seconds: float = 600
