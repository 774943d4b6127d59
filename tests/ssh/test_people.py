"""Who is playing: how keys come to serve people, with the host's commands and a guest's answers."""

import asyncio
import ipaddress
from datetime import timedelta

import pytest

from dragonwood_tui.ssh import people as people_module
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.errors import Problem, import_extra
from dragonwood_tui.support.files import formats
from tests.harness.hosting import code_in

asyncssh = import_extra("asyncssh", "ssh")

from dragonwood_tui.ssh.admission import Authorizer, Refused  # noqa: E402
from dragonwood_tui.ssh.login import Login, TurnedAway  # noqa: E402

HERE = ipaddress.ip_address("127.0.0.1")
DESKTOP, LAPTOP = (asyncssh.generate_private_key("ssh-ed25519").convert_to_public() for _ in range(2))


class Folder:
    """A stopped server's folder, which also stands in for the terminal of a guest who logs in to it."""

    def __init__(self, path, cli):
        self.path, self.any_key = path, False
        self.invite = lambda *words: cli("invite", "--data-dir", path, *words)
        self.host = lambda *words: cli("host", *words, "--data-dir", path)

    @property
    def people(self):
        people = People(self.path)
        people.load()
        return people

    def code(self, *words):
        return code_in(self.invite(*words).out)

    def log_in(self, key, user_name, *typed):
        """Return the name that a login plays under, or None if it does not get to play."""
        self.typed, self.said = list(typed), ""
        authorizer = Authorizer(None, self.people, Limits(), any_key=self.any_key)
        if isinstance(authorizer.judge(key, HERE), Refused):
            return None
        try:
            return asyncio.run(
                Login(authorizer, key, HERE, self, lambda *_: None).identify(user_name, [])
            ).name
        except TurnedAway:
            return None

    def say(self, line):
        self.said += line + "\n"

    def prompt(self):
        pass

    async def read(self):
        return self.typed.pop(0) if self.typed else None


@pytest.fixture
def folder(tmp_path, cli):
    return Folder(tmp_path, cli)


def test_an_invitation_on_anothers_computer_adds_a_person_and_the_user_name_then_picks(folder):
    assert folder.log_in(DESKTOP, "bob", folder.code("bob")) == "bob"
    bob, code = folder.people.find("bob"), folder.code("tim")
    assert folder.log_in(DESKTOP, "tim") is None and "Type the code" in folder.said
    assert folder.log_in(DESKTOP, "tim", code) == "tim"
    assert folder.people.find("bob") == bob and folder.people.find("tim").id != bob.id
    assert [folder.log_in(DESKTOP, name) for name in ("BOB", "tim")] == ["bob", "tim"] and not folder.said


def test_a_user_name_that_is_none_of_the_keys_people_is_asked_about(folder):
    folder.log_in(DESKTOP, "bob", folder.code("bob"))
    folder.log_in(LAPTOP, "ann", folder.code("ann"))
    assert folder.log_in(DESKTOP, "ann", "ann", "", "2", "new") is None
    assert "Who is playing?\n  1 bob\nType" in folder.said
    assert folder.log_in(DESKTOP, "pi", "1") == folder.log_in(DESKTOP, "pi", "Bob") == "bob"
    assert folder.log_in(DESKTOP, "pi", folder.code("Mia 🐉")) == folder.log_in(DESKTOP, "mia") == "Mia 🐉"


def test_a_code_leaves_alone_whoever_got_in_without_one(folder):
    folder.any_key = True
    assert folder.log_in(DESKTOP, "dad") == "dad"
    dad = folder.people.find("dad")
    assert folder.log_in(DESKTOP, "mia", folder.code("mia")) == "mia"
    assert folder.log_in(DESKTOP, "sam", "3") == "sam" and "3 someone new" in folder.said
    assert folder.people.find("dad") == dad and len({person.id for person in folder.people}) == 3


def test_a_second_key_always_needs_same_person(folder):
    folder.log_in(DESKTOP, "ann", folder.code("ann"))
    folder.invite("Ann").refused("--same-person")
    folder.invite("\u0430nn").refused("looks like 'ann'")
    folder.invite("nobody", "--same-person").refused("Nobody here is called")
    assert folder.log_in(LAPTOP, "x", folder.code("Ann", "--same-person")) == "ann"
    assert [len(person.keys) for person in folder.people] == [2]


def test_someone_who_tried_the_server_first_can_be_invited_on_the_same_key(folder):
    folder.any_key = True
    assert folder.log_in(DESKTOP, "ann") == "ann"
    ann, folder.any_key = folder.people.find("ann").id, False
    assert folder.log_in(DESKTOP, "ann") is None
    folder.invite("ann").refused("To invite them, add --same-person")
    assert folder.log_in(DESKTOP, "ann", folder.code("ann", "--same-person")) == "ann"
    assert [(person.id, len(person.keys)) for person in folder.people] == [(ann, 1)]


def test_a_lost_key_is_withdrawn_alone_and_never_leads_back_to_its_person(folder):
    folder.log_in(LAPTOP, "ann", folder.code("ann"))
    folder.log_in(DESKTOP, "ann", folder.code("ann", "--same-person"))
    ann = folder.people.find("ann").id
    folder.invite("--withdraw", LAPTOP.get_fingerprint())
    assert [folder.log_in(key, "ann") for key in (LAPTOP, DESKTOP)] == [None, "ann"]
    assert folder.log_in(LAPTOP, "ann", folder.code("eve")) == "eve" and folder.people.find("eve").id != ann
    folder.invite("--withdraw", "ann")
    assert folder.log_in(DESKTOP, "ann") is None
    assert folder.log_in(DESKTOP, "ann", folder.code("ann", "--same-person")) == "ann"
    assert folder.people.find("ann").id == ann
    log = (folder.path / "server.log").read_text()
    assert "The host invited eve for 48 hours." in log and log.count("The host withdrew ann's key") == 2


def test_removing_one_of_a_household_shuts_out_none_of_the_rest(folder):
    for name in ("bob", "tim"):
        folder.log_in(DESKTOP, name, folder.code(name))
    assert "still lets in bob" in folder.host("remove", "tim").out
    assert [folder.log_in(DESKTOP, name) for name in ("bob", "tim")] == ["bob", None]


def test_status_tells_which_key_was_used_when_and_who_is_invited(folder, monkeypatch):
    folder.log_in(LAPTOP, "ann", folder.code("ann"))
    folder.code("bob", "--hours", 1000)
    first = folder.people.find("ann").keys[0].first_used
    monkeypatch.setattr(people_module, "_now", lambda: first + timedelta(days=9))
    folder.people.note_login(folder.people.find("ann").id, LAPTOP.get_fingerprint())
    times = [f"{(first + timedelta(days=days)).astimezone():%Y-%m-%d %H:%M}" for days in (0, 9)]
    status = folder.host("status").out
    assert f"{LAPTOP.get_fingerprint()}\n      first used {times[0]}, last used {times[1]}\n" in status
    assert "Invitations\n  bob  open until" in status


def test_a_change_that_cannot_be_written_is_not_made(folder, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    people = folder.people
    people.add("laptop", "ann")
    monkeypatch.setattr(formats, "write_atomically", full_disk)
    with pytest.raises(Problem, match="no space left"):
        people.rename("ann", "anne")
    assert [person.name for person in people] == ["ann"]
