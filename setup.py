"""Compiles the engine and the bots with mypyc. Without a C compiler the install goes on uncompiled."""

import os
import sys
import zlib
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

MARK = b"# Compiled by mypyc."  # the first line of each module to compile
SOURCES = sorted(
    path.as_posix()
    for package in ("dragonwood_tui/engine", "ai", "tournaments")
    for path in Path(package).rglob("*.py")
    if path.read_bytes().startswith(MARK)
)
STAMP = Path("dragonwood_tui/engine/_stamp.py")


class OptionalBuild(build_ext):
    def run(self) -> None:
        try:
            super().run()
        except Exception as error:  # each platform has its own way to say "no compiler"
            print(f"Not compiled, so Dragonwood will run interpreted: {error}", file=sys.stderr)
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


def extensions() -> list[Extension]:
    if os.environ.get("DRAGONWOOD_INTERPRETED") or {"sdist", "egg_info", "dist_info"} & set(sys.argv):
        return []
    from mypyc.build import mypycify

    # Compiled along with the rest, so that engine/build.py can tell which sources the binary came from.
    checksums = {name: zlib.crc32(Path(name).read_bytes()) for name in SOURCES}
    STAMP.write_text(f"CHECKSUMS = {checksums!r}\n")
    flags = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    modules = mypycify([*flags, str(STAMP), *SOURCES], debug_level="0", group_name="dragonwood_tui.native")
    if sys.platform != "win32":
        for module in modules:
            # A fused multiply-add rounds differently from Python, and would change bots' moves.
            module.extra_compile_args += ["-ffp-contract=off", "-Wno-error"]
            # These let the many small functions be inlined. Clang ignores the last.
            module.extra_compile_args += ["-fvisibility=hidden", "-finline-limit=1000"]
    return modules


setup(ext_modules=extensions(), cmdclass={"build_ext": OptionalBuild})
