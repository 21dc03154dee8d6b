"""The README and docs/ say what is so. docs/contributing.md gives the conventions."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from markdown_it import MarkdownIt

from astragal.cli import main
from astragal.cli.commands import astragal
from astragal.cli.usage import refuse_stray_options
from astragal.errors import Refusal
from astragal.table import database

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
ABOUT_THE_SCREEN = ("players", "gm", "designers", "hosting", "by-post", "house-rules", "lab")
MARKDOWN = MarkdownIt("commonmark").enable("table")
TOKENS = {page: MARKDOWN.parse(page.read_text(encoding="utf-8")) for page in PAGES}
COMMAND = re.compile(
    r"(?:^|exec |&& |\| |\$\()\s*(?:\w+=\S+ )*"
    r"(?:(?:\S*[/\\])?astragal (?=[a-z-])|(?P<start>scripts/start)\b)(?P<rest>.*)"
)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def spans(page):
    return [span for token in TOKENS[page] for span in token.children or ()]


def fences(page):
    """Each block, with the file's name that stands alone on the line above it, if any."""
    tokens = TOKENS[page]
    for place, token in enumerate(tokens):
        if token.type == "fence":
            caption = re.fullmatch(r"`([\w/.-]+\.\w+)`:?", tokens[place - 2].content)
            yield token, caption and caption[1]


def examples(language):
    """A named Python file is a module: tests/test_new_games.py plays the game that they make."""
    return [
        pytest.param(page, block.content, id=f"{name_of(page)}:{block.map[0] + 1}")
        for page in PAGES
        for block, file in fences(page)
        if block.info == language and not file
    ]


def command_lines():
    """What follows `astragal` in each piece of code that no other test here runs."""
    for page in PAGES:
        code = [span.content for span in spans(page) if span.type == "code_inline"]
        for block, _ in fences(page):
            if block.info not in ("console", "python"):
                code += re.sub(r"\\\n|\n +(?=\[)", " ", block.content).splitlines()
        for found in filter(None, map(COMMAND.search, code)):
            line = "serve" * bool(found["start"]) + re.split(r" [#<>] |\)\"", found["rest"])[0]
            yield pytest.param(line.strip(), id=f"{name_of(page)}: {' '.join(line.split()[:5])}")


def parse(line):
    """Reads a command as the program would, and runs nothing. A synopsis has no real values."""
    name, *words = shlex.split(line)
    if name.startswith("-"):
        command, words = astragal, [name, *words]
    else:
        command = astragal.commands[name]
    context = click.Context(command, help_option_names=["-h", "--help"])
    known = {flag for option in command.get_params(context) for flag in option.opts}
    assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words))) <= known
    if command is astragal or "--help" in words or re.search(r"\[|(?<![\w$])[A-Z]+\b", line):
        return
    with command.make_context(name, words) as context:
        refuse_stray_options(context.params.get("words", ()), context)


def matches(shown, printed):
    pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
    return bool(re.fullmatch(pattern, printed, re.DOTALL))


def anchors(page):
    """As GitHub makes them."""
    tokens = TOKENS[page]
    headings = [tokens[n + 1] for n, token in enumerate(tokens) if token.type == "heading_open"]
    titles = ["".join(span.content for span in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each relative link's file and anchor."""
    for span in spans(page):
        address = span.attrs.get("href") or span.attrs.get("src")
        if address and not re.match(r"\w+:", address):
            path, _, anchor = unquote(address).partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.fixture
def folder(page, tmp_path, monkeypatch):
    """Stands in for a checkout, with the page's files in it and no campaigns."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for block, file in fences(page):
        if file and not file.startswith("/"):
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(block.content, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(database, "default_path", lambda: tmp_path / "astragal.sqlite")
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    digits = sys.get_int_max_str_digits()
    yield
    sys.set_int_max_str_digits(digits)


@pytest.mark.parametrize(("page", "session"), examples("console"))
def test_a_command_prints_what_is_shown(page, session, folder, capsys):
    before, *commands = re.split(r"(?m)^\$ ", session)
    assert before == "", "A console block starts with “$ ”; commands alone go in an sh block."
    for command in commands:
        line, _, shown = command.partition("\n")
        program, *words = shlex.split(line, comments=True)
        assert program in ("astragal", ".venv/bin/astragal")
        status, (printed, complaint) = main(words), capsys.readouterr()
        assert status == 0, complaint
        assert not shown or matches(shown, printed), f"{line} prints:\n{printed}"


@pytest.mark.parametrize(("page", "code"), examples("python"))
def test_a_python_example_runs(page, code, folder):
    exec(compile(code, name_of(page), "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("line", list(command_lines()))
def test_a_command_that_is_not_run_parses(line):
    parse(line)


@pytest.mark.parametrize(
    "line", ["surf", "serve --wifi", "serve --port many", "backup --database", "roll N [--sed N]"]
)
def test_a_wrong_command_would_be_caught(line):
    with pytest.raises((KeyError, AssertionError, Refusal, click.UsageError)):
        parse(line)


def test_only_dots_stand_for_other_output():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not matches("a\n...\nd\n", "a\nb\nd\ne\n")
    assert not matches("1.5\n", "125\n")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), f"{name_of(file)} has no #{anchor}"


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for file, _ in links(ROOT / "README.md")} == {ROOT / "README.md"}


def test_bold_words_are_on_the_screen():
    files = [file for kind in ("py", "html") for file in ROOT.glob(f"src/**/*.{kind}")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    bold = set()
    for name in ABOUT_THE_SCREEN:
        text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
        bold |= {" ".join(words.split()) for words in re.findall(r"\*\*(.+?)\*\*", text, re.DOTALL)}
    assert {words for words in bold if words not in source} == set()
