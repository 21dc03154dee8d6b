from typing import Annotated

from astragal.rules import Character, Field, Rulings


class Rower(Character, tag="rower/1", frozen=True, kw_only=True):
    boat: Annotated[str, Field("Boat")] = ""
    oars: Annotated[int, Field("Oars", 1, 6)] = 3
    letters: Annotated[int, Field("Delivered", 0, 99)] = 0
    breath: Annotated[int, Field("Breath", 0, 3, worse="down")] = 3
    water: Annotated[int, Field("Water", 0, 4, worse="up")] = 0


class SkerryRulings(Rulings, tag="rulings/1", frozen=True, kw_only=True):
    pull: Annotated[int, Field("Dice for pulling harder", 1, 4, rule="SK-2")] = 2
