import re

import pytest

from ai.coach.advice import judge
from dragonwood_tui.api import Reload
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.board import THUNDER
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.play.table.coaching import hint, judge_answer, second_thoughts
from dragonwood_tui.play.table.commands import Aim, Do, Make, Pick
from tests.ai.coach.helpers import won_game
from tests.play.seating import Place, settled
from tests.rigging import attack, played, rig, rigged
from tests.ui.driving import in_loop


@in_loop
async def test_the_tutor_asks_before_a_costly_move_and_only_then(account):
    def last_turn():
        record = rigged(
            "R5 O5 G5 B5 P5", "", names=("Ann", "eager"), landscape="Blue", owns=["Cloak", "Ogre"]
        )
        record.game.board.turns_left = 1
        return Place(account, record)

    account.choose(tutor=True)
    ann = last_turn()
    ann.do(Do.RELOAD)  # the table itself asks about this one, once
    await settled(ann, Do.RELOAD)
    assert "Blue Dragon" in ann.reply.text and ann.moves == []
    ann.do(ann.reply.yes)
    assert ann.moves == ["reload"]
    ann = last_turn()
    await settled(ann, Make(read_move(ann.scene.view.board, "stomp 1 R5 O5 G5 B5 P5")))
    assert ann.reply is None and ann.moves


@pytest.mark.usefixtures("modest_coach")
def test_a_hint_answers_every_kind_of_decision_repeats_and_is_never_a_mistake():
    whole, kinds = played("tuned", "reckless", "tuned", seed=2, variants=["full_forest"]), set()
    record = whole.before(0)
    for move in whole.moves:
        view = record.game.view(record.game.actor)
        if view.decision not in kinds or len(record.moves) % 5 == 0:
            packed = packing.pack(view)
            suggested, text, *_ = hint(packed)
            assert read_move(view.board, suggested) in view.actions()
            assert hint(packed)[:2] == (suggested, text)  # so asking again is no way to a second opinion
            assert not judge(view, read_move(view.board, suggested)).is_mistake
            assert second_thoughts(packed, suggested) == "" and judge_answer(packed, suggested)[0]
        kinds.add(view.decision)
        record.replay([move])
    assert kinds == {"turn", "wound", "discard", "pass"}


@pytest.mark.usefixtures("modest_coach")
def test_the_tutor_and_practice_say_what_is_wrong():
    game = won_game()
    packed = packing.pack(game.view(0))
    assert re.match(
        r"This move costs about \S+ of a win\. .* the Blue Dragon ", second_thoughts(packed, "reload")
    )
    good, text, _ = judge_answer(packed, "reload")
    assert not good and re.match(
        r"Better: Stomp the Blue Dragon \(>99%\) with your five 5s\. .* you would win", text
    )
    hopeless = write_move(game.board, attack(game, "Blue", "strike", "R5"))
    assert "cannot roll enough" in second_thoughts(packed, hopeless)


@pytest.mark.usefixtures("modest_coach")
@pytest.mark.parametrize("owns", [["", "Orange Ogre Glob Python"], ["Orange Ogre Glob Python", ""]])
def test_a_hint_says_when_the_game_is_lost_or_won(owns):
    game = rig("R5 G5", "R1", owns=owns)
    game.board.turns_left = 1
    assert hint(packing.pack(game.view(0))).text.endswith("no move can change who wins.")


def tempted(account):
    """Two cards have 97% on the Spiders, which are not worth them."""
    landscape = "Boar Shadow Bats Spiders"
    return Place(account, rigged("O4 G5", "R1", landscape=landscape, names=("Ann", "eager")))


@in_loop
async def test_a_hint_argues_against_the_best_chance_on_the_table(account):
    assert await settled(tempted(account), Do.HINT) == (
        "Hint: Reload. The Spiders (97%) would cost 2 cards for just 1 point. Save them for a bigger prize. "
        "Any 3 or 6 would make the Boar 50%."
    )


@in_loop
async def test_with_a_move_selected_a_hint_judges_it_and_a_second_selects_the_coachs(account):
    ann = tempted(account)
    said = await settled(ann, Aim(2), Do.HINT)
    assert said.startswith("Hint: Reloading is better.") and "The Bats (86%)" in said
    assert said.endswith("h again to switch.") and ann.scene.selection.target.short == "Bats"
    said = await settled(ann, Do.HINT)
    assert said.startswith("Hint: Reload. ") and "Bats" in said and ann.scene.selection.action == Reload()
    assert await settled(ann, Do.HINT) == said


@in_loop
async def test_a_hint_approves_of_the_coachs_own_move(account):
    ann = Place(account, rigged("R5 G5 B5 P5", "R1 G1 B2 P3 O7 O8", landscape="Ogre", names=("Ann", "eager")))
    said = await settled(ann, Aim(0), Do.HINT)
    assert said.startswith("Hint: Good choice. ") and "again" not in said


@in_loop
async def test_a_hint_judges_a_discard_only_once_the_player_has_picked_it(account):
    def owing():
        record = rigged("R5 G5 B5 P11", "R1", names=("Ann", "eager"))
        record.game.board.decision = THUNDER
        return Place(account, record)

    assert (await settled(owing(), Do.HINT)).startswith("Hint: Discard purple 11. ")
    said = await settled(owing(), Pick(0), Do.HINT)
    assert "iscarding purple 11 is" in said and "your three 5s" in said


@in_loop
async def test_a_hint_is_about_the_move_that_is_selected_when_it_arrives(account):
    ann = tempted(account)
    offload = account.offload

    async def change_of_mind(*arguments):
        account.offload = offload
        ann.do(Aim(3), Do.HINT)
        return await offload(*arguments)

    account.offload = change_of_mind
    assert "Spiders (97%)" in await settled(ann, Aim(2), Do.HINT)


@in_loop
async def test_a_second_hint_needs_no_second_search(account):
    ann = tempted(account)
    await settled(ann, Aim(2), Do.HINT)
    account.offload = None
    assert (await settled(ann, Do.HINT)).startswith("Hint: Reload. ")


@in_loop
async def test_hints_and_the_tutor_give_no_percentage_when_those_are_off(account):
    account.choose(percentages=False, tutor=True)
    said = await settled(tempted(account), Do.HINT)
    assert "The Spiders (very likely)" in said and "%" not in said
    record = rigged(
        "R5 O5 G5 B5 P5", "", names=("Ann", "eager"), landscape="Blue Bats", owns=["Cloak", "Ogre"]
    )
    record.game.board.turns_left = 1
    ann = Place(account, record)
    await settled(ann, Aim(1), Do.CONFIRM)
    assert (
        ann.reply.text.startswith("Are you sure? This move is a costly one. ") and "%" not in ann.reply.text
    )
