"""One harness for every game. It knows none by name, and excuses none.

    tour = explore(game)
    for check in CHECKS:
        check(tour)

`explore` plays the game at a real table. Each check then replays a sample of those turns that
covers every action, question and cited rule met, and raises `Fault` at the first thing wrong.
"""

from astragal.table import Act
from astragal.testing.coverage import check_coverage
from astragal.testing.exploring import Lead, explore
from astragal.testing.faults import Fault
from astragal.testing.odds import check_odds
from astragal.testing.pausing import check_interruptions, check_pausing
from astragal.testing.secrecy import check_secrets
from astragal.testing.tour import Tour
from astragal.testing.undoing import check_undo

CHECKS = (check_coverage, check_undo, check_pausing, check_interruptions, check_odds, check_secrets)

__all__ = [
    "CHECKS",
    "Act",
    "Fault",
    "Lead",
    "Tour",
    "check_coverage",
    "check_interruptions",
    "check_odds",
    "check_pausing",
    "check_secrets",
    "check_undo",
    "explore",
]
