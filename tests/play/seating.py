from dragonwood_tui.play.controller import Controller


class Place:
    """A controller, behind the least front end that there can be."""

    def __init__(self, account, record=None, controller=None):
        self.controller = controller or Controller(account.start(record), account)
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
