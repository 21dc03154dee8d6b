"""What a table can change under House rules."""

from typing import Annotated

from astragal.rules import Field, Reader, Rulings


class W5Rulings(Rulings, tag="rulings/1", frozen=True, kw_only=True):
    half_at_will: Annotated[bool, Field("Players take half without asking", rule="W5-10")] = False
    npcs_take_half: Annotated[bool, Field("NPCs take half", rule="W5-10")] = True
    mortals_drop: Annotated[bool, Field("Mortal NPCs drop once Impaired", rule="W5-35")] = False
    last_resorts: Annotated[
        bool, Field("Desperate Rage and Merciless Willpower are allowed", rule="W5-74")
    ] = True
    rage_in_tracker_tests: Annotated[bool, Field("Willpower tests use Rage dice", rule="W5-R2")] = (
        True
    )
    reroll_when_spent: Annotated[
        bool, Field("A full Willpower track can still pay for a reroll", rule="W5-R3")
    ] = True
    ties_add_weapons: Annotated[bool, Field("A tie adds the weapon’s rating", rule="W5-R4")] = True
    halve_willpower: Annotated[
        bool, Field("Superficial Willpower damage is halved", rule="W5-R5")
    ] = True
    minor_action: Annotated[int, Field("Dice lost for shifting in a turn", 0, 4, rule="W5-R7")] = 2
    silver_spares_lupus: Annotated[
        bool, Field("Silver wounds are Superficial in Lupus", rule="W5-R12")
    ] = False
    silver_wounds_enrage: Annotated[
        bool, Field("Silver wounds give Rage, as its touch does", rule="W5-R12")
    ] = True
    attributes_at_4: Annotated[int, Field("New Attributes at 4", 0, 2, rule="W5-R15")] = 1
    attributes_at_3: Annotated[int, Field("New Attributes at 3", 1, 4, rule="W5-R15")] = 3
    attributes_at_1: Annotated[int, Field("New Attributes at 1", 0, 2, rule="W5-R15")] = 1
    specialties: Annotated[int, Field("Starting specialties", 1, 9, rule="W5-R15")] = 3
    advantages: Annotated[int, Field("Starting dots of advantages", 0, 20, rule="W5-R15")] = 7
    flaws: Annotated[int, Field("Starting dots of flaws", 0, 10, rule="W5-R15")] = 2
    attribute_cost: Annotated[int, Field("XP a dot, for an Attribute", 1, 20, rule="W5-R19")] = 5
    renown_cost: Annotated[int, Field("XP a dot, for Renown", 1, 20, rule="W5-R19")] = 5
    skill_cost: Annotated[int, Field("XP a dot, for a Skill", 1, 20, rule="W5-R19")] = 3
    specialty_cost: Annotated[int, Field("XP for a specialty", 1, 20, rule="W5-R19")] = 3


def ruled(world: Reader) -> W5Rulings:
    return world.rulings(W5Rulings)
