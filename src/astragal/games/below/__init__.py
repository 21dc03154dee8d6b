"""20 Below: 2d10 under an Element, and damage dice that each have a wall to beat."""

from pathlib import Path

from astragal.games.below import (
    afflictions,
    attacks,
    calls,
    care,
    checks,
    conditions,
    corruption,
    dozens,
    fate,
    fights,
    gear,
    grappling,
    growth,
    harm,
    hazards,
    loci,
    maneuvers,
    npcs,
    powers,
    rests,
    scars,
    things,
    timekeeping,
)
from astragal.games.below.charts import CHARTS, TABLES
from astragal.games.below.creation import CREATION
from astragal.games.below.items import WEAPON_TABLE
from astragal.games.below.rolling import plain_check
from astragal.games.below.sheet import BelowRulings, Creature, Person
from astragal.games.below.skills import STARTING_LIST, SkillList
from astragal.games.below.tactics import BelowTactics
from astragal.games.below.terms import ROUND
from astragal.games.below.turns import Place
from astragal.rules import Game, abilities_in, actions_in

_ACTIONS = actions_in(
    attacks,
    powers,
    care,
    checks,
    maneuvers,
    fights,
    calls,
    grappling,
    harm,
    afflictions,
    dozens,
    rests,
    timekeeping,
    hazards,
    npcs,
    fate,
    things,
    gear,
    corruption,
    loci,
    scars,
    growth,
)
# These have a button only now and then, and when they do it belongs at the top.
_URGENT = (
    *(fights.join_fight, fights.bump, fate.get_back_up, care.recover, maneuvers.stand_up),
    *(grappling.escape, care.stabilize, care.stanch, fate.shrug_off, care.compose),
)

GAME = Game(
    id="below",
    name="20 Below",
    tagline="Five Elements, 2d10 and the Ki to crack a wall.",
    folder=Path(__file__).parent,
    order=4,
    records=(
        *(Person, Creature, SkillList, Place),
        *(fate.Fate, things.Thing, dozens.Dozens, corruption.Locus),
    ),
    rulings=BelowRulings,
    actions=tuple(dict.fromkeys((*_URGENT, *_ACTIONS))),
    rolls=(plain_check,),
    abilities=abilities_in(conditions, fate, hazards, scars, corruption),
    creation=CREATION,
    tactics=BelowTactics,
    standard_items=lambda world: WEAPON_TABLE.of(world).rows,
    starting=(STARTING_LIST, fate.Fate()),
    removed=fights.clear_up_after,
    round_seconds=ROUND,
    tables=TABLES,
    charts=CHARTS,
)
