"""Compiles the engine and the bots with mypyc: by the system's C compiler, or else by Zig's from PyPI.

If mypyc or the compiler fails, the install goes on uncompiled, and `dragonwood --version` says why.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import traceback
import zlib
from importlib.util import find_spec
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build import build
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

MARK = b"# Compiled by mypyc."  # the first line of each module to compile
SOURCES = sorted(
    path.as_posix()
    for package in ("dragonwood_tui/engine", "ai", "tournaments")
    for path in Path(package).rglob("*.py")
    if path.read_bytes().startswith(MARK)
)
STAMP = Path("dragonwood_tui/engine/_stamp.py")
COMPILE_LATER = bool(os.environ.get("DRAGONWOOD_COMPILE_LATER"))  # set by scripts/checkout.py
HEADERS = Path(sysconfig.get_path("include"))
SEE_HOW = "To see how, install it with --verbose, or read .venv/compile.log after scripts/play"
FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds differently from Python, and would change bots' moves
    "-fvisibility=hidden",  # lets the many small functions be inlined
]
MYPY = "mypy>=2.5,<3"
ZIG = "ziglang>=0.15.2,<0.18"  # bounded because each release of Zig may change its flags
ZIG_MACHINES = {
    "linux": ("x86_64", "aarch64", "armv7l", "i686"),
    "darwin": ("x86_64", "arm64"),
    "win32": ("amd64", "arm64"),
}


def has_compiler() -> bool:
    """Whether a C compiler really works. A Mac may have `cc` but no compiler, or `gcc` no libc headers."""
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        command = build_ext(Distribution({"ext_modules": [Extension("probe", [str(probe)])]}))
        command.build_lib = command.build_temp = folder
        try:
            command.ensure_finalized()
            command.run()
        except Exception:  # each platform has its own way to say "no compiler"
            return False
    return True


def choose_compiler() -> tuple[str, str]:
    """Return the compiler to use, "system" or "zig"; or else "" and the reason why there is none."""
    if COMPILE_LATER:
        return "", "it has not been compiled yet. scripts/play does that in the background"
    if os.environ.get("DRAGONWOOD_INTERPRETED"):
        return "", "it was installed with DRAGONWOOD_INTERPRETED set"
    if not (HEADERS / "Python.h").exists():
        debian = f"python{sysconfig.get_python_version()}-dev"
        return "", (
            f"Python's headers were missing. Install them ({debian} on Debian or Ubuntu, "
            "python3-devel on Fedora), and then Dragonwood again"
        )
    if has_compiler():
        return "system", ""
    if os.environ.get("DRAGONWOOD_NO_ZIG"):
        return "", "it was installed without a C compiler, and with DRAGONWOOD_NO_ZIG set"
    if platform.machine().lower() not in ZIG_MACHINES.get(sys.platform, ()):
        return "", "it was installed without a C compiler, on a kind of machine that needs its own"
    return "zig", ""


def write_stamp(path: Path, why_not: str) -> None:
    """Write the sources' checksums as a module. It is compiled too, so a stale binary can be detected."""
    checksums = {name: zlib.crc32(Path(name).read_bytes()) for name in SOURCES}
    path.write_text(f"CHECKSUMS: dict[str, int] = {checksums!r}\nWHY_NOT_COMPILED = {why_not!r}\n")


def zig_command(extension: Extension, output: str) -> list[str]:
    """Return the command that compiles an extension with Zig. Python's own flags suit another compiler."""
    # Zig would build for this very processor, but an environment may be shared with older ones.
    flags = ["-shared", "-O3", "-s", "-mcpu=baseline", "-DNDEBUG", "-fwrapv", "-w", *FLAGS]
    flags += [f"-I{folder}" for folder in (HEADERS, *extension.include_dirs)]
    if sys.platform == "win32":
        if sys.maxsize > 2**32:
            flags.append("-DMS_WIN64")  # older headers work this out only under Microsoft's compiler
        flags.append(str(Path(sys.base_prefix, "libs", f"python{sysconfig.get_config_var('VERSION')}.lib")))
    elif sys.platform == "darwin":
        flags += ["-undefined", "dynamic_lookup"]
    else:
        flags += ["-idirafter", str(HEADERS.parent)]  # where Debian keeps the real pyconfig.h
    return [sys.executable, "-m", "ziglang", "cc", *extension.sources, *flags, "-o", output]


