"""Werewolf 5th edition: pools of d10s, with Rage among them. The GM is the Storyteller."""

from pathlib import Path

from astragal.games.w5 import (
    advancement,
    attacks,
    conflicts,
    contests,
    damage,
    delirium,
    difficulty,
    extended,
    frenzy,
    gifts,
    grappling,
    harano,
    healing,
    npcs,
    rage,
    regeneration,
    sessions,
    shifting,
    simple_tests,
    strength,
    turns,
)
from astragal.games.w5.charts import CHARTS, TABLES
from astragal.games.w5.core_roll import plain_test
from astragal.games.w5.creation import CREATION
from astragal.games.w5.foundry import FOUNDRY
from astragal.games.w5.items import WEAPON_TABLE
from astragal.games.w5.rulings import W5Rulings
from astragal.games.w5.sheet import Garou, Pack
from astragal.games.w5.tactics import W5Tactics
from astragal.rules import Game, abilities_in, actions_in

# In the order of their buttons, which is that of a turn.
_PLAY = (
    shifting,
    regeneration,
    conflicts,
    grappling,
    attacks,
    extended,
    gifts,
    simple_tests,
    damage,
    rage,
    frenzy,
    harano,
    contests,
    strength,
    sessions,
    healing,
    npcs,
    delirium,
    advancement,
)

GAME = Game(
    id="w5",
    name="Werewolf 5e",
    tagline="Garou in a dying world, with Rage in every pool.",
    folder=Path(__file__).parent,
    gm="Storyteller",
    round_name="Turn",
    order=3,
    records=(Garou, npcs.Npc, Pack, turns.Standing, extended.Task),
    rulings=W5Rulings,
    actions=actions_in(*_PLAY),
    rolls=(plain_test,),
    abilities=abilities_in(turns, difficulty, *_PLAY),
    creation=CREATION,
    importers=(FOUNDRY,),
    standard_items=lambda world: WEAPON_TABLE.of(world).rows,
    starting=(Pack(),),
    tables=TABLES,
    charts=CHARTS,
    tactics=W5Tactics,
)
