"""Exact odds over a grid of inputs and house rules, in this process or on any executor."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from itertools import product
from math import inf, prod
from time import perf_counter

from astragal.analysis.house_rules import named
from astragal.analysis.ranges import read_values
from astragal.analysis.subjects import Chances, Subject
from astragal.analysis.swept import Cell, Sweep
from astragal.errors import Refusal, TooCostly, quote, spelled
from astragal.rules.actions import Inputs
from astragal.rules.inputs import Value

MOST_CELLS = 100_000
MOST_CHANCES = 2_000_000
# The cells of a chunk share the solver's work, and hold on to it.
LARGEST_CHUNK = 1_000
CHUNKS = 32
# About what it takes to start the workers, in seconds.
START_UP = 0.4

Axes = dict[str, tuple[Value, ...]]
Solving = Generator[Chances, None, None]


def read_axes(subject: Subject, given: Mapping[str, object]) -> Axes:
    axes = {name: read_values(subject, name, raw, MOST_CELLS) for name, raw in named(given).items()}
    for name, parameter in subject.parameters.items():
        if parameter.required and name not in axes:
            example = "a number or a range" if parameter.input.shape == "number" else "a value"
            raise Refusal(f"{quote(subject.name)} needs {name}; give it {example}.")
    if (size := prod(map(len, axes.values()))) > MOST_CELLS:
        shape = " × ".join(f"{len(values):,}" for values in axes.values() if values[1:])
        raise TooCostly(
            f"That is {shape} = {size:,} cells; narrow a range to keep to {MOST_CELLS:,}."
        )
    return axes


def sweep(
    subject: Subject,
    given: Mapping[str, object],
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Sweep:
    """The first input changes slowest. `progress` is told the cells done, and their number."""
    _check_means(executor, workers)
    axes = read_axes(subject, given)
    grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    solving = _on(executor, subject, grid) if executor else _quickest(subject, grid, workers)
    cells: list[Cell] = []
    room = MOST_CHANCES
    with closing(solving):
        for inputs, odds in zip(grid, solving, strict=True):
            cells.append(Cell(inputs, odds))
            if (room := room - len(odds)) < 0:
                raise _too_many_chances()
            if progress:
                progress(len(cells), len(grid))
    return Sweep(subject, axes, cells)


def _check_means(executor: object, workers: object) -> None:
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise Refusal(
            f"The executor cannot be {quote(repr(executor))}; give one from concurrent.futures."
        )
    if workers is not None and (type(workers) is not int or not 1 <= workers <= 1024):
        raise Refusal(f"The workers cannot be {quote(repr(workers))}; give 1 to 1,024.")
    if executor is not None and workers is not None:
        raise Refusal("An executor has workers of its own; leave out one of the two.")


def _too_many_chances() -> TooCostly:
    return TooCostly(
        f"That sweep holds more than {MOST_CHANCES:,} chances; narrow a range, or compare the "
        "total with a target, as in {n}d6 >= 20."
    )


def _here(subject: Subject, grid: Sequence[Inputs]) -> Iterator[Chances]:
    for start in range(0, len(grid), LARGEST_CHUNK):
        solve = subject.solver()
        for inputs in grid[start : start + LARGEST_CHUNK]:
            try:
                yield solve(inputs)
            except Refusal as refusal:
                if inputs:
                    where = " ".join(f"{name}={spelled(value)}" for name, value in inputs.items())
                    refusal.args = (f"At {where}: {refusal}",)
                raise


def solve_chunk(subject: Subject, chunk: Sequence[Inputs]) -> list[Chances]:
    solved, room = [], MOST_CHANCES
    for odds in _here(subject, chunk):
        solved.append(odds)
        if (room := room - len(odds)) < 0:
            raise _too_many_chances()
    return solved


def _on(
    executor: Executor, subject: Subject, grid: Sequence[Inputs], chunks: int = CHUNKS
) -> Solving:
    size = min(LARGEST_CHUNK, -(-len(grid) // chunks))
    futures = []
    try:
        for start in range(0, len(grid), size):
            futures.append(executor.submit(solve_chunk, subject, grid[start : start + size]))
        for future in futures:
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()


def _quickest(subject: Subject, grid: Sequence[Inputs], count: int | None) -> Solving:
    """Starts here, and hands over once what is left looks worth the workers' start."""
    began = perf_counter()
    for done, odds in enumerate(_here(subject, grid), 1):
        yield odds
        spent, left = perf_counter() - began, len(grid) - done
        if count != 1 and left > 1 and spent > START_UP / 2 and spent * left > done * START_UP * 2:
            # Imported here so that a small sweep does not load psutil.
            from astragal.analysis.workers import Budget, Workers, cores

            if (count := count or cores()) > 1:
                # Each cell has the solver's own budget.
                budget = Budget(seconds=inf, megabytes=2_000)
                workers = Workers(count, budget, most_waiting=MOST_CELLS, background=False)
                try:
                    yield from _on(workers, subject, grid[done:], count * 8)
                finally:
                    workers.shutdown(cancel_futures=True)
                return
