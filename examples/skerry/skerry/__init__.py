from pathlib import Path

from astragal.rules import Game, plain_creation
from skerry.mishaps import MISHAPS
from skerry.rowing import bail, plain_row, row
from skerry.sheet import Rower, SkerryRulings

GAME = Game(
    id="skerry",
    name="Skerry Post",
    tagline="Row the mail between the islands, whatever the sea thinks.",
    folder=Path(__file__).parent,
    records=(Rower,),
    rulings=SkerryRulings,
    tables=(MISHAPS,),
    actions=(row, bail),
    rolls=(plain_row,),
    creation=plain_creation(Rower),
)
