"""The key file with which a cluster's machines know each other, and finding out whether a scheduler uses it.

Dask runs any code that it is sent. So our scheduler speaks only TLS, and only to holders of the file, which
is one private key and its certificate. A cluster that users run themselves keeps its own settings.
"""

import datetime
import socket
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragonwood_tui.config.settings import user_config_path
from dragonwood_tui.support.errors import BadInput, Problem, cause, import_extra
from dragonwood_tui.support.files.writing import write_atomically

if TYPE_CHECKING:
    import ssl

CONNECT_SECONDS = 10
_GREETING_SECONDS = 0.3  # a scheduler with no TLS speaks first, and one with TLS waits to be spoken to


def key_path() -> Path:
    """Return where the key file is."""
    return user_config_path().with_name("cluster-key.pem")


def has_own_tls() -> bool:
    """Whether dask's config has TLS settings, which are then used in place of the key file."""
    return bool(import_extra("distributed", "cluster").Security().tls_ca_file)


def made_key() -> Path:
    """Return the key file, after making it if there is none."""
    if not (path := key_path()).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _new_key(), private=True)
    _context_with_key()
    return path


def _new_key() -> bytes:
    """Make a key and its certificate. That of dask's `Security.temporary` would expire after a year."""
    x509 = import_extra("cryptography.x509", "cluster")
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Dragonwood cluster")])
    always = datetime.datetime(2000, 1, 1), datetime.datetime(9999, 12, 31)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *always)
    certificate: bytes = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate


def _context_with_key() -> "ssl.SSLContext":
    """Return TLS settings that trust the key file alone, or nobody if there is none."""
    import ssl  # slow to import, and every run imports this module

    context, path = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), key_path()
    context.check_hostname = False
    try:
        if path.exists():
            context.load_verify_locations(path)
            context.load_cert_chain(path)
    except OSError as error:
        raise BadInput(
            f"{path} cannot be used as a cluster's key: {cause(error)}. Copy it from the scheduler's machine "
            "again, or on that machine delete it."
        ) from error
    return context


class Route(NamedTuple):
    """How to reach a scheduler."""

    address: str
    key: Path | None = None  # None if dask's own settings apply
    own_host: str = ""  # this machine's address, as the scheduler sees it


def route_to(address: str, *, own_tls: bool) -> Route:
    """Find out how to reach a scheduler, or raise `OSError` if nothing answers there.

    One that has the key file is reached by TLS, however its address is written. One with no TLS is refused
    only if the address asks for TLS. With `own_tls`, the address is taken as it is.
    """
    comm = import_extra("distributed", "cluster").comm
    try:
        scheme, place = comm.parse_address(comm.resolve_address(address))
        if scheme not in ("tcp", "tls"):
            return Route(address)
        host, port = comm.parse_host_port(place)
    except (OSError, ValueError) as error:  # dask, given such an address, takes long to give up
        raise BadInput(f"{address}: {error}. Give a scheduler's address, like tls://host:8786.") from error
    with socket.create_connection((host, port), CONNECT_SECONDS) as connection:
        own_host = connection.getsockname()[0]
        if not own_tls and _speaks_tls(connection, address):
            return Route(f"tls://{place}", key_path(), own_host)
    if scheme == "tls" and not own_tls:
        raise Problem(f"The scheduler at {address} does not use TLS. If you trust it, write tcp://{place}.")
    return Route(address, None, own_host)


def _speaks_tls(connection: socket.socket, address: str) -> bool:
    """Whether a scheduler uses TLS. Raises `Problem` if it does so with a key that we do not have."""
    import ssl

    connection.settimeout(_GREETING_SECONDS)
    with suppress(TimeoutError):
        connection.recv(1)
        return False
    connection.settimeout(CONNECT_SECONDS)
    try:
        _context_with_key().wrap_socket(connection).close()
    except ssl.SSLCertVerificationError as error:
        raise Problem(
            f"The scheduler at {address} has a key that this machine does not. Copy {key_path().name} from "
            f"its machine to {key_path()}. If it has certificates of its own, set dask's TLS settings."
        ) from error
    except ssl.SSLError:  # its greeting came late
        return False
    return True
