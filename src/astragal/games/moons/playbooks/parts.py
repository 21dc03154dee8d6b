"""What a playbook is made of."""

from collections.abc import Callable

from astragal.games.moons.declaring import Rule, move
from astragal.games.moons.moments import Attempt, Made
from astragal.games.moons.moon import MOONS
from astragal.games.moons.moves import OnResult, make_move
from astragal.games.moons.sheet import Changed
from astragal.rules import Ability, Action, Context, Reader


class MoonMove(Ability):
    def __init__(self, moon: str, id: str, name: str, text: str, *, rule: str) -> None:
        super().__init__(id, name, text, rule=rule)
        self.moon = moon


class Gift(MoonMove):
    """`nearby` says how something nearby pays for it."""

    def __init__(
        self, moon: str, id: str, name: str, text: str, *, rule: str, stat: str, nearby: str
    ) -> None:
        super().__init__(moon, id, name, f"Gift, +{stat.title()}. {text}", rule=rule)
        self.stat, self.nearby = stat, nearby

    def move(self, icon: str) -> Callable[[Rule], Action]:
        return move("gift", self.text, rules=("MO-58",), icon=icon, opposed=True, ability=self)

    def use(
        self, ctx: Context, me: Changed, attempt: Attempt, on_result: OnResult | None = None
    ) -> Made:
        made = make_move(ctx, me, attempt._replace(stat=self.stat), on_result)
        if "nearby" in made.picks:
            ctx.tell(self.nearby, rule=self.rule)
        return made


def playbook(moon: str, rule: str) -> Ability:
    """Everyone of that Moon has it. It holds the hooks of their Claims and their Red."""
    return Ability(moon, f"{MOONS[moon].name}’s Red", MOONS[moon].wants, rule=rule)


def moon_moves(world: Reader) -> dict[str, MoonMove]:
    return {each.id: each for each in world.game.abilities if isinstance(each, MoonMove)}


def gift_of(world: Reader, moon: str) -> tuple[str, ...]:
    """Its id, if that Moon has one."""
    return tuple(
        id for id, m in moon_moves(world).items() if m.moon == moon and isinstance(m, Gift)
    )
