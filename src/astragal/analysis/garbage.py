"""The garbage collector, in a process that runs for long."""

import gc


def collect_seldom() -> None:
    """Call once all is loaded. Odds and pages make many small objects and few cycles, and at
    Python's own thresholds each full collection stalls every table while it looks through the
    games' code."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 1, 300)
