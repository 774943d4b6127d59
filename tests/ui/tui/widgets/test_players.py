"""The players' lines."""

from rich.cells import cell_len

from tests.rigging import played
from tests.ui.driving import in_loop, lines, playing


@in_loop
async def test_wide_names_keep_columns_aligned(account):
    async with playing(account, played("龍龍龍", "龍" * 30, "Zoe\u0301", moves=0)) as players:
        rows = lines(players.app)
    assert {cell_len(row) for row in rows} == {80}
    assert len({cell_len(row.partition("caught")[0]) for row in rows if " caught " in row}) == 1
