"""What a sheet lists: injuries, scars, implants, promises and moves that the table wrote."""

from typing import Annotated, ClassVar

from astragal.rules import Field, Item

RATINGS = {"skin": "Skin-rated", "fur": "Fur-rated", "bone": "Bone-wired"}
WORKS_IN = {"skin": ("skin",), "fur": ("skin", "fur"), "bone": ("skin", "fur", "beast")}
"""MO-R23."""
TERMS = {"leased": "Leased", "owned": "Owned", "unlocked": "Unlocked"}
STATES = {
    "working": "Working",
    "off": "Shut off",
    "empty": "Needs a refill",
    "damaged": "Damaged",
    "destroyed": "Destroyed",
}
ADJUSTMENTS = {
    "none": "None",
    "interface": "Counts as an interface",
    "armor": "Counts as 1 armor",
    "tool": "Counts as a light or a key",
    "treatment": "Counts as certain treatment",
    "one_more": "One more choice on a hit",
    "new_question": "Adds a Read the Room question",
    "speech": "Speech in Beast",
    "no_shifting": "Stops you shifting",
}
MOVES = {
    "none": "No move",
    "act_under_pressure": "Act Under Pressure",
    "unleash": "Unleash",
    "stand_between": "Stand Between",
    "read_the_room": "Read the Room",
    "sway": "Sway",
    "jack_in": "Jack In",
    "tend": "Tend",
    "source_it": "Source It",
    "hunt": "Hunt",
}
MOVES_WITH_BENEFITS = {key: MOVES[key] for key in ("none", "unleash", "read_the_room", "tend")}


class Injury(Item, frozen=True, kw_only=True):
    harm: Annotated[int, Field("Harm", 1, 4, quiet=True)] = 1

    importable: ClassVar[bool] = False


class Scar(Item, frozen=True, kw_only=True):
    shows: Annotated[str, Field("How it shows in Skin, in Fur and in the Between")] = ""

    importable: ClassVar[bool] = False


class Protection(Item, frozen=True, kw_only=True):
    """`about` is the id of whoever it spares."""

    about: str = ""

    importable: ClassVar[bool] = False


class Promise(Item, frozen=True, kw_only=True):
    """MO-17. Its name is the price, and `to` an id."""

    to: str = ""
    deadline: Annotated[str, Field("By when")] = ""

    def __str__(self) -> str:
        return f"{self.name}, by {self.deadline}" if self.deadline else self.name


class OwnMove(Item, frozen=True, kw_only=True):
    text: Annotated[str, Field("What it does", long=True)] = ""
    helps: Annotated[str, Field("Gives +1, when it applies, to", choices=MOVES)] = "none"
    source: str = "anima"


class OwnAnima(Item, frozen=True, kw_only=True):
    """MO-85. Its name is the animal's."""

    move: Annotated[str, Field("Its move")] = ""
    text: Annotated[str, Field("What that does", long=True)] = ""
    helps: Annotated[str, Field("Gives +1, when it applies, to", choices=MOVES)] = "none"
    tells: Annotated[str, Field("Tells")] = ""
    question: Annotated[str, Field("Question")] = ""


class Design(Item, frozen=True, kw_only=True):
    """MO-101: a model of implant. One field holds its adjustment, so it has one at most."""

    purpose: Annotated[str, Field("Its place in the body, and its use")] = ""
    rating: Annotated[str, Field("Rating", choices=RATINGS)] = "skin"
    strengths: Annotated[str, Field("Strengths")] = ""
    tells: Annotated[str, Field("Tells")] = ""
    flaws: Annotated[str, Field("Flaws")] = ""
    question: Annotated[str, Field("Question")] = ""
    adjustment: Annotated[str, Field("Adjustment", choices=ADJUSTMENTS)] = "none"
    helps: Annotated[str, Field("One more choice with", choices=MOVES_WITH_BENEFITS)] = "none"
    detail: Annotated[str, Field("The new question, or what it counts as")] = ""
    maker: Annotated[str, Field("Its maker, payer or installer")] = ""
    usual_terms: Annotated[tuple[str, ...], Field("Its usual terms", choices=TERMS)] = ()

    @property
    def usually(self) -> str:
        terms = " or ".join(self.usual_terms).capitalize()
        return f"{terms} ({self.maker})" if terms and self.maker else terms

    @property
    def adjusts(self) -> str:
        if self.adjustment == "one_more":
            return f"{ADJUSTMENTS[self.adjustment]} with {MOVES[self.helps]}"
        label = "" if self.adjustment == "none" else ADJUSTMENTS[self.adjustment]
        return f"{label}: {self.detail}" if label and self.detail else label


class Implant(Design, frozen=True, kw_only=True):
    """`deal` is how it came, which says what it cost."""

    terms: Annotated[str, Field("Terms", choices=TERMS)] = "owned"
    state: Annotated[str, Field("State", choices=STATES)] = "working"
    deal: str = "owned"
