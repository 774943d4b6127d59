"""Files of keys as people make them, and their options as sshd reads them."""

import ipaddress
import textwrap
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.errors import import_extra

asyncssh = import_extra("asyncssh", "ssh")

from dragonwood_tui.ssh.admission import Admitted, Authorizer  # noqa: E402
from dragonwood_tui.ssh.authorized_keys import parse_keys  # noqa: E402

ANN, BOB = (asyncssh.generate_private_key(kind) for kind in ("ssh-ed25519", "ecdsa-sha2-nistp256"))
LINE, OTHER = (key.export_public_key().decode().strip() for key in (ANN, BOB))
EXPORT = "\r\n".join(
    [
        "---- BEGIN SSH2 PUBLIC KEY ----",
        'Comment: "josé, with a comment that runs \\',
        'on"',
        *textwrap.wrap(LINE.split()[1], 64),
        "---- END SSH2 PUBLIC KEY ----\r\n",
    ]
)

# What OpenSSH 9.2's sshd does with a login from 127.0.0.1 that wants a terminal.
SSHD_ADMITS = [
    'from="127.0.0.1"',
    'FROM="127.0.0.0/8"',
    'from="127.0.0.?,::1"',
    'from="!10.0.0.0/8,*"',
    'from="!*.example.com,127.*"',
    'from="0.0.0.0/0"',
    'expiry-time="20991231"',
    'expiry-time="209912312359Z"',
    "restrict,pty",
    "no-pty,PTY",
    "no-port-forwarding,No-X11-Forwarding,no-touch-required",
    "no-user-rc,,no-agent-forwarding,",
    'environment="A=b c, \\" d"',
    'permitopen="[::1]:22",permitopen="host:*",permitlisten="8080",tunnel="0"',
]
SSHD_REFUSES = [
    'from="192.0.2.1"',
    'from="localhost"',
    'from="::/0"',
    'from="!127.0.0.1/8,*"',
    'from="*,10.0.0.1/8"',
    'from="*,10.0.0.0/33"',
    'from="*,!127.0.0.1"',
    'from="!127.1,*"',
    'from="!0x7f.1,*"',
    'from="!127.*,127.0.0.0/8"',
    'from="!10.0.0.1"',
    'from="127.0.0.[12]"',
    'from=""',
    "from=192.0.2.1",
    'from="192.0.2.1",from="*"',
    'from="127.0.0.1',
    'from="*"pty',
    'from="10.0.0.1" from="*"',
    "from=“127.0.0.1”",
    "from",
    'form="127.0.0.1"',
    'expiry-time="20000101"',
    'expiry-time="20000101",expiry-time="20991231"',
    'expiry-time="2099-12-31"',
    'expiry-time="20991331"',
    "no-pty",
    "restrict",
    "pty,restrict",
    'pty="yes"',
    "pty, no-user-rc",
    "cert-authority",
    'principals="ann"',
    'permitopen="host"',
    'permitopen="host:nosuchservice"',
    'environment="A"',
]
# sshd admits these. It passes over a from= entry that it cannot read, whoever that was meant to keep out.
STRICTER_HERE = [
    'from="*, !127.0.0.1"',
    'from="!127.0.0.0/x,*"',
    'from="!127.0.0.300,*"',
    'command="x"',
]


@pytest.fixture
def admits(tmp_path):
    def ask(content, address="127.0.0.1"):
        (tmp_path / "keys").write_bytes(content if isinstance(content, bytes) else content.encode())
        authorizer = Authorizer(tmp_path / "keys", People(tmp_path), Limits(), any_key=False)
        return isinstance(authorizer.judge(ANN.convert_to_public(), ipaddress.ip_address(address)), Admitted)

    return ask


@pytest.mark.parametrize("options", [*SSHD_ADMITS, *SSHD_REFUSES, *STRICTER_HERE])
def test_options(admits, options):
    assert admits(f"{options} {LINE}\n") == (options in SSHD_ADMITS)


def test_the_first_line_that_applies_decides(admits):
    assert admits(f'from="::1" {LINE}\nnonsense {LINE}\n{LINE}')
    assert admits(f'cert-authority {LINE}\ncert-authority,no-pty {LINE}\nprincipals="ann" {LINE}\n{LINE}')
    assert not admits(f"no-pty {LINE}\n{LINE}")
    assert admits(f'from="2001:DB8::/32" {LINE}', "2001:db8::7")


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE} josé@laptop",
        f'\t{LINE}\ta "quote and {OTHER}  \r',
        LINE.replace(" ", "\xa0"),
        f"{OTHER} josé\x85\n{LINE} é".encode("latin-1"),
        f"# José\r\n{LINE} 龍\r\n".encode("utf-16"),
        f"{LINE}\n".encode("utf-16-be"),
        f"{OTHER}\n".encode() + f"{LINE}\r\n".encode("utf-16"),
        f"{OTHER}\n".encode("utf-8-sig") + f"{LINE}\n".encode("utf-8-sig"),
        f"{OTHER}\r\n".encode("utf-16") + f"{LINE}\n".encode(),
        f"{LINE}\n".encode("utf-32"),
        EXPORT,
        f"{OTHER}\n{EXPORT}{OTHER}".encode("cp1252"),
    ],
    ids=count(),  # the keys are new in each process
)
def test_a_file_as_people_save_it(admits, content, caplog):
    assert admits(content) and caplog.text == ""


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (f"# {LINE}", "no keys yet"),
        (f"{OTHER} {LINE}", ""),
        (f'command="{LINE} " {OTHER}', ""),
        (f"{LINE[:50]}\n{LINE[50:]}", "line 1 admits nobody: this is not a whole public key"),
        (LINE.replace("ssh-ed25519", "ssh-rsa"), "not a whole public key"),
        (ANN.export_private_key(), "this is a private key"),
        ("PuTTY-User-Key-File-3: ssh-ed25519\nAAAA\nPrivate-MAC: 00", "this is a private key"),
        (ANN.export_public_key("pkcs8-pem"), "ssh-keygen -i"),
        (EXPORT[:-20].rpartition("\n")[0], "no END line"),
    ],
    ids=count(),
)
def test_what_admits_nobody_is_named_once(admits, content, fault, caplog):
    assert not admits(content) and fault in caplog.text and len(caplog.records) <= 2


@given(st.lists(st.binary(max_size=4) | st.sampled_from([b'from="', b'"', b" ", b"/", b"1.", LINE.encode()])))
def test_no_line_disturbs_the_next(pieces):
    last = parse_keys(b"".join(pieces) + f"\n{OTHER}\n".encode())[-1]
    assert last.parsed.validate(BOB.convert_to_public(), "", "127.0.0.1") == {}
