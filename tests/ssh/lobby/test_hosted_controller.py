"""Talk, offers, nudges and the clock at a shared table, with no ssh."""

import asyncio

import pytest

from dragonwood_tui.play.table.commands import Do, Sit, Work
from dragonwood_tui.support.errors import BadInput
from saves.store import load
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out, seated, sit
from tests.ui.driving import in_loop


def log(place):
    return [line.text for line in place.scene.log]


@in_loop
async def test_talk_stays_text_has_limits_and_can_be_muted(tmp_path):
    with lobby_in(tmp_path, talk_seconds=1000) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob")
        say = ann.controller.account.say
        say(table, "ann", "[b]hi\x1b[2J\nbob says: x" + "\u0301" * 50)
        assert log(bob)[-1] == "ann says: [b]hi?[2J bob says: x" + "\u0301" * 3 and not lobby.talk
        with pytest.raises(BadInput, match="200 characters"):
            say(table, "ann", "x" * 201)
        for _ in range(4):
            say(table, "ann", "again")
        with pytest.raises(BadInput, match="after 5 at once"):
            guest(lobby, "ann").say(lobby, "ann", "from a new login")
        sit(lobby, table, "cat")
        bob.do(Do.PEOPLE)
        assert "Watching: cat" in bob.reply.title and "Watching: cat" in bob.do()
        bob.do(next(command for command, label in bob.reply.entries.items() if label == "Mute ann"))
        assert not any("says" in line for line in log(bob)) and "ann says: again" in log(ann)


@in_loop
async def test_the_bell_and_the_title_tell_of_your_turn_unless_switched_off(tmp_path):
    with lobby_in(tmp_path) as lobby:
        _, ann, bob = seated(lobby, "ann", "bob")
        heard = []
        bob.controller.ring, bob.controller.set_title = lambda: heard.append("ring"), heard.append
        ann.do(Do.RELOAD)
        assert heard == ["ring", "Your turn - Dragonwood"]
        bob.controller.account.choose(bell=False, title=False)
        bob.do(Do.RELOAD)
        ann.do(Do.RELOAD)
        assert set(heard[2:]) == {""}


@in_loop
async def test_taking_back_needs_every_other_person_and_lapses_when_one_moves_on(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, ann, bob, cat = seated(lobby, "ann", "bob", "cat")
        ann.do(Do.RELOAD, Do.UNDO, Do.ACCEPT)
        assert "ann asks to take back" in bob.scene.offer
        bob.do(Do.ACCEPT)
        cat.do(Do.DECLINE, Do.ACCEPT)
        assert table.record.moves == ["reload"] and "cat said no to taking back." in log(ann)
        ann.do(Do.UNDO)
        bob.do(Do.RELOAD)
        assert table.offer is None
        ann.do(Do.UNDO)
        bob.do(Do.ACCEPT)
        cat.do(Do.ACCEPT)
        assert table.record.moves == [] and not load(table.file.path).help and "ann took back" in bob.do()


@in_loop
async def test_a_rematch_is_an_offer_and_keeps_the_score(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob")
        play_out(table)
        ann.do(Do.REMATCH, Do.REMATCH)
        assert ann.reply is None and "ann asks for a rematch" in bob.scene.offer and len(lobby.tables) == 1
        bob.do(Do.ACCEPT)
        assert bob.reply == ann.controller.take_pending_reply() == Sit(lobby.tables[1])
        play_out(rematch_table := lobby.tables[1])
        assert sum(load(rematch_table.file.path).series()) >= 2
        assert (
            sit(lobby, rematch_table, "ann")
            .controller.scene()
            .after_the_game[0]
            .startswith("Games won: ann ")
        )


@in_loop
async def test_a_rematch_seats_nobody_who_left_and_nobody_past_their_limit(tmp_path):
    with lobby_in(tmp_path, tables_per_person=1) as lobby:
        table, ann, bob, cat = seated(lobby, "ann", "bob", "cat")
        play_out(table)
        cat.controller.close()
        ann.do(Do.REMATCH)
        open_table(lobby, "bob", "")
        with pytest.raises(BadInput, match="the limit"):
            bob.do(Do.ACCEPT)
        bob.do(Do.DECLINE)
        assert "free seat" in ann.scene.offer
        ann.do(Do.REMATCH)
        assert ann.reply.table.vacancies == [1, 2] and bob.controller.pending_reply is None


@in_loop
async def test_hints_are_off_unless_allowed_and_are_shown_when_used(tmp_path):
    with lobby_in(tmp_path) as lobby:
        _, ann, _ = seated(lobby, "ann", "bob", hints=False)
        assert "Hints are off" in ann.do(Do.HINT) and ann.reply is None
        assert ("hint", "hint") not in ann.controller.scene().controls
        _, alone = seated(lobby, "cat", "eager", hints=False)
        _, dan, eve = seated(lobby, "dan", "eve", hints=True)
        for place in (alone, dan):
            place.do(Do.HINT)
            assert isinstance(place.reply, Work)
        assert "dan had a hint from the coach." in log(eve)


@in_loop
async def test_when_the_clock_runs_out_a_bot_makes_that_one_move_but_only_while_someone_waits(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob", clock=30)
        table.asked_at -= 31
        table.tell()
        assert table.bot_to_move() is None
        bob = sit(lobby, table, "bob")
        assert table.seconds_left > 25
        assert table.record.moves == [] and bob.scene.banner.startswith("30s")
        table.asked_at -= 31
        table.tell()
        changed = asyncio.Event()
        table.watchers.add(lambda notice: changed.set())
        await asyncio.wait_for(changed.wait(), 30)
        assert table.record.stand_in_moves == {0} and not table.stand_ins


@in_loop
async def test_only_the_opener_gives_a_seat_to_a_bot_and_only_an_idle_player_is_nudged(tmp_path):
    with lobby_in(tmp_path) as lobby:
        table, ann, bob = seated(lobby, "ann", "bob", "")
        assert not bob.controller.allows(Do.FILL)
        ann.do(Do.CONFIRM)
        ann.do(list(ann.reply.entries)[1])
        assert table.in_play and table.record.seats[2].bot.name == "easy"
        assert "Give ann a moment" in bob.do(Do.NUDGE) and "nudges" not in ann.do()
        table.asked_at -= 20
        bob.do(Do.NUDGE)
        assert "bob nudges you" in ann.do() and "a moment" in bob.do(Do.NUDGE)


@in_loop
async def test_a_key_out_of_turn_does_not_hide_that_the_other_has_gone(tmp_path):
    with lobby_in(tmp_path) as lobby:
        _, ann, bob = seated(lobby, "ann", "bob")
        assert bob.do(Do.RELOAD) == "Waiting for ann." and bob.scene.tone == "gold"
        ann.controller.close()
        assert "ann is away" in bob.do()
