"""Building and installing. scripts/check_install.py does whole installs."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.support import errors
from dragonwood_tui.support.version import AI_PARTS, build_id
from tests.harness.building import (
    call_build_hook,
    print_both_ais,
    print_build_after_compiled_files_appear,
    print_build_in_use,
    print_why_interpreted,
)
from tests.harness.patching import calling
from tests.rigging import ROOT

SMALL_PACKAGE = [
    f"dragonwood_tui/{name}.py"
    for name in (
        *("__init__", "engine/__init__", "engine/build", "support/__init__", "support/version"),
        *("support/processes/__init__", "support/processes/namesakes"),
    )
]
PACKAGES = ("dragonwood_tui", "ai", "saves", "tournaments")
CHOICES = ("CC", "DRAGONWOOD_INTERPRETED", "DRAGONWOOD_NO_ZIG")


@pytest.mark.skipif(not COMPILED, reason="there is nothing compiled to go stale")
def test_compiled_files_that_appear_are_used_only_by_processes_that_start_later(tmp_path):
    for name in ("dragonwood_tui", "ai", "tournaments"):
        shutil.copytree(ROOT / name, f"built/{name}")
    shutil.copytree("built", "playing", ignore=shutil.ignore_patterns("*.so"))
    assert python(print_build_after_compiled_files_appear, tmp_path / "playing", "built") == ".py 5"
    assert python(print_build_in_use, tmp_path / "playing") == ".so 5"


@pytest.mark.skipif(not COMPILED, reason="there is nothing compiled to go stale")
def test_an_edited_source_is_never_shadowed_by_its_compiled_module(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / name)
    assert python(print_build_in_use, tmp_path) == ".so 5"
    source = tmp_path / "dragonwood_tui" / "engine" / "game.py"
    source.write_text(source.read_text().replace("OPENING_HAND: Final = 5", "OPENING_HAND: Final = 6"))
    assert python(print_build_in_use, tmp_path) == ".py 6"


@pytest.fixture
def source():
    """Just enough of a checkout to be built."""
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE", "scripts/setup", *SMALL_PACKAGE):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, name)


def python(function, *arguments, **environ):
    """Call a function in a new process, and return the last line that it prints."""
    clean = {name: value for name, value in os.environ.items() if name not in (*CHOICES, "PYTHONPATH")}
    done = subprocess.run(calling(function, *arguments), env=clean | environ, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("environ", "missing", "asks"),
    [
        ({"CC": "no-such-compiler"}, "", True),
        ({"CC": "false"}, "", True),
        ({"CC": "false", "DRAGONWOOD_NO_ZIG": "1"}, "", False),
        ({"CC": "false", "DRAGONWOOD_INTERPRETED": "1"}, "", False),
        ({"CC": "false"}, "headers", False),
        pytest.param(
            {}, "", False, marks=pytest.mark.skipif(not shutil.which("gcc"), reason="needs a compiler")
        ),
    ],
    ids=["absent", "broken", "declined", "interpreted", "no headers", "present"],
)
def test_the_build_asks_for_zig_only_where_it_is_the_way_to_compile(source, environ, missing, asks):
    assert ("ziglang" in python(call_build_hook, missing, "get_requires_for_build_wheel", **environ)) == asks


@pytest.mark.parametrize(
    ("environ", "missing", "why"),
    [
        ({"CC": "false", "DRAGONWOOD_NO_ZIG": "1"}, "", "with DRAGONWOOD_NO_ZIG set"),
        ({}, "headers", f"Install them (python3.{sys.version_info.minor}-dev on Debian"),
        ({"CC": "false"}, "zig", "the zig compiler failed"),
        ({"CC": "false"}, "mypyc", "mypyc failed"),
        ({"DRAGONWOOD_COMPILE_LATER": "1"}, "", "has not been compiled yet"),
    ],
    ids=["declined", "no headers", "failed", "no mypyc", "later"],
)
def test_an_interpreted_install_says_why(source, environ, missing, why):
    wheel = python(call_build_hook, missing, "build_wheel", ".", **environ)
    shutil.unpack_archive(wheel, "installed", "zip")
    assert why in python(print_why_interpreted, "installed")


def test_source_that_mypyc_refuses_is_installed_interpreted(source):
    Path("dragonwood_tui/engine/wrong.py").write_text("# Compiled by mypyc.\ndef (")
    shutil.unpack_archive(python(call_build_hook, "", "build_wheel", ".", CC="false"), "installed", "zip")
    assert "mypyc failed" in python(print_why_interpreted, "installed")


def test_an_install_has_every_file_of_the_packages_and_nothing_from_an_earlier_build(source):
    for name in PACKAGES:
        made = shutil.ignore_patterns("*.so", "__pycache__", "_stamp.py", ".*")
        shutil.copytree(ROOT / name, name, ignore=made, dirs_exist_ok=True)
    shutil.copy(ROOT / "MANIFEST.in", ".")
    wanted = {path.as_posix() for name in PACKAGES for path in Path(name).rglob("*") if path.is_file()}
    sdist = python(call_build_hook, "", "build_sdist", ".", DRAGONWOOD_INTERPRETED="1")
    shutil.unpack_archive(sdist)
    os.chdir(sdist.removesuffix(".tar.gz"))
    for folder in ("lib", f"bdist.{sysconfig.get_platform()}/wheel"):
        Path("build", folder, "ai").mkdir(parents=True)
        Path("build", folder, "ai/deleted.py").touch()
    with zipfile.ZipFile(
        python(call_build_hook, "", "build_wheel", ".", DRAGONWOOD_INTERPRETED="1")
    ) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall("installed")
    parts = {name.split("/")[1].removesuffix(".py") for name in packed if name.startswith("ai/")}
    assert parts == set(AI_PARTS.split())
    added = {"dragonwood_tui/engine/_stamp.py", *(f"ai/{part}/py.typed" for part in parts)}
    assert packed == (wanted | added) - {"ai/__init__.py", "ai/py.typed"}

    # So it can share the name `ai` with a script's own file, and the folder with another distribution.
    for theirs in ("scripts/ai.py", "installed/ai/__init__.py"):
        Path("scripts").mkdir(exist_ok=True)
        Path(theirs).write_text("THEIRS = 7\n")
        Path("installed/ai/models.py").touch()
        assert python(print_both_ais, "installed", Path(theirs).parts[0]) == f"7 {build_id()}"


def test_setup_says_what_to_install_where_python_lacks_venv(source):
    Path("ensurepip.py").write_text("raise ImportError")  # found first, from the checkout's folder
    done = subprocess.run("scripts/setup", env=os.environ | {"PYTHON": sys.executable}, capture_output=True)
    assert done.returncode == 1 and not Path(".venv").exists()
    assert f"apt install python3.{sys.version_info.minor}-venv" in done.stderr.decode()


@pytest.mark.parametrize(
    ("marker", "installer", "command"),
    [
        ("uv-receipt.toml", "uv", ["uv", "tool", "install", "--force"]),
        ("pipx_metadata.json", "uv", ["pipx", "install", "--force"]),
        ("pyvenv.cfg", "uv", ["uv", "pip", "install", "--python", sys.executable]),
        ("pyvenv.cfg", "pip", [sys.executable, "-m", "pip", "install"]),
    ],
)
def test_the_advice_for_an_extra_fits_the_install_and_keeps_the_others(
    monkeypatch, marker, installer, command
):
    checkout, record = Path("Ann's copy").absolute(), Path("site-packages/dragonwood_tui-1.dist-info")
    checkout.mkdir()
    record.mkdir(parents=True)
    Path(marker).touch()
    (record / "INSTALLER").write_text(f"{installer}\n")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "prefix", ".")
        patch.setattr(sys, "path", [str(record.parent.absolute()), sysconfig.get_path("stdlib")])
        patch.setattr(errors, "find_spec", lambda library: library == "cma")
        for origin, target in [
            ({"url": checkout.as_uri(), "dir_info": {}}, [f"{checkout}[ssh,tune]"]),
            (
                {"url": checkout.as_uri(), "dir_info": {"editable": True}},
                ["--editable", f"{checkout}[ssh,tune]"],
            ),
            ({"url": "file:///gone", "dir_info": {}}, [".[ssh,tune]"]),
            ({"url": "file:///repo", "vcs_info": {}}, ["dragonwood-tui[ssh,tune] @ git+file:///repo"]),
        ]:
            (record / "direct_url.json").write_text(json.dumps(origin))
            assert shlex.split(errors.missing_extra("ssh").partition("un: ")[2]) == command + target


def test_every_extra_for_users_has_its_advice():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(errors.LIBRARIES) == set(declared) - {"dev", "bench"}
