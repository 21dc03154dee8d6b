"""The Conditions and the built-in Boons. What each does to a roll is in edges.py."""

from astragal.games.below.sheet import Fighter
from astragal.rules import Ability, Condition, Moment

THIS_TURN, NEXT_TURN = "turn", "turn and the next"
"""Occasions for an effect to end on. The second becomes the first when its bearer's turn begins."""
FIGHT = "fight"
"""What lasts a fight ends with the Scene if there is none."""


def _condition(name: str, text: str, rule: str) -> Condition:
    return Condition(name.lower().replace(" ", "_"), name, text, rule=rule)


# These follow from the tracks: see `Fighter.states`.
UNCONSCIOUS = _condition("Unconscious", "Cannot act.", "BE-45")
DYING = _condition("Dying", "Gets no worse without more harm.", "BE-45")
HUMILIATED = _condition("Humiliated", "Cannot lead, negotiate or speak for the group.", "BE-67")
OVERWHELMED = _condition("Overwhelmed", "Disadvantage on every roll.", "BE-68")
SHATTERED = _condition("Shattered", "Cannot act without being led.", "BE-69")
EXHAUSTED = _condition("Exhausted", "Each level adds a penalty.", "BE-R17")

OFF_BALANCE = _condition("Off Balance", "Disadvantage on every roll.", "BE-61")
DISTRACTED = _condition("Distracted", "Disadvantage on the next roll.", "BE-64")
SURPRISED = _condition("Surprised", "Disadvantage on every roll.", "BE-65")
FLUSTERED = _condition("Flustered", "Disadvantage on Social rolls and on composure.", "BE-66")
STAGGERED = _condition("Staggered", "A bracket later, with one plain action.", "BE-71")
BLINDED = _condition("Blinded", "Disadvantage where sight is needed.", "BE-72")
DEAFENED = _condition("Deafened", "Disadvantage where hearing is needed.", "BE-72")
GRABBED = _condition("Grabbed", "No Movement. Disadvantage, except against the holder.", "BE-73")
PRONE = _condition("Prone", "Cannot attack or crawl. Attackers have Advantage.", "BE-74")
FRIGHTENED = _condition("Frightened", "Disadvantage against it, and cannot go nearer.", "BE-75")
ENVENOMED = _condition("Envenomed", "Disadvantage on Physical rolls. A roll each day.", "BE-76")
BLEEDING = _condition("Bleeding", "1 die against Soak as each round ends.", "BE-77")
ON_FIRE = Condition("on_fire", "On fire", "2 dice against Soak as each round ends.", rule="BE-77")

HELPED = _condition("Helped", "Advantage on the next roll of that Skill.", "BE-11")
TENDED = _condition("Tended", "Advantage on the next roll against venom.", "BE-76")
MENDED = _condition("Mended", "Health at 0 leaves no mark.", "BE-53")
STUDYING = _condition("Studying", "Advantage on an attack on them next round.", "BE-R16")
BRACED = _condition("Braced", "Cannot be shoved or knocked Prone.", "BE-R16")
FULL_DEFENSE = _condition("Full Defense", "Defense 4 lower; attackers at Disadvantage.", "BE-R16")
RECKLESS = _condition("Reckless", "Advantage on attacks by and against them.", "BE-R16")
BELLY_DOWN = _condition("Belly Down", "Hard to shoot, and worse off in Melee.", "BE-R16")

AMBIDEXTROUS = Ability("ambidextrous", "Ambidextrous", "No off-hand penalty.", rule="BE-05")
UNSTOPPABLE = Ability("unstoppable", "Unstoppable", "Awake at 0 Health and below.", rule="BE-45")
CONCENTRATION = Ability("concentration", "Concentration", "Never Distracted.", rule="BE-64")
ALERTNESS = Ability("alertness", "Alertness", "Never Surprised while awake.", rule="BE-65")
HEIGHTENED_SENSES = Ability(
    "heightened_senses", "Heightened Senses", "Gets by without sight.", rule="BE-72"
)
NEVER_OFF_BALANCE = {
    tier: Ability(
        f"never_off_balance_{tier}",
        f"Never Off Balance {tier}",
        f"Reroll a catastrophe on {rolls}.",
        rule="BE-62",
    )
    for tier, rolls in enumerate(("an attack", "any roll in a fight", "any roll"), 1)
}

AFFLICTING = Moment[Condition | None]("someone is about to get a Condition; None spares them")


def _spares(ability: Ability, from_this: Condition, asleep: bool = True) -> None:
    @ability.on(AFFLICTING)
    def spare(_: object, who: Fighter, coming: Condition | None) -> Condition | None:
        return None if coming is from_this and (asleep or not who.has(UNCONSCIOUS.id)) else coming


_spares(CONCENTRATION, DISTRACTED)
_spares(ALERTNESS, SURPRISED, asleep=False)
_spares(HEIGHTENED_SENSES, BLINDED)
_spares(BRACED, PRONE)
