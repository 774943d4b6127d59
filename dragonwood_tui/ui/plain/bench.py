"""The line-by-line game's way to tournaments and the bot editor."""

from dragonwood_tui.ui.plain.dialogue import Dialogue

HELP = "tournament: let the bots play each other, or make a bot of your own."
WORDS = (
    "tournament",
    "run",
    "results",
    "details",
    "more",
    "watch",
    "discard",
    "weights",
    "try",
    "keep",
    "forget",
)


async def obey(dialogue: Dialogue, word: str, rest: str) -> bool:
    """False if the word is not one of these, or the player is a server's guest."""
    if word not in WORDS or dialogue.account.config.names_only:
        return False
    from dragonwood_tui.ui.plain.bench_commands import bench_of  # only now, as it loads the runner

    await bench_of(dialogue).obey(word, rest)
    return True
