"""Installs Astragal as a user would, and has a browser roll in each game. It takes a few minutes.

.venv/bin/python scripts/check_package.py [wheel] [git]

`wheel` is built from the sdist of the working tree, and `git` is the last commit. Each goes into an
empty environment outside the checkout. It needs the dev extra, git and Chromium.
"""

import os
import subprocess
import sys
import tarfile
import venv
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from playwright.sync_api import expect, sync_playwright  # noqa: E402

from astragal.web.sockets import listen  # noqa: E402
from tests.web.browsing import FLAGS, NAME, Group, chromium, roll, tap  # noqa: E402
from tests.web.test_every_game import TABLES  # noqa: E402

# Nothing may lead the installed copy back to the checkout, or to the user's own campaigns.
CLEAN = {name: it for name, it in os.environ.items() if not name.startswith(("PYTHON", "ASTRAGAL"))}
FONTS = "Promise.all([...document.fonts].map((font) => font.load())).then((all) => all.length)"


def run(*command: str | Path, folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, env=CLEAN, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode()


def environment(folder: Path, requirement: str) -> Path:
    """Gives the folder of its commands."""
    venv.create(folder, with_pip=True)
    commands = folder / ("Scripts" if os.name == "nt" else "bin")
    run(commands / "python", "-m", "pip", "install", "--quiet", requirement, folder=folder)
    return commands


def build_wheel(folder: Path) -> str:
    tools = environment(folder / "tools", "build")
    run(tools / "python", "-m", "build", "--outdir", folder, ROOT, folder=folder)
    [sdist], [wheel] = folder.glob("*.tar.gz"), folder.glob("*.whl")
    tracked = set(run("git", "ls-files", "-z", folder=ROOT).strip("\0").split("\0"))
    with tarfile.open(sdist) as packed:
        compare(sdist, {name.partition("/")[2] for name in packed.getnames()}, tracked)
    info = "-".join(wheel.name.split("-")[:2]) + ".dist-info"
    wanted = {name.removeprefix("src/") for name in tracked if name.startswith("src/")}
    wanted |= {f"{info}/licenses/{n}" for n in tracked if "LICENSE" in n or n == "NOTICE.md"}
    with zipfile.ZipFile(wheel) as packed:
        compare(wheel, set(packed.namelist()), wanted)
    return str(wheel)


def compare(archive: Path, held: set[str], wanted: set[str]) -> None:
    if missing := wanted - held:
        sys.exit(f"{archive.name} lacks {', '.join(sorted(missing))}.")
    print(f"{archive.name}: {len(held)} files, {archive.stat().st_size / 1e6:.1f} MB", flush=True)


@contextmanager
def serving(commands: Path, folder: Path) -> Iterator[str]:
    """Gives the host's link."""
    with listen("127.0.0.1", 0) as free:
        port = str(free.getsockname()[1])
    flags = ["--no-browser", "--port", port, "--public-url", f"http://{NAME}:{port}"]
    command = [str(commands / "astragal"), "serve", "--database", "table.sqlite", *flags]
    with subprocess.Popen(command, cwd=folder, env=CLEAN, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            link = next((line for line in server.stdout if b"/host/" in line), None)
            yield link.decode().strip() if link else sys.exit("The server gave no link.")
        finally:
            server.terminate()


def roll_in_each_game(link: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        for table in TABLES:
            group = Group(browser, link)
            gm, player = group.try_it(table.game), group.join("Ana", table.character)
            missing: list[str] = []
            player.on("response", lambda r, found=missing: r.status < 400 or found.append(r.url))
            player.reload()
            player.wait_for_selector("body[data-live]")
            fonts, rolls = player.evaluate(FONTS), gm.locator("#story .roll")
            before = rolls.count()
            tap(player.locator("#act .moves"), table.roll)
            roll(player)
            expect(rolls.nth(before)).to_be_visible()
            if faults := group.faults + missing:
                sys.exit(f"{table.game}: {faults}")
            seen = " ".join(rolls.nth(before).inner_text().split())
            print(f"  {table.game}: {fonts} fonts load, and the GM sees {seen[:60]!a}", flush=True)
            group.close()


def check(source: str, folder: Path) -> None:
    requirement = build_wheel(folder) if source == "wheel" else f"git+{ROOT.as_uri()}"
    commands = environment(folder / "installed", requirement)
    version = run(commands / "astragal", "--version", folder=folder).strip()
    print(f"From {source}: {version}", flush=True)
    with serving(commands, folder) as link:
        roll_in_each_game(link)


if __name__ == "__main__":
    sources = sys.argv[1:] or ["wheel", "git"]
    if set(sources) - {"wheel", "git"} or not chromium():
        sys.exit(__doc__)
    for source in sources:
        with TemporaryDirectory(prefix="astragal ") as temporary:
            check(source, Path(temporary))
