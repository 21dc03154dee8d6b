"""What `sweep` does, once its flags have been read."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from astragal import api
from astragal.analysis.sweeps import sweep
from astragal.cli.roll_and_odds import print_any_size_of_number
from astragal.cli.rows import print_rows
from astragal.errors import Refusal


def run_sweep(
    words: Sequence[str],
    depth: int | None,
    workers: int | None,
    exact: bool,
    as_csv: bool,
    as_json: bool,
) -> None:
    if as_csv and as_json:
        raise Refusal("--csv and --json both say what to print; keep one.")
    if not " ".join(words).strip():
        raise Refusal(
            "There is nothing to sweep; give a roll and a range, as in d6 check pool=1..10."
        )
    what, inputs = api.take_inputs(words)
    subject = api.sweep_subject(what, depth)
    with _progress() as progress:
        swept = sweep(subject, inputs, workers=workers, progress=progress)
    print_any_size_of_number()
    if as_json:
        print(swept.to_json())
    elif as_csv:
        print(swept.to_csv(exact), end="")
    else:
        title, headings, *lines = swept.to_table(exact).split("\n")
        print_rows([[(title, "bold")], [(headings, "dim")], *([line] for line in lines)])


@contextmanager
def _progress() -> Iterator[Callable[[int, int], object] | None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Sweeping", total=None)
        yield lambda done, cells: bar.update(task, completed=done, total=cells)
