"""The host's --notify command."""

import asyncio
import json
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from dragonwood_tui.ssh import notifying
from dragonwood_tui.ssh.notifying import Notifier, command_in
from tests.ui.driving import in_loop


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


@in_loop
async def test_the_command_gets_json_and_no_shell(tmp_path):
    heard = tmp_path / "a b;$(touch ran)"
    notifier, facts = Notifier(command_in(f"tee {shlex.quote(str(heard))}")), {"player": "$(touch ran) é"}
    notifier.send(facts)
    await until(lambda: heard.exists() and heard.read_text())
    await notifier.close()
    assert json.loads(heard.read_text()) == facts and not Path("ran").exists()


@in_loop
async def test_runs_that_hang_are_few_at_once_and_are_killed(monkeypatch, caplog):
    def sleepers():
        return [child for child in psutil.Process().children() if child.name() == "sleep"]

    monkeypatch.setattr(notifying, "PENDING", 6)
    monkeypatch.setattr(notifying, "SECONDS", 1000)
    monkeypatch.setattr(notifying, "_CLOSING_SECONDS", 0)
    notifier = Notifier(command_in("sleep 1000"))
    for _ in range(7):
        notifier.send({})
    await until(lambda: len(sleepers()) >= notifying.AT_ONCE)
    assert len(sleepers()) == notifying.AT_ONCE and caplog.text.count("was dropped") == 1
    await notifier.close()
    monkeypatch.setattr(notifying, "SECONDS", 0.01)
    notifier.send({})
    await until(lambda: "was killed" in caplog.text)
    assert not sleepers()


@in_loop
async def test_a_failure_is_logged(caplog):
    for command in (command_in("false"), [f"{sys.executable}-gone"]):
        Notifier(command).send({})
    await until(lambda: "exit status 1" in caplog.text and "could not be run" in caplog.text)


@pytest.mark.parametrize("command", ["", "no-such-program", "echo 'unclosed"])
def test_a_command_that_cannot_run_stops_the_server_from_starting(cli, command):
    cli("serve", "--port", 0, "--notify", command).refused("--notify")
