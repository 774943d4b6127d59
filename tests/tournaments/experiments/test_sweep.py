"""`tournament sweep`"""


def test_sweep_finds_the_peak(cli):
    result = cli("tournament", "sweep", "tuned", "reload", -3, 3, "--steps", 3, "--games", 40, "--jobs", 1)
    assert "Best here: reload = 0" in result.out and result.out.count("█") == 4
    cli("tournament", "sweep", "tuned", "relaod", 0, 1).refused("Did you mean 'reload'")
