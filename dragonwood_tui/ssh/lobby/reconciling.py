"""Brings the tables, the leaderboard and the private saves into line with the list of people.

people.toml is the one record of who is who. Each step here works out afresh what is still to do, so a merge,
a renaming or a removal that was interrupted is finished at the next start.
"""

import logging
from dataclasses import replace

from dragonwood_tui.play.live_game import Moved
from dragonwood_tui.ssh.invitations import InvitationStore
from dragonwood_tui.ssh.lobby.hosted_table import VACANT, HostedTable
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.support.errors import Problem, cause
from saves.merging import merge_folders
from saves.record import Seat, distinct

log = logging.getLogger("dragonwood")


def open_folder(lobby: Lobby) -> None:
    """Reopen the lobby, and work out who its people are if its folder is from before there were any."""
    lobby.reopen()
    try:
        invitations = InvitationStore(lobby.folder).read().invitations
        lobby.people.follow(invitations)
        seats = [seat for table in lobby.tables for seat in table.record.seats if seat.person_id]
        known = [*lobby.leaderboard.names().items(), *((seat.person_id, seat.name) for seat in seats)]
        lobby.people.recognise(known, reserved=[each.name for each in invitations if each.is_open])
        reconcile(lobby)
    except Problem as error:
        log.warning("%s Mend that, and restart the server.", error)


def reconcile(lobby: Lobby) -> None:
    """Give each person's seats, rating and saves their present id and name, and unseat those removed.

    Raises `Problem` if a file cannot be written.
    """
    try:
        for table in list(lobby.tables):
            _update_seats(lobby, table)
        for person_id in lobby.people.removed_ids:
            for table in lobby.unfinished(person_id):
                lobby.give_up(table, person_id)
        lobby.leaderboard.follow(lobby.people)
        for person in lobby.people:
            for former_id in person.former_ids:
                merge_folders(lobby.store_of(former_id), into=lobby.store_of(person.id))
    except OSError as error:
        raise Problem(f"Cannot write {error.filename or lobby.folder}: {cause(error)}.") from error


def _update_seats(lobby: Lobby, table: HostedTable) -> None:
    """Put each seat under its person's id and name. Someone with two seats at the table keeps both."""
    record = table.record
    owners = {index: lobby.people.with_id(seat.person_id) for index, seat in enumerate(record.seats)}
    present = {
        index: replace(record.seats[index], name=owner.name, person_id=owner.id)
        for index, owner in owners.items()
        if owner
    }
    updated = dict(zip(present, distinct(present.values()), strict=True))
    seats = [updated.get(index, seat) for index, seat in enumerate(record.seats)]
    for index, seat in enumerate(seats):
        if seat.kept_for:
            awaited = lobby.people.with_id(seat.kept_for)
            seats[index] = Seat(awaited.name, kept_for=awaited.id) if awaited else Seat(VACANT)
    if seats != record.seats:
        record.seats[:] = seats
        table.file.write(record, keep_time=True)
        table.tell(Moved())  # so that every screen takes a new snapshot
