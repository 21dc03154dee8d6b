"""W5-57 to W5-64: the five forms."""

from typing import Annotated

from astragal.games.w5.items import BITE, CLAWS, Weapon
from astragal.rules import Field, Item, Reader, Refusal, RuleTable


class Form(Item, frozen=True, kw_only=True):
    """`Garou.body` is one of these as it usually is. What house rules can change, its `Field`s,
    is read through `form_of`."""

    rule: str = ""
    note: Annotated[str, Field("In words", long=True)] = ""
    checks: Annotated[int, Field("Rage checks", 0, 5)] = 0
    physical: Annotated[int, Field("Physical dice", 0, 6)] = 0
    regenerates: Annotated[int, Field("Superficial levels that a Rage check heals", 0, 5)] = 0
    health: int = 0
    weapons: tuple[Weapon, ...] = ()
    hands: bool = True
    supernatural: bool = False

    def check(self) -> None:
        super().check()
        if bool(self.checks) != self.supernatural or bool(self.regenerates) != self.supernatural:
            some = "at least 1" if self.supernatural else "0"
            kind = "supernatural" if self.supernatural else "natural"
            raise Refusal(f"This form is {kind}; give it {some} of Rage checks and of healing.")


FORMS = {
    "homid": Form(
        id="homid",
        name="Homid",
        rule="W5-57",
        note="Human. Can touch silver, and cannot regenerate.",
    ),
    "glabro": Form(
        id="glabro",
        name="Glabro",
        rule="W5-58",
        note="Social pools with ordinary humans lose 2 dice, Intimidation apart.",
        checks=1,
        physical=2,
        regenerates=1,
        supernatural=True,
    ),
    "crinos": Form(
        id="crinos",
        name="Crinos",
        rule="W5-59",
        note="Single words only. Stealth fails, as do Social tests other than Intimidation.",
        checks=2,
        physical=4,
        health=4,
        regenerates=2,
        supernatural=True,
        weapons=(CLAWS, BITE),
    ),
    "hispo": Form(
        id="hispo",
        name="Hispo",
        rule="W5-63",
        note="Speaks only to wolves and Garou. "
        "Going unnoticed loses 2 dice, with no bonus to Stealth.",
        checks=1,
        physical=2,
        regenerates=1,
        supernatural=True,
        weapons=(BITE,),
        hands=False,
    ),
    "lupus": Form(
        id="lupus",
        name="Lupus",
        rule="W5-64",
        note="Speaks only to wolves and Garou. 2 more dice wherever a wolf has the edge.",
        hands=False,
    ),
}
FORM_NAMES = {key: form.name for key, form in FORMS.items()}
NATURAL_FORMS = {key: form.name for key, form in FORMS.items() if not form.supernatural}
FORM_TABLE = RuleTable("forms", "Forms", FORMS.values(), rule="W5-55", closed=True, fixed=("name",))


def form_of(world: Reader, key: str) -> Form:
    return FORM_TABLE.of(world).row(key)
