"""`dragonwood serve`: runs the SSH server."""

from pathlib import Path

import click

from dragonwood_tui.cli import invite, options
from dragonwood_tui.cli.host import host as host_chores
from dragonwood_tui.ssh.limits import PORT, Limits
from dragonwood_tui.support.errors import import_extra


@click.command(
    epilog=options.examples(
        "dragonwood serve",
        "dragonwood serve --host 0.0.0.0 --invite-only",
        "dragonwood serve --host 0.0.0.0 --authorized-keys friends.pub",
    )
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    show_default=True,
    help="The port to listen on. 0 picks a free one.",
)
@click.option("--invite-only", is_flag=True, help="Admit only those whom `dragonwood invite` invited.")
@click.option("--authorized-keys", type=options.FILE, metavar="FILE", help="Admit these public keys too.")
@click.option(
    "--open",
    "open_to_all",
    is_flag=True,
    help="Admit any key, even when other machines can reach the server.",
)
@invite.data_dir
@click.option("--max-connections", type=click.IntRange(1, 200), default=Limits.connections, show_default=True)
@click.option(
    "--idle-seconds",
    type=click.IntRange(1, 10**7),
    default=Limits.idle_seconds,
    show_default=True,
    help="Disconnect a guest who types nothing for this long.",
)
@click.option(
    "--away-seconds",
    type=click.IntRange(0, 10**7),
    default=Limits.away_seconds,
    show_default=True,
    help="The wait before a bot may play for someone who has gone, except at a slow table.",
)
@click.option("--notify", metavar="COMMAND", help="Run this when a game starts to wait for someone offline.")
@options.config
def serve(
    *,
    host: str,
    port: int,
    invite_only: bool,
    authorized_keys: Path | None,
    open_to_all: bool,
    data_dir: Path | None,
    max_connections: int,
    idle_seconds: int,
    away_seconds: int,
    notify: str | None,
    config: Path | None,
) -> None:
    """Host tables that friends join with nothing but ssh."""
    for library in ("asyncssh", "confusable_homoglyphs"):
        import_extra(library, "ssh")
    from dragonwood_tui.ssh.notifying import command_in
    from dragonwood_tui.ssh.server import ListenOptions, run_server

    limits = Limits(connections=max_connections, idle_seconds=idle_seconds, away_seconds=away_seconds)
    listen_options = ListenOptions(
        host,
        port,
        invite_only=invite_only,
        keys_file=authorized_keys,
        open_to_all=open_to_all,
        notify=() if notify is None else command_in(notify),
    )
    run_server(options.settings(config), listen_options, data_dir, limits)


COMMANDS = [serve, invite.invite, host_chores]