class CleanBuild(build):
    """Builds into empty folders. Setuptools would pack all that an earlier build left, deleted files too."""

    def run(self) -> None:
        """Remove the earlier builds' output, and then build."""
        for pattern in ("lib*", "bdist.*"):
            for folder in Path(self.build_base).glob(pattern):
                shutil.rmtree(folder)
        super().run()


class SharedFolder(build_py):
    """Lets `ai` share its folder with PyPI's package of that name, so that no file belongs to both."""

    def run(self) -> None:
        """Make `ai` a namespace package, with a mark for type checkers on each of its parts instead."""
        super().run()
        folder = Path(self.build_lib, "ai")
        if not self.editable_mode and folder.exists():
            for shared in ("__init__.py", "py.typed"):
                (folder / shared).unlink()
            for part in {path.stem for path in folder.iterdir()}:
                (folder / part).mkdir(exist_ok=True)
                (folder / part / "py.typed").touch()


class OptionalBuild(build_ext):
    """Builds the extensions if it can, and otherwise lets the install go on interpreted."""

    def run(self) -> None:
        """Build; on any failure, remove the partial output and record why in the stamp."""
        built = Path(self.build_lib)
        try:
            super().run()
        except Exception as error:  # whatever went wrong, the interpreted build still works
            print(f"Not compiled, so Dragonwood will run interpreted: {error}", file=sys.stderr)
            for extension in self.extensions:
                (built / self.get_ext_filename(extension.name)).unlink(missing_ok=True)
            self.extensions = []
            why = f"the {COMPILER} compiler failed. {SEE_HOW}"
            for stamp in (STAMP, built / STAMP):
                if stamp.exists():
                    write_stamp(stamp, why)

    def build_extensions(self) -> None:
        """Compile with the system's compiler, or else with Zig's."""
        if COMPILER == "system":
            super().build_extensions()
            return
        if not find_spec("ziglang"):
            raise ModuleNotFoundError(f"a build without isolation needs a C compiler, or {ZIG}")
        with tempfile.TemporaryDirectory() as cache:
            environ = os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}
            for extension in self.extensions:
                output = self.get_ext_fullpath(extension.name)
                Path(output).parent.mkdir(parents=True, exist_ok=True)
                subprocess.run(zig_command(extension, output), env=environ, check=True)


def extensions() -> list[Extension]:
    """Translate the marked modules to C with mypyc, and return the extensions to build, if any."""
    if {"sdist", "egg_info", "dist_info"} & set(sys.argv):
        return []
    if COMPILE_LATER and STAMP.exists():  # it may say why an earlier compile failed
        return []
    write_stamp(STAMP, WHY_NOT)
    if not COMPILER:
        print(f"Dragonwood will run interpreted: {WHY_NOT}.", file=sys.stderr)
        return []
    options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    try:
        from mypyc.build import mypycify

        modules = mypycify(
            [*options, str(STAMP), *SOURCES], debug_level="0", group_name="dragonwood_tui.native"
        )
    except (Exception, SystemExit):  # mypyc exits when it cannot translate something
        traceback.print_exc()
        write_stamp(STAMP, f"mypyc failed. {SEE_HOW}")
        return []
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args += [*FLAGS, "-Wno-error", "-finline-limit=1000"]
    return modules


COMPILER, WHY_NOT = choose_compiler()
setup(
    ext_modules=extensions(),
    cmdclass={"build": CleanBuild, "build_py": SharedFolder, "build_ext": OptionalBuild},
    # Installers put these in the build's own environment, which they then throw away.
    setup_requires={"": [], "system": [MYPY], "zig": [MYPY, ZIG]}[COMPILER],
)
