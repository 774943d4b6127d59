"""Twenty OpenSSH clients at ten tables: the time from a key to its redraw, and the server's memory."""

import os
import random
import select
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import psutil

from tests.harness.hosting import Server, join_table, open_table
from tests.harness.terminal import Pty

TABLES, SECONDS, CHURN = 10, 40, 200
_QUIET = 0.05


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.process.pid).memory_info().rss / 1e6)


def latencies(clients: list[Pty]) -> list[float]:
    """Each table presses a key about twice a second. A redraw ends with the last byte before a silence."""
    chance, times = random.Random(1), []
    due = {
        pair: time.perf_counter() + chance.random() for pair in zip(clients[::2], clients[1::2], strict=True)
    }
    pressed: dict[Pty, float] = {}
    heard: dict[Pty, float] = {}
    unread = {client: bytearray() for client in clients}  # emulating a screen is slow, so it is put off
    end = time.perf_counter() + SECONDS
    while (now := time.perf_counter()) < end:
        for client in [
            each for each in pressed if heard.get(each, 0) > pressed[each] and now - heard[each] > _QUIET
        ]:
            times.append(heard[client] - pressed.pop(client))
            pair = next(pair for pair in due if client in pair)
            due[pair] = max(due[pair], heard[client] + 0.45)  # or the guard on wounds would ignore the key
        for pair in [pair for pair, at in due.items() if at < now and not pressed.keys() & set(pair)]:
            due[pair] = now + chance.uniform(0.5, 0.6)
            for client in pair:
                client.stream.feed(bytes(unread[client]))
                unread[client].clear()
                if "► Your " in (text := client.text):
                    aimed = "Enter Attack" in text
                    client.send("\r" if "Your turn" not in text else "r" if aimed else chance.choice("12345"))
                    pressed[client] = time.perf_counter()
        ready = select.select([client.master for client in clients], [], [], 0.002)[0]
        for client in clients:
            if client.master in ready:
                unread[client] += os.read(client.master, 65536)
                heard[client] = time.perf_counter()
    return times + [end - at for at in pressed.values() if end - at > 1]  # a key with no answer counts too


def visit(server: Server, number: int) -> None:
    with server.connect(f"visitor{number % 5}") as guest:
        guest.click("Watch")
        guest.wait_for("Hands are hidden")
        if number % 2:  # the rest just vanish
            guest.send("q")
            guest.exit_status()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        empty, clients = megabytes(server), []
        for table in range(TABLES):
            clients += [server.connect(f"host{table}"), server.connect(f"guest{table}")]
            open_table(clients[-2])
            join_table(clients[-1])
        times = latencies(clients)
        middle, slow = 1000 * median(times), 1000 * quantiles(times, n=20)[-1]
        print(f"{len(times)} keys: median {middle:.0f} ms, 95% within {slow:.0f} ms")
        print(
            f"memory: {empty:.0f} MB empty, and {(megabytes(server) - empty) / len(clients):.1f} MB a client"
        )
        print(f"before anyone leaves: {megabytes(server):.0f} MB")
        for number in range(1, 2 * CHURN + 1):
            visit(server, number)
            if number % 50 == 0:
                print(f"after {number} connections: {megabytes(server):.0f} MB", flush=True)
        print(server.log, end="")


if __name__ == "__main__":
    main()
