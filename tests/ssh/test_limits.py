"""Fitting the server's limits to the system's limit on open files."""

import resource

import pytest

from dragonwood_tui.ssh import limits as open_files
from dragonwood_tui.ssh.limits import Limits


@pytest.mark.parametrize("hard", [256, 1024])
def test_the_limits_fit_the_allowance_of_open_files(hard, monkeypatch, caplog):
    allowance = [256, hard]
    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(allowance))
    monkeypatch.setattr(resource, "setrlimit", lambda _, new: allowance.__setitem__(slice(None), new))
    monkeypatch.setattr(open_files, "cores", lambda: 8)
    fitted = open_files.fit_open_files(Limits())
    assert open_files.files_needed(fitted) <= allowance[0] <= allowance[1] == hard
    assert (fitted == Limits()) == (hard == 1024) == ("only 256 open files" not in caplog.text)
    assert fitted.connections >= 60 and fitted.tables >= 30
