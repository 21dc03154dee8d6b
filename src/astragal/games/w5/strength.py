"""W5-27, W5-28: feats of strength."""

from typing import Annotated

from astragal.games.w5.difficulty import Verdict, conclude, put_to_the_test, tell_automatic_win
from astragal.games.w5.inputs import Bonus, Difficulty, Extra, Harmful, Helpers, How, Specialty
from astragal.games.w5.pools import Approach, Pool, team_pool
from astragal.games.w5.rolling import RESULTS
from astragal.games.w5.sheet import Garou
from astragal.games.w5.simple_tests import OTHER_ROLLS
from astragal.games.w5.traits import named
from astragal.games.w5.turns import helpless, take_turn
from astragal.rules import Choice, Context, Field, Item, Number, Reader, RuleTable, action


class Lift(Item, frozen=True, kw_only=True):
    kilograms: Annotated[int, Field("Kilograms", 0, 9999)] = 0
    feats: Annotated[str, Field("Feats")] = ""


_BY_STRENGTH = (
    (20, "Crush a can"),
    (45, "Break a wooden chair"),
    (115, "Break a wooden door"),
    (180, "Break a plank or an interior door"),
    (250, "Force a fire door, a wire fence or a chained gate"),
    (360, "Hurl a motorcycle, or break handcuffs"),
    (410, "Tip a small car, or break a padlock"),
    (455, "Break a lead pipe or a brick wall"),
    (545, "Break concrete or chains, or force a car door"),
    (680, "Split a steel pipe, or bend an I-beam"),
    (910, "Tip a car, or hole 2.5 cm of metal"),
    (1300, "Break a lamp post, or hurl a wrecking ball"),
    (1800, "Tip an SUV, or hurl a sports car"),
    (2250, "Tip a bus, or force a vault door"),
    (2750, "Tip a truck, or hurl an SUV"),
)
LIFT_TABLE = RuleTable(
    "lifting",
    "Lifting",
    (
        Lift(id=str(n), name=f"Strength {n}", kilograms=kilograms, feats=feats)
        for n, (kilograms, feats) in enumerate(_BY_STRENGTH, 1)
    ),
    rule="W5-28",
    closed=True,
    fixed=("name",),
)


def _strength(world: Reader, me: Garou, dragging: bool) -> int:
    """A form's dice count as Strength here (W5-R6)."""
    return min(me.strength + me.body_in(world).physical + dragging, len(_BY_STRENGTH))


@action(
    "Feat of strength",
    "Lift, drag, smash or hurl something heavy.",
    rules=("W5-27", "W5-28"),
    outcomes=RESULTS,
    unavailable=helpless,
    icon="hand",
    group=OTHER_ROLLS,
)
def feat_of_strength(
    ctx: Context,
    me: Garou,
    *,
    feat: Annotated[str, Choice("Feat", named("lift", "drag", "smash", "hurl"))],
    weight: Annotated[int, Number("Kilograms", 1, 9999, note="To lift or drag")] = 200,
    like: Annotated[
        str | None, LIFT_TABLE.choice("Or as hard as", lambda row: f"{row.name}: {row.feats}")
    ] = None,
    difficulty: Difficulty = "3",
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    helpers: Helpers = (),
    how: How = "roll",
    bonus: Bonus = 0,
) -> None:
    def begin(_: Pool | None = None) -> None:
        for who in (me, *helpers):
            take_turn(ctx, who, feat.title())

    strength = _strength(ctx, me, feat == "drag")
    if like:
        unrolled, title, limit = int(like) <= strength, feat.title(), f"Strength {strength}"
    else:
        most = LIFT_TABLE.of(ctx).row(str(strength)).kilograms
        unrolled = feat in ("lift", "drag") and weight <= most
        title, limit = f"{feat.title()} {weight} kg", f"{most} kg"
    if unrolled:
        ctx.declare(title, f"No roll up to {limit}")
        begin()
        why = f"needs no roll to {feat} anything up to {limit}."
        conclude(ctx, me, Verdict(tell_automatic_win(ctx, me, why, "W5-28")))
        return
    attribute = min("strength", "dexterity", key=me.dice) if feat == "hurl" else "strength"
    approach = Approach(attribute, "athletics", specialty, harmful, (), extra, bonus)
    put_to_the_test(
        ctx, lambda: team_pool(ctx, me, helpers, approach), difficulty, how, begin=begin
    )
