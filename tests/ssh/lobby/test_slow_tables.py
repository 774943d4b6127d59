"""Games that last for days: who is waited for and for how long, who is told, and what survives a restart."""

import logging
from contextlib import contextmanager

import pytest

from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.play.table.commands import Do, Show, Sit
from dragonwood_tui.ssh.lobby import shared_tables
from dragonwood_tui.ssh.lobby.hosted_table import DAY
from dragonwood_tui.ssh.views import lobbying
from dragonwood_tui.support.errors import BadInput
from saves.record import Record, Seat, Terms
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out, seated, sit
from tests.ui.driving import in_loop

ANN, BOB, CAT = "SHA256:ann", "SHA256:bob", "SHA256:cat"


@contextmanager
def on_day(day, folder):
    """Start the server on this day. Whatever it would notify goes into `lobby.sent`."""
    with lobby_in(folder, calendar=lambda: 1e9 + day * DAY, away_seconds=0) as lobby:
        lobby.sent = []
        lobby.notify = lobby.sent.append
        yield lobby


async def let_bots_move(table):
    while bot := table.bot_to_move():
        await table.play_bot(bot)


def word(lobby):
    """Return and forget what has been sent, as pairs of an event and a player."""
    sent = [(facts["event"], facts["player"]) for facts in lobby.sent]
    lobby.sent.clear()
    return sent


def open_for_bob(lobby):
    guest(lobby, "bob")
    seats = [Seat("ann", person_id=ANN), lobbying.seat_for(guest(lobby, "ann"), "Bob")]
    return lobby.open(Record.deal(seats, 7, 0, ["short_game"], Terms(days=7)), ANN)


@in_loop
async def test_no_bot_stands_in_until_the_days_have_passed_and_the_player_is_then_told(tmp_path):
    with on_day(0, tmp_path) as lobby:
        open_table(lobby, "ann", "bob", days=7)
    with on_day(5, tmp_path) as lobby:  # Bob's days begin only when it is his move
        assert "has 7 days to move" in sit(lobby, lobby.tables[0], "ann").do(Do.RELOAD, Do.STAND_IN)
    with on_day(11.9, tmp_path) as lobby:
        assert "has 3 hours to move" in sit(lobby, lobby.tables[0], "ann").do(Do.STAND_IN)
        assert not lobby.tables[0].stand_ins
    for day in (12, 13):  # the stand-in's move does not start the count again
        with on_day(day, tmp_path) as lobby:
            ann = sit(lobby, table := lobby.tables[0], "ann")
            assert not table.bot_to_move()
            ann.do(Do.STAND_IN)
            await let_bots_move(table)
            play_out(table, len(table.record.moves) + 1)
            while table.game.actor == 0:
                play_out(table, len(table.record.moves) + 1)
    with on_day(14, tmp_path) as lobby:
        bob = sit(lobby, table := lobby.tables[0], "bob").controller
        heading, *moves = bob.played_for_me
        assert f"a bot made {len(table.record.stand_in_moves)} moves" in heading
        assert len(moves) >= 2 and all(move.startswith("tuned (for bob)") for move in moves)
        bob.close()
        assert not table.overdue and not sit(lobby, table, "bob").controller.played_for_me


@in_loop
async def test_a_player_may_leave_their_seat_to_a_bot_until_they_return(tmp_path):
    with on_day(0, tmp_path) as lobby:
        _, _, bob = seated(lobby, "ann", "bob", days=7)
        bob.do(Do.LEAVE_TO_BOT)
        bob.do(bob.reply.yes)
        bob.controller.close()
    with on_day(1, tmp_path) as lobby:
        ann = sit(lobby, table := lobby.tables[0], "ann")
        ann.do(Do.RELOAD)
        ann.controller.close()
        await let_bots_move(table)
        assert table.game.actor == 0 and [facts["player"] for facts in lobby.sent] == ["ann"]
        assert sit(lobby, table, "bob").controller.played_for_me and not table.stand_ins


@in_loop
async def test_a_kept_seat_is_for_that_friend_alone_until_they_turn_it_down(tmp_path):
    with on_day(0, tmp_path) as lobby:
        open_for_bob(lobby)
        assert word(lobby) == [("turn", "ann"), ("invitation", "bob")]
        with pytest.raises(BadInput, match="Name only your friends"):
            lobbying.seat_for(guest(lobby, "bob"), "bob")
    with on_day(1, tmp_path) as lobby:
        table = lobby.find("Ann-Bob")
        with pytest.raises(BadInput, match="no free seat"):
            lobby.join(table, CAT, "cat")
        assert guest(lobby, "bob").agenda_summary() == "Invitations: ann-bob." and not lobby.unfinished(BOB)
        bob = sit(lobby, table, "bob")
        assert not bob.scene.view.hand
        bob.do(Do.DECLINE)
        assert bob.reply is Show.MAIN_MENU and not guest(lobby, "bob").agenda() and not lobby.sent
        lobby.join(table, CAT, "cat")
        assert table.name == "ann-cat"


