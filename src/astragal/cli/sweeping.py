"""What `sweep` does, once its flags have been read."""

from collections.abc import Sequence

from astragal import api
from astragal.analysis.sweeps import sweep
from astragal.cli.progress import progress_bar
from astragal.cli.roll_and_odds import print_any_size_of_number
from astragal.cli.rows import print_rows
from astragal.cli.subjects import house_in
from astragal.errors import Refusal


def run_sweep(
    words: Sequence[str],
    depth: int | None,
    rules: str | None,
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
    subject = api.sweep_subject(what, depth, house_in(rules))
    with progress_bar("Sweeping") as progress:
        swept = sweep(subject, inputs, workers=workers, progress=progress)
    print_any_size_of_number()
    if as_json:
        print(swept.to_json())
    elif as_csv:
        print(swept.to_csv(exact), end="")
    else:
        title, headings, *lines = swept.to_table(exact).split("\n")
        print_rows([[(title, "bold")], [(headings, "dim")], *([line] for line in lines)])
