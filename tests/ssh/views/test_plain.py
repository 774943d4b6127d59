"""A guest's line-by-line game, with no ssh."""

import asyncio

from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.ssh.views.plain_guest import PlainGuest
from dragonwood_tui.ui.plain.dialogue import Dialogue
from tests.ssh.lobbying import guest, lobby_in, open_table
from tests.ssh.views.test_talk import MESSAGES
from tests.ui.driving import in_loop


class Typist:
    """A console that types these lines, and then waits until it is hung up."""

    def __init__(self, *lines):
        self.lines, self.said = list(lines), []
        self.finished, self.hung_up = asyncio.Event(), asyncio.Event()

    def say(self, line):
        self.said.append(line)

    def prompt(self):
        pass

    async def read(self):
        if self.lines:
            return self.lines.pop(0)
        self.finished.set()
        await self.hung_up.wait()
        return None


async def log_in(lobby, name, *lines):
    """Start a guest's visit, and return their console once it has typed every line."""
    console = Typist(*lines)

    async def visit():
        with lobby.visit(f"SHA256:{name}", name):
            await PlainGuest(Dialogue(guest(lobby, name), console, on_screen=False), lambda: None).visit()

    console.visit = asyncio.create_task(visit())
    await asyncio.wait_for(console.finished.wait(), 30)
    return console


@in_loop
async def test_nobody_is_called_away_as_they_sit_down_and_leaders_works_at_a_table(tmp_path):
    with lobby_in(tmp_path) as lobby:
        cat = await log_in(lobby, "cat")
        ann = await log_in(lobby, "ann", "open")
        bob = await log_in(lobby, "bob", "join ann", "leaders")
        assert any(line.startswith("New: ann: ann; 1 seat free") for line in cat.said)
        assert not any("away" in line for each in (cat, ann, bob) for line in each.said)
        assert any(line.endswith("a bot.") for line in bob.said)


@in_loop
async def test_a_guest_with_a_damaged_save_is_given_no_command_for_the_hosts_shell(tmp_path):
    with lobby_in(tmp_path) as lobby:
        account = guest(lobby, "ann")
        account.store.add(NewGame.against(account, "easy").deal(), "sunday")
        (account.store.folder / "sunday.toml").write_text("format = ")
        said = "\n".join((await log_in(lobby, "ann", "review sunday")).said)
        assert "its backup from turn 1 is sound." in said and "saves restore" not in said


@in_loop
async def test_a_line_that_is_not_wholly_a_command_neither_moves_nor_quits(tmp_path):
    lines = [message for message in MESSAGES if len(message.strip()) > 1]
    lines += ["reload please", "q tal", "resign yourself", "strike 1 is out", "undo that", "leave it"]
    with lobby_in(tmp_path) as lobby:
        cat = await log_in(lobby, "cat", "quit it", "q tal")
        table = open_table(lobby, "ann", "bob")
        ann = await log_in(lobby, "ann", *lines)
        assert sum('To talk, begin with "say"' in line for line in ann.said) == len(lines)
        assert not table.record.moves and table.present == [0] and not cat.visit.done()
