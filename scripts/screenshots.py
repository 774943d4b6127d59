"""Make the manual's screenshots, or with a folder as its argument, one of every screen.

.venv/bin/python -m scripts.screenshots [FOLDER]
"""

import asyncio
import html
import re
import sys
import tempfile
from pathlib import Path

from scripts.scenes import SHOTS, Shot

IN_THE_MANUAL = ("table",)

# The measures of Rich's SVG: a cell's size, and how far its text's baseline lies below its top.
_CELL_WIDTH, _CELL_HEIGHT, _BASELINE = 12.2, 24.4, 18.5
_BLOCKS = {"▀": (0, 0.5), "▄": (0.5, 0.5), "█": (0, 1)}  # the top and the height of each, in cells
_TEXT_OF_BLOCKS = re.compile(r'<text (class="[^"]*") x="([^"]*)" y="([^"]*)"[^>]*>((?:[▀▄█]|&#160;)+)</text>')


async def take(shot: Shot) -> str:
    """Play a shot in a headless app, and return its screen as SVG."""
    with tempfile.TemporaryDirectory() as folder:
        app = shot.app(Path(folder))
        async with app.run_test(size=shot.size) as pilot:
            await shot.play(pilot)
            picture = app.export_screenshot(simplify=True)
        app.release_table()
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # these would fetch web fonts
    return _TEXT_OF_BLOCKS.sub(_as_rectangles, picture)


def _as_rectangles(text: re.Match[str]) -> str:
    """Draw a run of block characters as shapes, since a browser's font would leave seams between them."""
    style, left, baseline, blocks = text.groups()
    outline = ""
    for column, block in enumerate(html.unescape(blocks)):
        if block in _BLOCKS:
            top, height = (share * _CELL_HEIGHT for share in _BLOCKS[block])
            x, y = float(left) + column * _CELL_WIDTH, float(baseline) - _BASELINE + top
            outline += f"M{x:.1f} {y:.1f}h{_CELL_WIDTH}v{height}h-{_CELL_WIDTH}z"
    return f'<path {style} d="{outline}" shape-rendering="crispEdges"/>' if outline else ""


def main() -> None:
    """Write the manual's screenshots, or all of them into the folder given."""
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    for name in SHOTS if sys.argv[1:] else IN_THE_MANUAL:
        (folder / f"{name}.svg").write_text(asyncio.run(take(SHOTS[name])), "utf-8")


if __name__ == "__main__":
    main()
