"""W5-R19: the Storyteller's characters."""

from typing import Annotated

from astragal.games.w5.items import WEAPON_TABLE
from astragal.games.w5.sheet import Fighter
from astragal.games.w5.traits import EVERY_SKILL as EVERY_SKILL
from astragal.games.w5.traits import TRACKERS
from astragal.rules import (
    EVERYONE,
    GM,
    Audience,
    Choice,
    Context,
    Field,
    Number,
    Text,
    Toggle,
    action,
    bring_in,
)

LARGEST_POOL = 15
NATURES = {
    "human": "Human",
    "animal": "Animal",
    "supernatural": "Supernatural",
    "werewolf": "Werewolf",
}


def _exceptional(skill: str) -> Field:
    return Field(skill, 0, LARGEST_POOL, words=lambda dice: str(dice or "ordinary"))


class Npc(Fighter, tag="npc/1", frozen=True, kw_only=True):
    """A Skill's number is a whole pool, which replaces that of its group."""

    foe: bool = True
    nature: Annotated[str, Field("Nature", choices=NATURES)] = "human"
    physical: Annotated[int, Field("Physical", 1, LARGEST_POOL)] = 4
    social: Annotated[int, Field("Social", 1, LARGEST_POOL)] = 4
    mental: Annotated[int, Field("Mental", 1, LARGEST_POOL)] = 4
    health: Annotated[int, Field("Health", 1, 20)] = 5
    willpower: Annotated[int, Field("Willpower", 1, 20)] = 4
    rolls: Annotated[bool, Field("Always rolls")] = False
    unshaken: Annotated[bool, Field("Immune to Delirium")] = False
    notes: Annotated[str, Field("Notes", long=True)] = ""

    athletics: Annotated[int, _exceptional("Athletics")] = 0
    brawl: Annotated[int, _exceptional("Brawl")] = 0
    craft: Annotated[int, _exceptional("Craft")] = 0
    drive: Annotated[int, _exceptional("Drive")] = 0
    firearms: Annotated[int, _exceptional("Firearms")] = 0
    larceny: Annotated[int, _exceptional("Larceny")] = 0
    melee: Annotated[int, _exceptional("Melee")] = 0
    stealth: Annotated[int, _exceptional("Stealth")] = 0
    survival: Annotated[int, _exceptional("Survival")] = 0
    animal_ken: Annotated[int, _exceptional("Animal Ken")] = 0
    etiquette: Annotated[int, _exceptional("Etiquette")] = 0
    insight: Annotated[int, _exceptional("Insight")] = 0
    intimidation: Annotated[int, _exceptional("Intimidation")] = 0
    leadership: Annotated[int, _exceptional("Leadership")] = 0
    performance: Annotated[int, _exceptional("Performance")] = 0
    persuasion: Annotated[int, _exceptional("Persuasion")] = 0
    streetwise: Annotated[int, _exceptional("Streetwise")] = 0
    subterfuge: Annotated[int, _exceptional("Subterfuge")] = 0
    academics: Annotated[int, _exceptional("Academics")] = 0
    awareness: Annotated[int, _exceptional("Awareness")] = 0
    finance: Annotated[int, _exceptional("Finance")] = 0
    investigation: Annotated[int, _exceptional("Investigation")] = 0
    medicine: Annotated[int, _exceptional("Medicine")] = 0
    occult: Annotated[int, _exceptional("Occult")] = 0
    politics: Annotated[int, _exceptional("Politics")] = 0
    science: Annotated[int, _exceptional("Science")] = 0
    technology: Annotated[int, _exceptional("Technology")] = 0

    @property
    def mortal(self) -> bool:
        return self.nature in ("human", "animal")

    def audience_of(self, field: str) -> Audience:
        """Anyone can see that a foe is Impaired."""
        track = field.partition("_")[0]
        if field == "rolls" or (track in TRACKERS and self.track(track).full):
            return EVERYONE
        return super().audience_of(field)


@action("Make an NPC", by="gm", rules=("W5-R19",), audience=GM, icon="plus", group="Foes")
def make_npc(
    ctx: Context,
    *,
    name: Annotated[str, Text("Name", 60)],
    nature: Annotated[str, Choice("Nature", NATURES)] = "human",
    physical: Annotated[int, Number("Physical", 1, LARGEST_POOL)] = 4,
    social: Annotated[int, Number("Social", 1, LARGEST_POOL)] = 4,
    mental: Annotated[int, Number("Mental", 1, LARGEST_POOL)] = 4,
    health: Annotated[int, Number("Health", 1, 20)] = 5,
    willpower: Annotated[int, Number("Willpower", 1, 20)] = 4,
    weapon: Annotated[str | None, WEAPON_TABLE.choice("Weapon")] = None,
    hidden: Annotated[bool, Toggle("Hidden from the players")] = False,
) -> None:
    npc = Npc(name=name, nature=nature, physical=physical, social=social, mental=mental)
    weapons = (WEAPON_TABLE.of(ctx).row(weapon),) if weapon else ()
    bring_in(ctx, npc.having(health=health, willpower=willpower, weapons=weapons, hidden=hidden))
