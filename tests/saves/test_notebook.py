import shutil

from saves.notebook import Notebook
from tests.rigging import FIXTURES


def test_the_first_format_of_notebook_opens(tmp_path):
    shutil.copy(FIXTURES / "notebook-1.toml", tmp_path / ".notebook")
    contents = Notebook(tmp_path).read()
    assert (
        0 < contents.games[0].accuracy < 1
        and [each.record().game.actor for each in contents.positions] == [0] * 3
    )
