import shutil

from ai.coach.review import ACCURACY_SCALE
from saves.notebook import Notebook, ReviewedGame
from tests.rigging import FIXTURES


def test_the_first_format_of_notebook_opens(tmp_path):
    shutil.copy(FIXTURES / "notebook-1.toml", tmp_path / ".notebook")
    contents = Notebook(tmp_path).read()
    assert (
        0 < contents.games[0].accuracy < 1
        and [each.record().game.actor for each in contents.positions] == [0] * 3
    )


def test_its_figures_are_kept_apart_from_those_that_are_added(tmp_path):
    shutil.copy(FIXTURES / "notebook-1.toml", tmp_path / ".notebook")
    Notebook(tmp_path).add(ReviewedGame("new", 2e9, 0.9, ACCURACY_SCALE), [])
    contents = Notebook(tmp_path).load()
    assert (contents.accuracies(current=False), contents.accuracies(current=True)) == ([0.4243], [0.9])
    assert contents.format == 2 and len(contents.positions) == 3
