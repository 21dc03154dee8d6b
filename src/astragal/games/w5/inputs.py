"""The inputs that many actions share."""

from collections.abc import Iterable
from typing import Annotated

from astragal.games.w5.npcs import Npc
from astragal.games.w5.pools import circumstances
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.traits import ATTRIBUTES, EVERY_ATTRIBUTE, EVERY_SKILL, named, trait_name
from astragal.games.w5.turns import helpless
from astragal.rules import Choice, Choices, Number, Reader, Target, Targets, Toggle

HARDEST = 10
SECRET = "secret"
DIFFICULTIES = {
    "1": "1, routine",
    "2": "2, straightforward",
    "3": "3, moderate",
    "4": "4, challenging",
    "5": "5, hard",
    "6": "6, very hard",
    **{str(number): f"{number}, nearly impossible" for number in range(7, HARDEST + 1)},
    SECRET: "Secret",
}


def rated(traits: Iterable[str], me: Fighter | None) -> dict[str, str]:
    if not isinstance(me, Garou):
        return named(*traits)
    return {trait: f"{trait_name(trait)} {me.dice(trait)}" for trait in traits}


def for_garou(_: Reader, who: Fighter | None) -> bool:
    """With no actor, it is the Storyteller's call to them."""
    return who is None or isinstance(who, Garou)


def _can_help(who: Garou, _: object) -> bool:
    return not (who.foe or helpless(None, who))


Attribute = Annotated[str, Choice("Attribute", lambda _, me: rated(EVERY_ATTRIBUTE, me))]
Skill = Annotated[
    str | None,
    Choice("Skill, or another Attribute", lambda _, me: rated(EVERY_SKILL + EVERY_ATTRIBUTE, me)),
]
TheirAttribute = Annotated[str, Choice("Their Attribute", named(*EVERY_ATTRIBUTE))]
TheirSkill = Annotated[str | None, Choice("Their Skill", named(*EVERY_SKILL, *EVERY_ATTRIBUTE))]
Difficulty = Annotated[str, Choice("Difficulty", DIFFICULTIES)]
Specialty = Annotated[bool, Toggle("A specialty applies", note="+1 die", when=for_garou)]
Harmful = Annotated[
    bool, Toggle("The aim is harm", note="Two Brutal dice add 4 instead of failing", when=for_garou)
]
Also = Annotated[tuple[str, ...], Choices("If the Storyteller agrees", circumstances)]
Extra = Annotated[int, Number("Storyteller’s dice", -3, 3)]
TheirAlso = Annotated[
    tuple[str, ...], Choices("What applies to them", lambda world, _: circumstances(world, None))
]
TheirExtra = Annotated[int, Number("Storyteller’s dice for them", -3, 3)]
Bonus = Annotated[int, Number("Dice from other rules", -10, 10, note="Such as a Gift")]
Group = Annotated[
    str | None, Choice("Counts as", named(*ATTRIBUTES), note="If not its Skill’s kind")
]
How = Annotated[
    str, Choice("Settle it by", {"roll": "Roll", "half": "Half", "win": "Automatic win"})
]
Half = Annotated[bool, Toggle("Take half", note="No roll and no Rage dice", when=for_garou)]
TheirHalf = Annotated[
    bool,
    Toggle("They take half", note="If their player wants", when=lambda _, me: isinstance(me, Npc)),
]
Helpers = Annotated[
    tuple[Garou, ...],
    Targets("Teamwork with", Garou, _can_help, False, ("present",), 0, when=for_garou),
]
Opponent = Annotated[Fighter, Target("Against", Fighter)]
EveryGarou = Annotated[tuple[Garou, ...], Targets("Who", Garou, everyone=True)]
SomeGarou = Annotated[tuple[Garou, ...], Targets("Who", Garou)]
