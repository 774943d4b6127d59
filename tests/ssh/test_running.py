"""People and their host on a running server, with the real OpenSSH client on loopback."""

import signal

from tests.harness.hosting import Server, code_in, wait_until
from tests.harness.terminal import ENTER


def at_the_prompt(server, owner, name, words):
    guest = server.connect(owner, name, size=(200, 60), plain=True)
    guest.wait_for(words)
    return guest


def test_two_keys_are_one_person_whom_the_host_can_look_after(tmp_path, cli):
    def host(*words):
        return cli("host", *words, "--data-dir", tmp_path / "data")

    def invite(*words):
        return cli("invite", *words, "--data-dir", tmp_path / "data").out

    with Server(tmp_path, "--invite-only") as server:
        codes = []
        for owner, name, welcome in (("laptop", "ann", "Welcome, ann"), ("bob", "bob", "Welcome, bob")):
            codes.append(code_in(invite(name)))
            guest = at_the_prompt(server, owner, "root", "Type the code")
            guest.press(codes[-1] + ENTER, welcome)
            if name == "ann":
                laptop = guest
                laptop.press("open" + ENTER, "Waiting for 1 more")
        bob = guest
        bob.press("join" + ENTER + "say a secret" + ENTER, "bob says: a secret")

        codes.append(code_in(invite("ann", "--same-person")))
        phone = at_the_prompt(server, "phone", "bob", "Type the code")
        phone.press(codes[-1] + ENTER + "say hello" + ENTER, "lets you in")
        assert laptop.exit_status() == 0 and "logged in elsewhere" in laptop.text
        bob.wait_for("ann says: hello")
        status = host("status").out
        assert f"running on port {server.port}" in status and "ann  online  2 keys" in status

        invite("--withdraw", invite("--list").split()[4])
        assert "ask your host for an invitation" in server.refused("laptop", "-tt", name="ann")
        host("rename", "ann", "bob").refused("belongs to someone")
        host("rename", "ann", "anna")
        phone.send("say again" + ENTER)
        bob.wait_for("anna says: again")
        assert host("say", "Back soon.").out == "Told 2 guests.\n"
        bob.wait_for("From the host: Back soon.")

        host("close", "anna-bob")
        bob.wait_for(r"(?s)The host closed.*Lobby\. Welcome")
        host("remove", "anna")
        assert phone.exit_status() == 1 and "has removed you" in phone.text
        assert server.stop(signal.SIGTERM) == 0

    log = (tmp_path / "data" / "server.log").read_text()
    assert log == server.log and not any(secret in log for secret in (*codes, "a secret", "Back soon"))
    for words in (
        f"started on port {server.port}",
        "ann logged in from 127.0.0.1 with key SHA256:",
        "The host invited another key of ann for 48 hours.",
        "bob accepted an invitation",
        "opened: ann.",
        "began: ann and bob.",
        "The host renamed ann to anna.",
        "The host made an announcement to 2 guests.",
        "The host closed anna-bob.",
        "The host removed anna.",
        "anna left",
        "The server stopped.",
    ):
        assert words in log


def test_on_an_open_server_a_name_stays_with_its_first_key(tmp_path, cli):
    data = ("--data-dir", tmp_path / "data")
    with Server(tmp_path) as server:
        at_the_prompt(server, "laptop", "ann", "Welcome, ann").send("\x04")
        phone = at_the_prompt(server, "phone", "\u0430nn", "looks like 'ann'")
        phone.press("Fern" + ENTER, "an opponent")
        phone.press(ENTER, "Welcome, guest1")
        phone.press("open" + ENTER, "Waiting for 1 more")

        code = code_in(cli("invite", "ann", "--same-person", *data).out)
        at_the_prompt(server, "phone", "ann", "just press Enter").press(code + ENTER, "Welcome, ann")
        status = cli("host", "status", *data).out
        assert "ann     online  2 keys" in status and "guest1  online  1 key" in status

        people = tmp_path / "data" / "people.toml"
        sound = people.read_text()
        people.write_text("half edi")
        assert "Tell your host" in server.refused("new", command=["plain"])
        at_the_prompt(server, "laptop", "ann", "Welcome, ann")
        people.write_text(sound)

        cli("host", "remove", "ann", *data)
        wait_until(lambda: "removed you" in server.log)
        assert "Permission denied" in server.refused("laptop", "-tt", name="cat")
        code = code_in(cli("invite", "cat", *data).out)
        at_the_prompt(server, "laptop", "cat", "Type the code").press(code + ENTER, "Welcome, cat")
