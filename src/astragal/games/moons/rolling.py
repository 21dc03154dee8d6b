"""The roll behind every move: its modifiers, then the dice, Claims and Tide."""

from typing import ClassVar

from astragal.games.moons.committing import WORLDS_CLAIMS
from astragal.games.moons.conditions import troubles
from astragal.games.moons.dice import Roll
from astragal.games.moons.leaning import PLAYERS_CLAIMS
from astragal.games.moons.moments import EDGES, Attempt
from astragal.games.moons.riding import THE_RIDE
from astragal.games.moons.sheet import BROKEN, FORMS, STATS, Changed, MoonsRulings
from astragal.rules import Modifier, Opening, Reader


class MoveRoll(Roll, frozen=True):
    """MO-09: the dice, the World's Claims, then the Ride, then the players' Claims."""

    openings: ClassVar[tuple[Opening, ...]] = (WORLDS_CLAIMS, THE_RIDE, PLAYERS_CLAIMS)


def is_wounded(world: Reader, me: Changed) -> bool:
    return me.severity(world.rulings(MoonsRulings)) == "Wounded"


def modifiers(world: Reader, me: Changed, attempt: Attempt) -> list[Modifier]:
    """MO-07, MO-08, MO-21, MO-28."""
    found = []
    if (stat := attempt.stat) in STATS:
        found.append(Modifier(STATS[stat], getattr(me, stat), "your stat"))
    if form := me.form_modifier(stat):
        found.append(Modifier(FORMS[me.form], form, "your form"))
    found += attempt.bonuses
    for edge in EDGES(me, (), attempt.move):
        if edge.amount and (edge.certain or edge.key in attempt.using):
            found.append(Modifier(edge.label, edge.amount, "your move"))
    if attempt.flank:
        found.append(Modifier("Flanked", +1, f"by {attempt.flank.name}"))
    if attempt.advantage:
        found.append(Modifier("Advantage", +1, "circumstance"))
    if attempt.obstacle:
        found.append(Modifier("Obstacle", -attempt.obstacle, "circumstance"))
    if attempt.condition and (names := troubles(me)):
        shared = bool(attempt.obstacle)
        note = "dropped: only one penalty counts" if shared else "condition"
        found.append(Modifier(", ".join(names), -1, note, dropped=shared))
    if me.harm >= BROKEN:
        found.append(Modifier("Broken", -1, "on every roll"))
    elif attempt.wounded and is_wounded(world, me):
        found.append(Modifier("Wounded", -1, "the injury interferes"))
    return found


def dice_for(modifier: int) -> str:
    return f"2d6 {'−' if modifier < 0 else '+'} {abs(modifier)}"
