"""Adds whatever has become public to surface.txt. It never takes a line away.

python -m tests.public.surface
"""

from pathlib import Path

from tests.public.atoms import NEEDS, atoms

FILE = Path(__file__).with_name("surface.txt")
HEADING = "# Each line is promised to users. Add with python -m tests.public.surface; never remove."


def promised(file=FILE):
    return set(file.read_text(encoding="utf-8").splitlines()) - {HEADING}


def broken(promises, now):
    """The promises that are no longer true."""
    needed = dict(atom.split(NEEDS) for atom in now if NEEDS in atom)

    def needs_less(promise):
        subject, _, names = promise.partition(NEEDS)
        return (
            NEEDS in promise
            and subject in needed
            and {*needed[subject].split()} <= {*names.split()}
        )

    return sorted(promise for promise in promises - now if not needs_less(promise))


def add(now, file=FILE):
    before = promised(file) if file.exists() else set()
    lines = [HEADING, *sorted(before | now)]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    return sorted(now - before)


if __name__ == "__main__":
    print(f"Added {len(add(now := atoms()))} lines.")
    if lost := broken(promised(), now):
        raise SystemExit("\n".join(["These are no longer true:", *lost]))
