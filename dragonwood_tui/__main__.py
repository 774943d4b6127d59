import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` looks in the working folder first, where a bot's own ai.py would be taken for our package.
    if Path(sys.path[0]) == Path.cwd() != Path(__file__).parents[1]:
        del sys.path[0]

    from dragonwood_tui.cli import main

    main()
