"""Between Moons: a pack of shapeshifters keeps its home alive. The GM is the World."""

from pathlib import Path

from astragal.games.moons import (
    adjustments,
    advances,
    aftermath,
    animals,
    bargains,
    basic_moves,
    between,
    conditions,
    death,
    downtime,
    dying,
    forms,
    harm,
    implants,
    night_folk,
    red,
    rites,
    safety,
    sessions,
    territory,
    tide,
    world_moves,
    writing,
)
from astragal.games.moons.boxes import Box
from astragal.games.moons.charts import CHARTS, TABLES
from astragal.games.moons.core_roll import plain_move
from astragal.games.moons.creation import CREATION
from astragal.games.moons.home import Front, Pack, Project, Territory
from astragal.games.moons.joining import join_the_pack
from astragal.games.moons.ledger import Claim
from astragal.games.moons.playbooks import callisto, europa, io, luna, moonless
from astragal.games.moons.sheet import Changed, MoonsRulings, Npc
from astragal.games.moons.tactics import MoonsTactics
from astragal.rules import Game, abilities_in, actions_in

# Moons hook in before Anima, which is the order in which they meet harm (MO-R22).
_ABILITIES = (luna, io, europa, callisto, moonless, animals, night_folk)
_URGENT = (dying, aftermath, advances)
_PLAY = (world_moves, basic_moves, forms, *_ABILITIES, between, red, harm, conditions, tide)
_AROUND_IT = (bargains, implants, adjustments, rites, territory, downtime, safety, writing)
*_STEPS, _FINISH, _ALLOW = CREATION.actions

GAME = Game(
    id="moons",
    name="Between Moons",
    tagline="Keep the air on, the pack fed and the Red at bay.",
    folder=Path(__file__).parent,
    gm="World",
    safeword="Safeword",
    order=1,
    records=(Changed, Npc, Claim, Box, Pack, Territory, Front, Project),
    rulings=MoonsRulings,
    starting=(Pack(), Territory()),
    actions=(
        *_STEPS,
        join_the_pack,
        sessions.open_session,
        sessions.take_the_pulse,
        *actions_in(*_URGENT, *_PLAY, *_AROUND_IT),
        sessions.end_session,
        _FINISH,
        _ALLOW,
    ),
    rolls=(plain_move,),
    abilities=abilities_in(*_ABILITIES, conditions, harm, death, forms),
    creation=CREATION,
    tactics=MoonsTactics,
    tables=TABLES,
    charts=CHARTS,
)
