"""Sixty OpenSSH clients on a busy server: the time from a key to its redraw, and the server's memory."""

import os
import random
import re
import select
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles

import psutil

from tests.harness.hosting import Server, join_table, open_table
from tests.harness.terminal import ENTER, ESCAPE, RIGHT, Pty

PAIRS, EXPERTS, REVIEWERS, GUESTS = 26, 5, 2, 60
SECONDS, CHURN = 40, 200
PACE = 1.0  # seconds between a table's keys, on average
_CARD_WIDTH, _LANDSCAPE_END = 16, 11  # in columns and rows, at 80x24
_QUIET = 0.05  # seconds of silence that end a redraw
_READY = 0.45  # seconds of silence after which the game no longer ignores Enter as typed ahead
_PLAIN_PROMPT = rb"(card|or\s+q|anyway)\.\r\n> $"


def megabytes(server: Server) -> float:
    """Return the resident memory of the server's own process."""
    return float(psutil.Process(server.process.pid).memory_info().rss / 1e6)


@dataclass(eq=False)
class Client:
    """One guest's terminal. Its output is emulated only when needed, to leave the CPU to the server."""

    pty: Pty
    unread: bytearray = field(default_factory=bytearray)
    pressed: float = 0.0
    heard: float = 0.0

    def screen(self) -> str:
        """Emulate any unread output, and return the text on screen."""
        self.pty.stream.feed(bytes(self.unread))
        self.unread.clear()
        return self.pty.text


def next_key(screen: str, chance: random.Random) -> str:
    """Aim, step to another attack or move the cursor, and then attack if the odds are fair or else Reload."""
    if "[ Go back ]" in screen:  # a Reload on the last turn is asked about
        return RIGHT + ENTER
    if "Your turn" not in screen:
        return ENTER
    rows = screen.splitlines()
    if not (aimed := re.search(r"(\d)►", rows[1])):
        return chance.choice([key for key in "12345" if f"{key} " in rows[1]])
    if chance.random() < 0.3:
        return chance.choice([RIGHT, aimed[1]])
    card = " ".join(row[aimed.start() : aimed.start() + _CARD_WIDTH] for row in rows[2:_LANDSCAPE_END])
    odds = re.search(r"(\d+)%", card)
    return ENTER if odds and int(odds[1]) >= 50 else "r" + ENTER


def latencies(tables: list[list[Client]], reviewers: list[Client], everyone: list[Client]) -> list[float]:
    """Play at every table for `SECONDS`, and return the time from each key to the end of its redraw.

    A redraw ends with the last byte before a silence. A key with no answer counts at its full wait.
    """
    chance, times, reviews = random.Random(1), [], 0
    due = [time.perf_counter() + chance.random() * PACE for _ in tables]
    clients = {client.pty.master: client for client in everyone}
    end = time.perf_counter() + SECONDS
    while (now := time.perf_counter()) < end:
        for index, table in enumerate(tables):
            for client in table:
                if client.pressed and client.heard > client.pressed and now - client.heard > _QUIET:
                    times.append(client.heard - client.pressed)
                    client.pressed = 0.0
            quiet = all(not client.pressed and now - client.heard > _READY for client in table)
            if due[index] < now and quiet:
                due[index] = now + PACE * chance.uniform(0.8, 1.2)
                for client in table:
                    if "► Your " in (screen := client.screen()):
                        client.pty.send(next_key(screen, chance))
                        client.pressed = time.perf_counter()
                break  # look at the sockets again before emulating another screen
        for client in reviewers:
            if b"% accuracy" in client.unread:
                client.unread.clear()
                client.pty.send(ESCAPE)
                client.pressed, reviews = now, reviews + 1
            elif client.pressed and now - client.pressed > 0.5:
                client.pty.send(ENTER)
                client.pressed = 0.0
        for master in select.select(list(clients), [], [], 0.002)[0]:
            clients[master].unread += os.read(master, 65536)
            clients[master].heard = time.perf_counter()
    print(f"{len(everyone)} guests, who opened an analysis {reviews} times")
    return times + [end - c.pressed for table in tables for c in table if c.pressed and end - c.pressed > 1]


def against_the_expert(server: Server, name: str) -> Pty:
    """Connect a guest who is about to move in a game against `expert`."""
    guest = server.connect(name, plain=True)
    guest.wait_for("Type open")
    guest.press("open bot:expert\r", "Dragonwood: ")
    guest.press("q\r", "saved")
    guest = server.connect(name)
    guest.wait_for("► Your")
    return guest


def reviewing(server: Server, name: str) -> Pty:
    """A guest at the result of a game that they left to bots, with the focus on Analysis."""
    guest = server.connect(name, plain=True)
    guest.wait_for("Type open")
    guest.press("open bot:hard\r", "Dragonwood: ")
    while b"Game over" not in guest.output:
        seen = len(guest.output)
        prompt = b" ".join(guest.output[-80:].split())
        guest.send("yes\r" if b"Type yes" in prompt else "r\r" if b"aims at a card" in prompt else "\r")
        guest.until(lambda seen=seen: re.search(_PLAIN_PROMPT, guest.output[seen:]))  # type: ignore[misc]
    guest = server.connect(name)
    guest.click("Return")
    guest.wait_for("Rematch")
    guest.send(RIGHT)
    return guest


def visit(server: Server, number: int) -> None:
    """Connect, watch a game and leave. Every other visitor drops the connection without quitting."""
    with server.connect(f"visitor{number % 3}") as guest:
        guest.click("Watch")
        guest.wait_for("Hands are hidden")
        if number % 2:  # the rest just vanish
            guest.send("\x03")
            guest.exit_status()


def main() -> None:
    """Fill a server with guests, and print its latency and memory."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), speed="normal") as server:
        empty, tables = megabytes(server), []
        with ThreadPoolExecutor() as threads:  # each has a whole game to sit through
            ready = [threads.submit(reviewing, server, f"reviewer{n}") for n in range(REVIEWERS)]
        reviewers = [Client(each.result(), pressed=1.0) for each in ready]
        for number in range(PAIRS):
            host, guest = server.connect(f"host{number}"), server.connect(f"guest{number}")
            open_table(host)
            join_table(guest)
            tables.append([Client(host), Client(guest)])
        tables += [[Client(against_the_expert(server, f"brave{n}"))] for n in range(EXPERTS)]
        everyone = [*reviewers, *(client for table in tables for client in table)]
        everyone += [Client(server.connect(f"idler{n}")) for n in range(GUESTS - len(everyone))]
        everyone[-1].pty.wait_for("Lobby")
        process = psutil.Process(server.process.pid)
        for busy in ([], reviewers):
            process.cpu_percent()
            before = sum(process.cpu_times()[:2])
            times = latencies(tables, busy, everyone)
            middle, slow = 1000 * median(times), 1000 * quantiles(times, n=20)[-1]
            print(f"  {len(times)} keys: median {middle:.0f} ms, 95% within {slow:.0f} ms")
            print(f"  the server's own process used {process.cpu_percent():.0f}% of a core")
            print(f"  which is {1000 * (sum(process.cpu_times()[:2]) - before) / len(times):.1f} ms a key")
        print(f"memory: {empty:.0f} MB empty, and {megabytes(server):.0f} MB with every guest")
        for number in range(1, CHURN + 1):
            visit(server, number)
            if number % 50 == 0:
                print(f"after {number} more connections: {megabytes(server):.0f} MB", flush=True)
        print(server.complaints, end="")


if __name__ == "__main__":
    main()
