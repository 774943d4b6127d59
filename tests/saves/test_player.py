from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

from ai.specs import built_in, resolve
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import SCREAM, STANDARD_DECK, STOMP, STRIKE
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.words.progress import NEW_CARDS, earned_in
from saves.feats import feats_in
from saves.outcome import Unrated
from saves.player import HeadToHead, Streak, streak_on
from saves.record import Seat, Terms
from tests.rigging import played
from tests.saves.games import finished, stood_in


@pytest.mark.parametrize(
    ("finished", "expected"),
    [
        ([], Streak(0, 0, done_today=False)),
        ([8, 9, 10], Streak(3, 3, done_today=True)),
        ([8, 9], Streak(2, 2, done_today=False)),  # today's is still to play
        ([7, 8], Streak(0, 2, done_today=False)),  # yesterday's was missed
        ([1, 2, 3, 10, 10], Streak(1, 3, done_today=True)),
        ([9, 10, 11], Streak(3, 3, done_today=True)),  # the player has travelled west
        ([10, 20, 21], Streak(1, 2, done_today=True)),  # the clock was once wrong
    ],
)
def test_a_streak_lasts_until_a_whole_day_is_missed(finished, expected):
    assert streak_on(date(2027, 3, 10), [date(2027, 3, day) for day in finished]) == expected


def test_a_game_counts_once_however_many_rivals_it_had(account):
    for rivals in (["easy"], ["normal"], ["easy", "easy", "hard"]):
        account.profile.count(record := played("Ann", *rivals))
        account.profile.count(record)
    ann = account.progress("Ann")
    assert (ann.rated_games, ann.record["easy"].games) == (3, 2)
    rated = [(each.level, each.players, each.results) for each in ann.rated]
    assert rated == [("easy", 2, 1), ("normal", 2, 1), ("easy", 4, 2), ("hard", 4, 1)]


def test_a_redefined_level_is_listed_apart_from_the_real_one_and_gives_no_trophy(account):
    record = played("Ann", "random")
    record.seats[1] = Seat("expert", resolve({"expert": {"extends": "random"}})["expert"])
    account.profile.count(record)
    ann = account.progress("Ann")
    assert (ann.rating, ann.trophies, ann.record) == (None, {}, {"expert (custom)": HeadToHead(1, 1)})


def test_a_friendly_game_fills_the_album_once_and_wins_a_trophy_but_no_rating(account):
    record = finished(played("Mia", "easy", moves=0), "hard")
    record.terms, record.help = Terms(friendly=True), {0: Unrated.HINTS}
    for _ in range(2):
        account.profile.count(record)
    mia, creatures = (
        account.progress("Mia"),
        [card for card in record.game.view(0).captured(0) if card.creature],
    )
    assert mia.rating is None and mia.trophies == {"easy": record.id} and mia.next_level == "gentle"
    assert {card.name: mia.album[card.name].times for card in creatures} == Counter(
        card.name for card in creatures
    )
    earned = earned_in(record, mia)
    assert earned["New trophy"] == ["Pip"] and len(earned[NEW_CARDS]) == len(mia.album)
    assert not earned_in(played("Mia", "easy"), mia)


def test_what_a_stand_in_or_the_lessons_won_earns_no_trophy_or_feat(account):
    won = finished(played("Mia", "easy", moves=0), "hard")
    assert feats_in(won, 0)
    account.profile.count(stood_in(won, 0))
    mia = account.progress("Mia")
    assert not (mia.album or mia.trophies or mia.feats)
    account.profile.count(replace(won, id="guided", terms=Terms(guided=True)))
    mia = account.progress("Mia")
    assert mia.album and not (mia.trophies or mia.feats)


def test_each_feat_needs_just_what_it_says():
    def caught(kind, cards, target="Bats", chance=0.9, hit=True):
        aimed = next(each for each in STANDARD_DECK.cards if each.short == target)
        return Attacked(0, Capture(aimed, kind, (1 << cards) - 1, 0), (), 0, 0, 0, chance, hit)

    def feats(*attacks):
        won.attacks_by = lambda seat: attacks
        return set(feats_in(won, 0))

    won, clean = finished(played("Mia", "easy", moves=0), "hard"), {"bare_hands", "no_miss"}
    assert feats(caught(STRIKE, 5), caught(STOMP, 4, chance=0.13), caught(SCREAM, 1)) == clean
    assert feats(*2 * [caught(STRIKE, 6), caught(STOMP, 5), caught(SCREAM, 1, chance=0.125)]) - clean == {
        "six_strike",
        "five_stomp",
        "all_rounder",
        "long_shot",
    }
    assert feats(caught(STRIKE, 6, hit=False), caught(STOMP, 1, "Sword")) == set()
    assert feats(caught(STRIKE, 1, "Blue")) - clean == {"dragon"}
    dragons = caught(STRIKE, 1, "Blue"), caught(STRIKE, 1, "Orange")
    assert feats(*dragons) - clean == {"dragon", "both_dragons"}
    won.seats[1] = Seat("hard", built_in()["hard"])
    assert "master" in feats(*dragons)
    won.help[0] = Unrated.HINTS
    assert "master" not in feats(*dragons)
