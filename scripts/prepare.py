"""Makes or mends .venv, and installs Astragal into it, with an extra if one is named.

The starters run this with whichever Python they find, so it uses only the standard library.
"""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Unlike .venv itself, this folder changes when the system's Python is upgraded under it.
PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'))"
SOUND = "import sys; sys.exit(sys.version_info < (3, 11) or sys.prefix == sys.base_prefix)"


def prepare(extra: str) -> None:
    # An installation holds the folder's path, so one that has been moved is made again.
    wanted = sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest().encode()
    name = f"astragal-installed-{extra or 'plain'}"
    if (found := packages()) and (found / name).is_file() and (found / name).read_bytes() == wanted:
        return
    say("Installing what Astragal needs into .venv. This happens once, and can take a few minutes.")
    if not (found and has_pip()):
        found = make_venv()
    install(extra)
    shorten_link(found)
    (found / name).write_bytes(wanted)


def packages() -> Path | None:
    """Where .venv keeps them, if its Python still runs."""
    said = ask("-c", f"{PACKAGES}; {SOUND}")
    return Path(said.strip()) if said else None


def has_pip() -> bool:
    """A .venv that another tool made has none, and is given it."""
    return bool(ask("-m", "pip", "install", "--help")) or bool(
        ask("-m", "ensurepip") and ask("-m", "pip", "install", "--help")
    )


def ask(*arguments: str) -> str | None:
    try:
        done = subprocess.run([PYTHON, "-I", "-X", "utf8", *arguments], capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout.decode(errors="surrogateescape")


def make_venv() -> Path:
    subprocess.run([sys.executable, "-m", "venv", "--clear", VENV])
    if (found := packages()) and has_pip():
        return found
    say(f"Python could not make {VENV}.")
    say("Close any other window that is running Astragal, move Astragal's folder to your home")
    say("folder, and start again. On Debian or Ubuntu, first install the package python3-venv.")
    sys.exit(1)


def install(extra: str) -> None:
    # A GM has no compiler, so an older wheel is better than newer source.
    flags = ["--quiet", "--disable-pip-version-check", "--prefer-binary", "--editable"]
    command = [str(PYTHON), "-m", "pip", "install", *flags, f".[{extra}]" if extra else "."]
    if subprocess.run(command, cwd=ROOT).returncode:
        say("Astragal could not install what it needs. Check that you are online, and start again.")
        say(f"If it fails again, delete {VENV} and start once more.")
        sys.exit(1)


def shorten_link(packages: Path) -> None:
    """pip writes the path to src in UTF-8, which Python 3.11 on Windows reads as something else,
    so it would lose a folder under C:\\Users\\José. A relative path is plain ASCII."""
    source = ROOT / "src"
    for link in packages.glob("*astragal.pth"):
        if not str(source).isascii():
            link.write_bytes(os.fsencode(os.path.relpath(source, packages)))


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        prepare(sys.argv[1] if sys.argv[1:] else "")
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        say(f"Astragal could not be set up: {error}.")
        sys.exit("Move its folder to your home folder, and start again.")
