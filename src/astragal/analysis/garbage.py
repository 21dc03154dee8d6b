"""The garbage collector, in a process that runs for long."""

import gc


def collect_briefly() -> None:
    """Call once all is loaded. Odds and pages make many small objects and few cycles, and a
    collection stalls every table while it looks through them.

    So the old are seldom looked at. The young must be, often: Python counts what is made less what
    is freed, so under a high threshold all that pages keep would come to be young at once.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(1_000, 1, 10_000)
