"""`tournament cards`"""

import re
import tomllib
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from ai.specs import built_in
from dragonwood_tui.api import built_in_bot, play_out
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.game import start
from tests.tournaments.runs import write_config
from tournaments.experiments.cards import CardStudy, enhancements, measure
from tournaments.experiments.common import Wins
from tournaments.playing.referee import Referee, deal_seed
from tournaments.playing.runner import Runner
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Conditions

TUNED = built_in()["tuned"]
LINEUP = Conditions(3, 1).lineup([TUNED] * 3, salt=5)
BOTS = [built_in_bot("tuned", 3)] * 3
REFEREE = Referee(LINEUP.rules(), LINEUP.salt, BOTS[0], lambda deal: BOTS)
COMMAND = ("tournament", "cards", "--jobs", 1, "--games")


def test_the_counts_of_captures_agree_with_the_games_own_logs():
    totals = CardStudy(LINEUP).play(REFEREE, range(1, 4))
    attacks, cards, turns, seen = Counter(), Counter(), Counter(), Counter()
    for number in range(3, 12):
        game, waited = start(Rules(3), deal_seed(5, number), 0, logged=True), Counter()
        while not game.over:
            view = game.view(game.actor)
            if view.decision == "turn":
                waited.update(view.landscape)
            game.play(BOTS[0].choose(view))
        seen.update(card.name for card in waited)
        for hit in (event.action for event in game.log if event.kind == "attacked" and event.hit):
            attacks[hit.target.name, hit.attack] += 1
            cards[hit.target.name] += len(hit.cards)
            turns[hit.target.name] += waited[hit.target] - 1
    assert (totals.seen, totals.attacks) == (seen, attacks)
    assert (totals.cards, totals.turns, totals.taken.total()) == (cards, turns, attacks.total())


def test_every_seat_owns_the_enhancement_once_in_each_deal():
    card = enhancements(LINEUP.conditions.deck)[0]
    by_deal = []
    for deal in range(6):
        games = [
            start(Rules(3, head_start=(seat, card)), deal_seed(5, deal), 0, logged=False) for seat in range(3)
        ]
        winners = [play_out(game).winners() for game in games]
        by_deal.append(sum(12 / len(won) for seat, won in enumerate(winners) if seat in won))
    totals = CardStudy(LINEUP, card).play(REFEREE, range(2)) + CardStudy(LINEUP, card).play(
        REFEREE, range(2, 6)
    )
    assert totals.wins == Wins(6, 18, sum(by_deal), sum(w * w for w in by_deal))


def test_a_bot_that_never_attacks_gains_exactly_nothing_from_any_card(cli):
    write_config('[bots.idle]\nrules = [{ never = "true" }]')
    result = cli(*COMMAND, 6, "idle", "--players", 3, "--out", "cards.toml")
    file = tomllib.loads(Path("cards.toml").read_text())
    assert {(row["gain"], row["win_rate"], row["games"]) for row in file["enhancements"]} == {(0, 0.3333, 6)}
    assert {row["taken"] for row in file["cards"]} == {0} and len(file["cards"]) == 25
    assert "No enhancement stands out" in result.out


def test_the_cloak_is_clearly_worth_more_than_the_bunny():
    games = []
    values = measure(TUNED, Conditions(2, 1), 60, Runner(Workers(), lambda *_: nullcontext(games.append)))
    worths = {worth.card.short: worth for worth in values.worths}
    assert values.worths[0] is worths["Cloak"] and sum(games) == 1200
    assert worths["Bunny"].gain.high < worths["Cloak"].gain.low < worths["Cloak"].gain.value


def test_the_report_the_page_and_the_file_agree_at_any_jobs(cli):
    write_config("[cards.Bear]\npoints = 12")
    text = cli(*COMMAND, 20, "--out", "one.toml").out
    page = cli(*COMMAND, 20, "--jobs", 2, "--out", "two.toml", "--format", "html").out
    assert Path("one.toml").read_text() == Path("two.toml").read_text()
    file = tomllib.loads(Path("one.toml").read_text())
    for row in file["enhancements"]:
        assert re.search(rf"{row['card']} +{re.escape(format(row['gain'], '+.1%'))}", text)
        assert f">{row['gain']:+.1%}<" in page
    assert page.count('class="bar"') == 9
    assert file["experiment"]["cards"] == {"Hungry Bear": {"points": 12}}
    assert re.search(r"Hungry Bear +12 ", text) and "12 points (usually 3)" in page


def test_forfeits_are_left_out_and_reported(cli, monkeypatch):
    monkeypatch.setattr("tournaments.experiments.cards.enhancements", lambda deck: enhancements(deck)[:1])
    Path("shy.py").write_text(
        "class Shy:\n"
        "    def __init__(self, cards=0):\n"
        "        self.cards = cards\n"
        "    def choose(self, view):\n"
        "        assert view.turn or len(view.hand) < self.cards, 'too many'\n"
        "        return view.actions()[0]\n"
    )
    result = cli(*COMMAND, 8, "shy.py:cards=6", "--variant", "short_game")
    assert result.status == 0 and re.search(r"forfeited \d+ games?. Such deals are left out", result.out)
    result = cli(*COMMAND, 2, "shy.py")
    assert result.status == 1 and re.search("Forfeits left nothing to measure.*too many", result.err)
