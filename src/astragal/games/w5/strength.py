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


_KILOGRAMS = (20, 45, 115, 180, 250, 360, 410, 455, 545, 680, 910, 1300, 1800, 2250, 2750)
LIFT_TABLE = RuleTable(
    "lifting",
    "Lifting",
    (Lift(id=str(n), name=f"Strength {n}", kilograms=kg) for n, kg in enumerate(_KILOGRAMS, 1)),
    rule="W5-28",
    closed=True,
    fixed=("name",),
)


def lifts(world: Reader, me: Garou, dragging: bool = False) -> int:
    """A form's dice count as Strength here (W5-R6)."""
    strength = me.strength + me.body_in(world).physical + dragging
    return LIFT_TABLE.of(world).row(str(min(strength, len(_KILOGRAMS)))).kilograms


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

    most = lifts(ctx, me, feat == "drag")
    if feat in ("lift", "drag") and weight <= most:
        ctx.declare(f"{feat.title()} {weight} kg", f"No roll up to {most} kg")
        begin()
        why = f"can {feat} {most} kg with no roll."
        conclude(ctx, me, Verdict(tell_automatic_win(ctx, me, why, "W5-28")))
        return
    attribute = min("strength", "dexterity", key=me.dice) if feat == "hurl" else "strength"
    approach = Approach(attribute, "athletics", specialty, harmful, (), extra, bonus)
    put_to_the_test(
        ctx, lambda: team_pool(ctx, me, helpers, approach), difficulty, how, begin=begin
    )
