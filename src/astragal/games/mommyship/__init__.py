"""Mommyship: horror in deep space, on a d100. The GM is the Warden."""

from pathlib import Path

from astragal.games.mommyship import (
    armor,
    attacks,
    checks,
    chems,
    conditions,
    cryosleep,
    damage,
    death,
    edges,
    encounters,
    first_aid,
    hazards,
    npcs,
    overdose,
    oxygen,
    panic,
    ranges,
    rest,
    shopping,
    shore_leave,
    species,
    stress,
    training,
    treatments,
    turns,
    wounds,
)
from astragal.games.mommyship.catalog import as_sold
from astragal.games.mommyship.charts import CHARTS, TABLES
from astragal.games.mommyship.core_roll import plain_check
from astragal.games.mommyship.creation import CREATION, draw_patch
from astragal.games.mommyship.mothership import COMPANION, FOUNDRY
from astragal.games.mommyship.sheet import Contractor, Crew, Foe, MommyshipRulings
from astragal.games.mommyship.spacer_profile import SPACER_PROFILE
from astragal.games.mommyship.tactics import MommyshipTactics
from astragal.rules import Game, abilities_in, actions_in, let_time_pass

_PLAY = (
    first_aid,
    attacks,
    encounters,
    checks,
    panic,
    damage,
    stress,
    death,
    ranges,
    conditions,
    edges,
    species,
    chems,
)
_DOWNTIME = (treatments, hazards, oxygen, cryosleep, shopping, rest, shore_leave, training, npcs)

GAME = Game(
    id="mommyship",
    name="Mommyship",
    tagline="Horror in deep space. Roll low, and watch your Stress.",
    folder=Path(__file__).parent,
    gm="Warden",
    order=2,
    records=(Crew, Foe, Contractor, ranges.Distance, damage.HeldHit, oxygen.LifeSupport),
    rulings=MommyshipRulings,
    actions=(
        draw_patch,
        *actions_in(*_PLAY),
        let_time_pass,
        *actions_in(*_DOWNTIME),
    ),
    rolls=(plain_check,),
    abilities=abilities_in(turns, armor, overdose, wounds, *_PLAY, *_DOWNTIME),
    creation=CREATION,
    importers=(FOUNDRY, COMPANION, SPACER_PROFILE),
    standard_items=as_sold,
    tactics=MommyshipTactics,
    round_seconds=turns.ROUND,
    tables=TABLES,
    charts=CHARTS,
)
