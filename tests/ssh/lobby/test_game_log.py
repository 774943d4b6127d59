"""What the log says of games."""

import logging

from dragonwood_tui.play.new_game import NewGame
from saves.record import Record
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out
from tests.ui.driving import in_loop


@in_loop
async def test_each_stage_of_a_shared_game_and_the_end_of_a_private_one_is_logged_once(tmp_path, caplog):
    caplog.set_level(logging.INFO, "dragonwood")
    with lobby_in(tmp_path) as lobby:
        table = open_table(lobby, "ann", "bob")
        play_out(table, 4)
        table.resign(0)
        account = guest(lobby, "cat")
        private = account.start(Record.deal(NewGame.usual(account, ["cat", "bot:easy"]).seats, 7, 0))
        private.resign(0)
        private.close()
    ann, bob = (seat.score for seat in table.record.outcome().seats)
    assert caplog.messages == [
        "Table ann opened: ann.",
        "Table ann-bob began: ann and bob.",
        f"Table ann-bob ended: bob {bob}, ann {ann} (resigned).",
        "A private game of cat's ended: Pip 0, cat 0 (resigned).",
    ]
    assert account.progress().record["easy"].games == 1