@in_loop
async def test_a_login_opens_the_longest_wait_and_one_key_goes_round_the_rest(tmp_path):
    with on_day(0, tmp_path) as lobby:
        waits = [open_table(lobby, "ann", name) for name in ("bob", "bob")]
        play_out(open_table(lobby, "ann", "cat"))
        open_table(lobby, "dan", "ann")  # the latest, but it is Dan's move
        assert [table.name for table in waits] == ["ann-bob", "ann-bob-2"]
    with on_day(1, tmp_path) as lobby:
        assert (
            guest(lobby, "ann").agenda_summary() == "Waiting for you: ann-bob and ann-bob-2. Ended: ann-cat."
        )
        table, visited = lobbying.first_table(guest(lobby, "ann")), []
        for _ in range(4):
            ann = sit(lobby, table, "ann")
            visited.append((table.name, ann.scene.offer.strip()))
            ann.do(Do.NEXT_TABLE)
            ann.controller.close()
            table = ann.reply.table
        assert visited == [
            ("ann-bob", "Also waiting for you: ann-bob-2. Ended: ann-cat."),
            ("ann-bob-2", "Also waiting for you: ann-bob. Ended: ann-cat."),
            ("ann-cat", "Waiting for you: ann-bob and ann-bob-2."),
            ("ann-bob", "Also waiting for you: ann-bob-2."),
        ]


