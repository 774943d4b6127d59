"""Make the manual's screenshots, or with a folder as its argument, one of every screen.

.venv/bin/python -m scripts.screenshots [FOLDER]
"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from scripts.scenes import SHOTS, Shot

IN_THE_MANUAL = ("table", "table-large")


async def take(shot: Shot) -> str:
    """Play a shot in a headless app, and return its screen as SVG."""
    with tempfile.TemporaryDirectory() as folder:
        app = shot.app(Path(folder))
        async with app.run_test(size=shot.size) as pilot:
            await shot.play(pilot)
            picture = app.export_screenshot(simplify=True)
        app.release_table()
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # these would fetch fonts from the web


def main() -> None:
    """Write the manual's screenshots, or all of them into the folder given."""
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    for name in SHOTS if sys.argv[1:] else IN_THE_MANUAL:
        (folder / f"{name}.svg").write_text(asyncio.run(take(SHOTS[name])), "utf-8")


if __name__ == "__main__":
    main()
