"""How keys come to belong to people, and stop belonging to them."""

import pytest

from dragonwood_tui.ssh import people as people_module
from dragonwood_tui.ssh.invitations import InvitationStore
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.errors import Problem
from tests.harness.hosting import code_in


class Folder:
    def __init__(self, path, cli):
        self.invitations, self.people = InvitationStore(path), People(path)
        self.invite = lambda *words: cli("invite", "--data-dir", path, *words)

    def admit(self, key, *words):
        self.follow()
        assert self.invitations.accept(code_in(self.invite(*words).out), key)
        return self.follow().with_key(key)

    def follow(self):
        self.people.follow(self.invitations.read().invitations)
        self.people.load()
        return self.people


@pytest.fixture
def folder(tmp_path, cli):
    return Folder(tmp_path, cli)


def test_a_lost_first_key_is_withdrawn_alone_and_never_leads_back_to_its_person(folder):
    assert folder.admit("laptop", "ann").id == folder.admit("phone", "ANN").id == "laptop"
    folder.invite("--withdraw", "laptop")
    ann = folder.follow().find("ann")
    assert (ann.id, ann.all_keys) == ("laptop", ["phone"])
    assert folder.admit("laptop", "eve").id != ann.id
    folder.invite("--withdraw", "eve")
    assert folder.admit("laptop", "bob").id not in (ann.id, folder.people.find("eve").id)
    assert folder.people.find("ann").all_keys == ["phone"]


def test_someone_who_lost_their_only_key_is_themselves_again_when_invited(folder):
    folder.admit("old", "ann")
    folder.invite("--withdraw", "ann")
    assert folder.follow().with_key("old") is None
    assert "will be ann's" in folder.invite("ann").err
    assert folder.admit("new", "ann").id == "old"


def test_a_name_that_a_guest_chose_is_joined_only_on_purpose(folder):
    folder.people.add("laptop", "ann")
    folder.people.add("phone", "annie")
    folder.invite("ann").refused("--same-person")
    folder.invite("\u0430nn").refused("looks like 'ann'")
    folder.invite("nobody", "--same-person").refused("Nobody here is called")
    ann = folder.admit("phone", "ann", "--same-person")
    assert list(folder.people) == [ann]
    assert (ann.id, ann.former_ids, ann.all_keys) == ("laptop", ["phone"], ["laptop", "phone"])


def test_a_guest_who_accepts_an_invitation_takes_its_name_and_keeps_their_games(folder):
    folder.people.add("laptop", "guest1")
    assert "guest2@" in folder.invite().out
    cat = folder.admit("laptop", "cat")
    assert (cat.id, cat.name, len(folder.people)) == ("laptop", "cat", 1)


def test_a_change_that_cannot_be_written_is_not_made(folder, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    folder.people.add("laptop", "ann")
    monkeypatch.setattr(people_module, "write_atomically", full_disk)
    with pytest.raises(Problem, match="no space left"):
        folder.people.rename(folder.people.find("ann"), "anne")
    assert [person.name for person in folder.people] == ["ann"]
