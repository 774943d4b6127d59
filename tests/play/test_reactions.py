"""When opponents speak."""

from itertools import pairwise
from random import Random

from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.moments.reactions import Reactions
from dragonwood_tui.play.moments.storyboard import LargeCard
from dragonwood_tui.words.cards import ON_SCREEN
from dragonwood_tui.words.cast import CAST
from dragonwood_tui.words.reactions import LADYBUG, Occasion, lines_for
from tests.play.watching import position, stomp, watch
from tests.rigging import played


def heard(record):
    """Replay a game, and return the reactions to it and the record at its end."""
    game, reactions, said = record.before(0), Reactions(Random(1)), []
    for move in record.moves:
        seen = len(game.game.log)
        game.play(read_move(game.game.board, move))
        if reaction := reactions.to(game.game.events(SPECTATOR, seen), game):
            reactions.note_shown(reaction)
            said.append(reaction)
    return said, game


def test_opponents_speak_now_and_then_in_their_own_words_and_leave_the_game_as_it_was():
    for seed in range(3):
        record = played("Ann", "easy", "easy", "hard", seed=seed)
        said, replayed = heard(record)
        opponents = [each for each in said if each.character is not LADYBUG]
        assert 3 <= len(opponents) <= record.game.turns / 5
        assert {each.name for each in opponents} <= {"Pip", "Pip 2", "Bram"}
        for each in opponents:
            assert any(each.text in lines_for(each.character, occasion) for occasion in Occasion)
        assert all(one.text != other.text for one, other in pairwise(said))
        assert replayed.game.log == record.game.log


def test_with_no_character_at_the_table_only_the_ladybug_speaks():
    said, _ = heard(played("Ann", "tuned"))
    assert {each.name for each in said} == {"Ladybug"}


def test_every_character_has_lines_of_its_own_that_name_no_card():
    sets = [lines_for(character, occasion) for character in CAST.values() for occasion in Occasion]
    lines = [line for each in sets for line in each]
    assert min(map(len, sets)) >= 2 and len(set(lines)) == len(lines)
    assert all(line.isascii() and len(line) <= 30 and not ON_SCREEN.search(line) for line in lines)


def test_a_reaction_waits_for_the_large_card_and_goes_by_itself(account):
    table, animator, clock = watch(account, position(4, 4, 4))
    stomp(table, "Blue")
    clock.run_to(LargeCard)
    assert animator.reaction is None
    list(clock.frames())
    assert animator.reaction.text in lines_for(CAST["normal"], Occasion.RIVALS_DRAGON)
    clock.step()
    assert animator.reaction is None and animator.seconds_to_next is None