@in_loop
async def test_an_ending_stays_listed_until_it_is_seen_and_its_rematch_keeps_a_seat(tmp_path, monkeypatch):
    monkeypatch.setattr(shared_tables, "FINISHED_KEPT", 1)
    with on_day(0, tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob", days=3)
        ann = sit(lobby, table, "ann")
        play_out(table)
        ann.do(Do.REMATCH)
        for _ in range(2):
            seated(lobby, "cat", "dan")[0].resign(0)
    with on_day(1, tmp_path) as lobby:
        assert guest(lobby, "bob").agenda_summary() == "Invitations: ann-bob-2. Ended: ann-bob."
        bob = sit(lobby, lobby.find("ann-bob"), "bob")
        bob.do(Do.REMATCH)
        assert bob.reply == Sit(rematch := lobby.find("ann-bob-2")) and rematch.in_play
        assert rematch.record.terms.days == 3 and sum(rematch.record.terms.series) >= 1
    with on_day(2, tmp_path) as lobby:
        assert sorted(table.name for table in lobby.tables) == ["ann-bob-2", "cat-dan-2"]


@in_loop
async def test_word_goes_once_for_each_wait_and_only_to_someone_offline(tmp_path):
    with on_day(0, tmp_path) as lobby, lobby.visit(ANN, "ann"):
        ann = sit(lobby, table := open_table(lobby, "ann", "bob", days=7), "ann")
        with lobby.visit(BOB, "bob"):  # but he never looks at the table
            ann.do(Do.RELOAD)
            assert not lobby.sent
        table.tell()
        facts = {"event": "turn", "player": "bob", "table": "ann-bob", "players": ["ann", "bob"]}
        assert lobby.sent == [facts | {"turn": 2, "days": 7}]
    with on_day(1, tmp_path) as lobby:
        sit(lobby, table := lobby.tables[0], "ann").controller.close()
        with lobby.visit(BOB, "bob"):
            sit(lobby, table, "bob").controller.close()
        assert not lobby.sent
        sit(lobby, table, "bob").do(Do.RELOAD)
        assert [facts["player"] for facts in lobby.sent] == ["ann"]


@in_loop
async def test_the_latest_talk_survives_a_restart_and_damaged_notes_cost_no_game(tmp_path, caplog):
    with lobby_in(tmp_path, talk_burst=100) as lobby:
        table = open_table(lobby, "ann", "bob")
        for number in range(60):
            guest(lobby, "ann").say(table, "ann", f'"{number}" \\ é')
    with lobby_in(tmp_path) as lobby:
        log = [line.text for line in sit(lobby, lobby.tables[0], "bob").scene.log if line.tone == "talk"]
        assert log == [f'ann says: "{number}" \\ é' for number in range(10, 60)]
    table.notes_file.path.write_text("format = 2\ngame = 3")
    with lobby_in(tmp_path) as lobby:
        assert lobby.find("ann-bob").in_play and "goes on without its talk" in caplog.text


@in_loop
async def test_notes_with_the_wrong_number_of_seats_keep_their_talk(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob")
    talk = 'talk = [{ by = "", text = "Hello", after = 0 }]'
    table.notes_file.path.write_text(f'format = 2\ngame = "{table.record.id}"\n{talk}')
    with lobby_in(tmp_path) as lobby:
        assert sit(lobby, lobby.find("ann-bob"), "bob").scene.log[0].text == "Hello"


@in_loop
async def test_the_lobbys_talk_reaches_someone_who_is_waiting_but_not_a_game_in_play(tmp_path):
    with lobby_in(tmp_path) as lobby:
        _, waiting = seated(lobby, "ann", "")
        _, playing, _ = seated(lobby, "bob", "cat")
        guest(lobby, "dan").say(lobby, "dan", "anyone?")
        assert waiting.scene.log[-1].text == "In the lobby, dan says: anyone?"
        assert not any("anyone?" in line.text for line in playing.scene.log)


@in_loop
async def test_logging_in_does_not_put_off_the_deadline_and_word_goes_at_each_step(tmp_path, caplog):
    caplog.set_level(logging.INFO, "dragonwood")
    with on_day(0, tmp_path) as lobby:
        _, ann, _ = seated(lobby, "ann", "bob", days=3)
        ann.do(Do.RELOAD)
    for day, due in ((1, []), (2.1, [("reminder", "bob")]), (2.9, [])):
        with on_day(day, tmp_path) as lobby:
            lobby.send_word()
            assert [each for each in word(lobby) if each[0] != "turn"] == due
            sit(lobby, lobby.tables[0], "bob").controller.close()
    with on_day(3, tmp_path) as lobby:
        ann = sit(lobby, table := lobby.tables[0], "ann")
        ann.do(Do.STAND_IN)
        assert word(lobby) == [("stand_in", "bob")] and "Table ann-bob has a stand-in for bob." in caplog.text
        play_out(table)
        assert word(lobby) == [("ended", "bob")]
    with on_day(4, tmp_path) as lobby:
        lobby.send_word()
        assert not lobby.sent


@in_loop
async def test_the_opener_moves_before_the_friend_accepts_and_may_leave_with_no_result(tmp_path):
    with on_day(0, tmp_path) as lobby:
        ann, _ = guest(lobby, "ann"), guest(lobby, "bob")
        tables = [
            lobbying.open_table(ann, lobbying.table_from_words(ann, ["slow", "for:bob"])) for _ in range(4)
        ]
        assert all("Waiting for bob to join" in sit(lobby, table, "ann").do(Do.RELOAD) for table in tables)
    with on_day(9, tmp_path) as lobby:
        bob = sit(lobby, table := lobby.tables[0], "bob")
        assert not bob.scene.view.hand
        bob.do(Do.ACCEPT)
        assert bob.controller.to_move and table.seconds_of_grace(1) == 7 * DAY
        lobby.give_up(lobby.tables[1], ANN)
        assert len(lobby.tables) == 3 and not any(row.games for row in lobby.leaderboard.rows(""))


@in_loop
async def test_a_player_keeps_reloading_in_secret_as_their_own_play_until_their_hand_is_full(tmp_path):
    with on_day(0, tmp_path) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob", days=7)
        before = ann.scene
        assert "You keep reloading" in bob.do(Do.KEEP_RELOADING)
        assert (ann.scene.aside, ann.scene.log, ann.scene.notes) == (before.aside, before.log, before.notes)
    with on_day(1, tmp_path) as lobby:
        ann = sit(lobby, table := lobby.tables[0], "ann")
        while not lobby.sent:
            move_for_ann(table, RELOAD)
            await let_bots_move(table)
        assert word(lobby) == [("turn", "bob")] and len(table.game.view(1).hand) >= HAND_LIMIT
        assert table.record.movers.count(1) > 1 and not table.record.stand_in_moves


def move_for_ann(table, action):
    view = table.game.view(table.game.actor)
    assert table.act(0, table.asked, action if view.decision == "turn" else view.actions()[0])


@pytest.mark.parametrize("change", ["landscape", "last round"])
@in_loop
async def test_reloading_stops_when_there_is_something_new_to_decide(tmp_path, change):
    with on_day(0, tmp_path) as lobby:
        table, _, bob = seated(lobby, "ann", "bob", days=7)
        bob.do(Do.KEEP_RELOADING)
        if change == "landscape":
            view, before = table.game.view(0), list(table.game.board.landscape)
            table.act(0, table.asked, max(view.captures(), key=view.chance))
            assert table.game.board.landscape != before
        else:
            table.game.board.turns_left = 4
            table.act(0, table.asked, RELOAD)
        assert table.awaited == [1] and not table.bot_to_move()
