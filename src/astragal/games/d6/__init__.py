"""The d6 system: small pools of six-sided dice, for communities that play by post."""

from pathlib import Path

from astragal.games.d6 import (
    attacks,
    captures,
    checks,
    contests,
    fights,
    holds,
    items,
    narrating,
    points,
    shop,
)
from astragal.games.d6.catalog import SAMPLES, SHOP, Catalog
from astragal.games.d6.core_rolls import plain_check, plain_contest
from astragal.games.d6.creation import CREATION
from astragal.games.d6.harm import Capture
from astragal.games.d6.sheet import D6Rulings, Member
from astragal.games.d6.standing import Standing, enter
from astragal.games.d6.tactics import D6Tactics
from astragal.rules import Game, Settings, actions_in

GAME = Game(
    id="d6",
    name="The d6 system",
    tagline="Play by post: one die a point, and every 5 or 6 counts.",
    folder=Path(__file__).parent,
    order=5,
    records=(Member, Standing, Catalog, Capture, checks.Trap, items.Dropped),
    rulings=D6Rulings,
    actions=actions_in(
        checks, attacks, holds, fights, contests, captures, items, shop, points, narrating
    ),
    rolls=(plain_check, plain_contest),
    creation=CREATION,
    tactics=D6Tactics,
    tables=(SHOP,),
    starting=(Settings(by_post=True, answer_hours=48), SAMPLES),
    entering=enter,
    closing=points.close,
)
