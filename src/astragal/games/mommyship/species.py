"""MS-R15: the traits and Trauma Responses of Aliens, Humans and Mechs."""

from astragal.games.mommyship.checks import SAVE_FAILED, Roll, passes
from astragal.games.mommyship.edges import give_edge, with_edge
from astragal.games.mommyship.panic import PANICKED
from astragal.games.mommyship.ranges import close_crew
from astragal.games.mommyship.rolling import ROLL_FAILED, SUCCESS
from astragal.games.mommyship.sheet import Crew
from astragal.games.mommyship.stress import gain_stress
from astragal.rules import (
    Ability,
    Condition,
    Context,
    OneOf,
    Option,
    Outcome,
    action,
    question,
    until_midnight,
)


def _trait(id: str, name: str, text: str) -> Ability:
    return Ability(id, name, text, rule="MS-R15")


RELIABLE = _trait("reliable", "Reliable", "Once a day, a failed Check or Save succeeds instead.")
RELIED = Condition("relied", "Reliable used", "It comes back at midnight.", rule="MS-R15")
ODD_ANATOMY = with_edge(
    _trait("odd_anatomy", "Odd anatomy", "Wound rolls are at [+]."), "advantage", "wound"
)
MACHINE = with_edge(
    _trait("machine", "Machine", "Does not breathe. Saves for implants are at [+]."),
    "advantage",
    "implant",
)
IMMUNITIES = {
    hazard: _trait(
        f"immune_to_{hazard.replace(' ', '_')}", f"Immune to {hazard}", "It is harmless."
    )
    for hazard in ("bad air", "cryosickness", "radiation", "cold", "heat")
}
ALIEN_TRAUMA = _trait(
    "alien_trauma", "Alien Trauma Response", "Your failed Sanity Save gives Close crew 1 Stress."
)
HUMAN_TRAUMA = _trait(
    "human_trauma", "Human Trauma Response", "When you Panic, Close crew make a Fear Save."
)
MECH_TRAUMA = _trait(
    "mech_trauma",
    "Mech Trauma Response",
    "Your failed Fear Save puts Close crew’s Fear Saves at [−] until the threat ends.",
)
TRAITS_OF = {
    "Alien": (ODD_ANATOMY, ALIEN_TRAUMA),
    "Human": (RELIABLE, HUMAN_TRAUMA),
    "Mech": (MACHINE, MECH_TRAUMA),
}


def is_immune(me: Crew, hazard: str) -> bool:
    return me.has(IMMUNITIES[hazard].id)


@question.passing(False)
def be_reliable(ctx: Context, me: Crew) -> OneOf[bool]:
    use = [] if RELIED.cases(me) else [Option("use", "Succeed instead", True, "Once a day")]
    keep = Option("keep", "Take the failure", False)
    return OneOf(me, "Be Reliable?", [*use, keep], "keep", rule="MS-R15")


@RELIABLE.on(ROLL_FAILED)
def come_through(ctx: Context, me: Crew, result: Outcome) -> Outcome:
    if RELIED.cases(me) or not be_reliable(ctx, me):
        return result
    ctx.tell(f"{me.name} is Reliable.", headline=SUCCESS.label, tone="good", rule="MS-R15")
    RELIED.give(ctx, me, seconds=until_midnight(ctx))
    return SUCCESS


@ALIEN_TRAUMA.on(SAVE_FAILED)
def unsettle(ctx: Context, me: Crew, save: str) -> str:
    if save == "sanity" and (others := close_crew(ctx, me)):
        ctx.tell(f"{me.name}’s distress unsettles the Close crew.", rule="MS-R15")
        for crew in others:
            gain_stress(ctx, crew, 1)
    return save


@MECH_TRAUMA.on(SAVE_FAILED)
def unnerve(ctx: Context, me: Crew, save: str) -> str:
    if save == "fear" and (others := close_crew(ctx, me)):
        ctx.tell(f"If even {me.name} is afraid, it must be bad.", rule="MS-R15")
        for crew in others:
            give_edge(ctx, crew, "disadvantage", "Unnerved", "fear", ends="threat")
    return save


@action("", by="rules")
def witness_panic(ctx: Context, me: Crew) -> None:
    passes(ctx, me, Roll("fear"), "A Human’s Panic is catching.", "MS-R15")


@HUMAN_TRAUMA.on(PANICKED)
def spread(ctx: Context, me: Crew, _: None) -> None:
    for crew in close_crew(ctx, me):
        ctx.start(witness_panic, crew)
