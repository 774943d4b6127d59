"""Where the editor's bots start from, and how they are saved and kept."""

import asyncio
from pathlib import Path

import pytest

from ai import specs
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.lab import drafts
from dragonwood_tui.lab.drafts import Draft, keep_bot, own_drafts
from dragonwood_tui.play.account import Account
from saves.store import Store


def new_copy():
    return Account(load_config(), Store.default())


class Answers:
    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    async def text(self, question, *_):
        self.asked.append(question)
        return self.answers.pop(0)

    confirm = text


def keep(account, bot, *answers):
    ask = Answers(*answers)
    asyncio.run(keep_bot(account, ask, account.config.bot(bot)))
    assert not ask.answers
    return " ".join(ask.asked)


@pytest.mark.parametrize("config", ["", "[bots.tuned]\nrisk = 3\nrules = [{ take = 'dragon' }]"])
def test_a_draft_of_any_bot_plays_as_that_bot_does(config):
    Path("config.toml").write_text(f"{config}\n[bots.mine]\nextends = 'cautious'\nseats.3.risk = 2\n")
    account = new_copy()
    keep(account, "reckless", "old")
    for bot in [*drafts.examples(), *account.config.bots.values()]:
        if bot.weights or bot.blank:
            draft = Draft.of(account, bot)
            assert draft.plays_as(bot) and bot.name not in [rival.name for rival in draft.rivals()]
            assert draft.bot().name == ("old" if bot.name == "old" else f"my-{bot.name}")


def test_a_draft_shows_only_what_its_bot_changes(account):
    assert Draft.of(account, account.config.bot("cautious")).reading.text.splitlines() == [
        "[bots.my-cautious]",
        'extends = "tuned"',
        'about = "My own cautious."',
        *("rules = [", "]"),
        *("wound = 9.0", "risk = -1.0", "catch_up = 0.0"),
    ]
    assert "risk" not in Draft.of(account, account.config.bot("tuned")).reading.text


def test_a_draft_is_a_config_file_and_is_tried_against_where_it_came_from(account, cli):
    draft = Draft.of(account, account.config.bot("cautious"))
    draft.save()
    assert draft.path is None
    draft.change(draft.reading.text.replace("9.0", "8  # bolder"))
    draft.save()
    assert "wound = 8" in cli("bots", "my-cautious", "--config", draft.path).out
    (again,) = own_drafts(account)
    assert "# bolder" in again.reading.text and again.state == "not kept yet"
    assert [rival.name for rival in again.rivals()][:2] == ["cautious", "tuned"]


def test_two_copies_that_type_in_one_draft_both_have_their_work_saved(account):
    draft = Draft.of(account, account.config.bot("tuned"))
    draft.change("first")
    draft.save()
    (other,) = own_drafts(new_copy())
    for each, text in ((other, "second"), (draft, "third"), (draft, "fourth")):
        each.change(text)
        each.save()
    assert {each.reading.text for each in own_drafts(account)} == {"second", "fourth"}


def test_a_second_copy_of_the_game_asks_before_it_replaces_a_kept_bot():
    first, second = new_copy(), new_copy()
    keep(first, "cautious", "my-tuned")
    assert "already have a bot called 'my-tuned'" in keep(second, "reckless", "my-tuned", False, None)
    assert load_config().bots["my-tuned"].weights == specs.built_in()["cautious"].weights
    keep(second, "reckless", "my-tuned", True)
    assert load_config().bots["my-tuned"].weights == specs.built_in()["reckless"].weights


@pytest.mark.parametrize(("name", "words"), [("easy", "already a bot"), ("a,b", "no comma")])
def test_a_name_that_cannot_be_kept_is_asked_for_again(account, name, words):
    assert words in keep(account, "cautious", name, None) and not load_config().kept
