from dragonwood_tui.api import built_in_bot
from dragonwood_tui.play.modes import controller_for
from dragonwood_tui.play.table.commands import Question, Work
from dragonwood_tui.words.attacks import describe_attack
from saves.record import Seat
from tests.rigging import played


class Place:
    """A controller, behind the least front end that there can be."""

    def __init__(self, account, record=None, controller=None):
        self.controller = controller or controller_for(account.start(record), account)
        self.table = self.controller.table
        self.reply = None

    @property
    def moves(self):
        return self.table.record.moves

    @property
    def scene(self):
        if self.controller.behind:
            self.controller.catch_up()
        return self.controller.scene()

    @property
    def selected(self):
        """The selected attack, with its cards and its chance."""
        return describe_attack(self.scene.view, self.scene.selection.action)

    def do(self, *commands):
        """Returns the prompt."""
        prompt = self.scene.prompt
        for command in commands:
            self.reply = self.controller.do(command)
            prompt = self.scene.prompt
        return prompt


async def finish(table):
    for _ in range(2000):
        if spec := table.bot_to_move():
            await table.play_bot(spec)
    assert table.record.over


async def settled(place, *commands):
    place.do(*commands)
    if isinstance(place.reply, Question):
        place.do(place.reply.yes)
    while isinstance(place.reply, Work):
        place.reply = await place.reply.result()
    return place.scene.prompt


def badly_played():
    record = played("random", "tuned", variants=["short_game"])
    record.seats[0] = Seat("Ann")
    return record


def let_bots_play(table):
    while spec := table.bot_to_move():
        table.act(
            table.game.actor, table.asked, built_in_bot(spec.name).choose(table.game.view(table.game.actor))
        )
