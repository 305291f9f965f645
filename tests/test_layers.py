"""The rooms: which may import which, and that tools and the wheel know them all."""

import ast
import pkgutil
import re
import tomllib
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import hwtts

ROOT = Path(__file__).parents[1]
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
ROOMS = [
    "core", "frontend", "vocoder", "models", "output", "synthesis", "serving", "training", "evaluation",
    "tts_cli",
]  # fmt: skip


def package_of(path):
    return ".".join(["hwtts", *path.relative_to(ROOT).parent.parts]).replace("hwtts.core", "hwtts")


def module_of(path):
    return f"{package_of(path)}.{path.stem}".removesuffix(".__init__")


MODULES = {module_of(path): path for room in ROOMS for path in sorted((ROOT / room).rglob("*.py"))}


def room_of(module):
    return ROOMS.index(MODULES[module].relative_to(ROOT).parts[0])


def imported(source, package):
    """Our modules that `source` imports anywhere: also in a function, or only for type checkers."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                home = hwtts._HOMES.get(alias.name, base) if base == "hwtts" else base
                names.append(f"{base}.{alias.name}" if f"{base}.{alias.name}" in MODULES else home)
    return {name for name in names if name.partition(".")[0] == "hwtts"}


@pytest.fixture(scope="module")
def imports():
    """The public names in `hwtts` itself load on first use, and count for whoever imports them."""
    return {
        module: imported(path.read_bytes(), package_of(path))
        for module, path in MODULES.items()
        if module != "hwtts"
    }


def test_every_form_of_import_is_seen():
    source = """
import os, hwtts.errors as errors
from hwtts import Voice, files
if TYPE_CHECKING:
    from hwtts.output import wav
def later():
    from .main import main
    from ..serving import server
"""
    wanted = ["errors", "synthesis.voice", "files", "output.wav", "tts_cli.main", "serving.server"]
    assert imported(source, "hwtts.tts_cli") == {f"hwtts.{name}" for name in wanted}


def test_imports_point_only_towards_the_earlier_rooms(imports):
    pairs = [(module, other) for module, others in imports.items() for other in others]
    assert not [(module, other) for module, other in pairs if other not in MODULES]
    assert not [(module, other) for module, other in pairs if room_of(other) > room_of(module)]


def test_no_modules_import_each_other_in_a_circle(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_the_links_for_tools_mirror_the_rooms():
    wanted = {path.name: path for path in (ROOT / "core").iterdir() if path.name != "__pycache__"}
    wanted |= {room: ROOT / room for room in ROOMS[1:]}
    links = [path for path in (ROOT / "imports" / "hwtts").iterdir() if path.name != "__pycache__"]
    assert {link.name: link.resolve() for link in links} == {
        name: path.resolve() for name, path in wanted.items()
    }
    assert not [link for link in links if link.readlink().is_absolute()]


def test_the_project_file_lists_every_room_and_package():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(ROOMS)
    assert SETUPTOOLS["package-dir"] == {package_of(ROOT / room / "__init__.py"): room for room in ROOMS}
    packages = {package_of(path) for path in MODULES.values()}
    assert sorted(SETUPTOOLS["packages"]) == sorted(packages)
    assert packages <= MODULES.keys(), "each needs an __init__.py"


def test_the_manual_lists_the_rooms_in_their_order():
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)/` \|", manual, re.MULTILINE) == ROOMS


@pytest.mark.parametrize(
    "name", ["training.prepare:prepare", "training.prepare:PrepareOptions", "evaluation.objective:evaluate"]
)
def test_names_that_a_release_documented_stay_where_they_were(name):
    assert callable(pkgutil.resolve_name(f"hwtts.{name}"))
