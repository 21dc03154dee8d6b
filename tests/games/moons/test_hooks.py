"""Each Moon move, Anima and implant is defined in one place, and the core names none of them."""

import ast
import re

import pytest

from astragal.games.moons import GAME
from astragal.games.moons.anima import Anima
from astragal.games.moons.implants import SAMPLES
from astragal.games.moons.playbooks.parts import MoonMove

MOON_MOVES = [each for each in GAME.abilities if isinstance(each, MoonMove)]
ANIMAS = [each for each in GAME.abilities if isinstance(each, Anima)]
SOURCES = {
    str(path.relative_to(GAME.folder)): path.read_text(encoding="utf-8")
    for pattern in ("*.py", "*.html", "boxes.toml", "implants.toml")
    for path in GAME.folder.rglob(pattern)
    if path.name != "tactics.py"  # it plays the players, who do name their moves
}
HOMES = (
    [(move.id, {move.id, move.name}, f"playbooks/{move.moon}.py") for move in MOON_MOVES]
    + [(a.id, {a.id, a.name, a.animal}, ("animals.py", "night_folk.py")) for a in ANIMAS]
    + [(id, {id, design.name}, "implants.toml") for id, design in SAMPLES.items()]
)


def words_of(file):
    """A module's strings and constants, which are all that could name an ability."""
    if not file.endswith(".py"):
        return {SOURCES[file]}
    nodes = list(ast.walk(ast.parse(SOURCES[file])))
    strings = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return strings | {n.id.lower() for n in nodes if isinstance(n, ast.Name) and n.id.isupper()}


WORDS = {file: words_of(file) for file in SOURCES}


def names(file, name):
    """An id must be a whole string or a constant; a title counts anywhere in one."""
    if name.islower():
        return name in WORDS[file] or f"[{name}]" in SOURCES[file]
    return any(re.search(rf"\b{re.escape(name)}\b", words) for words in WORDS[file])


def test_the_book_has_this_many():
    assert (len(MOON_MOVES), len(ANIMAS), len(SAMPLES)) == (16, 15, 10)


@pytest.mark.parametrize(("id", "called", "home"), HOMES, ids=[id for id, *_ in HOMES])
def test_only_its_own_file_names_it(id, called, home):
    (file,) = [file for file in SOURCES if any(names(file, name) for name in called)]
    assert file in home


def test_the_core_roll_imports_no_ability():
    def imports(module):
        tree = ast.parse(SOURCES[f"{module}.py"])
        for node in (n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)):
            if node.module == "astragal.games.moons":
                yield from (alias.name for alias in node.names)
            elif node.module.startswith("astragal.games.moons."):
                yield node.module.removeprefix("astragal.games.moons.").replace(".", "/")

    core, todo = set(), ["rolling", "moves", "declaring", "basic_moves", "aftermath"]
    while todo:
        core.add(module := todo.pop())
        todo += set(imports(module)) - core
    assert {"harm", "red", "leaning", "choices"} <= core
    assert not core & {"animals", "night_folk", "anima", "adjustments", "implants"}
    assert not [module for module in core if module.startswith("playbooks")]
