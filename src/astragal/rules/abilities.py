"""Abilities hook into named moments of a rule, so that the rule names none of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from astragal.rules.records import Affected, listed

if TYPE_CHECKING:
    from astragal.rules.context import Context

T = TypeVar("T")
P = ParamSpec("P")
Hook = Callable[["Context", Any, T], T]


class Moment(Generic[T]):
    """A point in a rule at which a value passes through a character's abilities."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, ctx: "Context", who: Affected, value: T) -> T:
        hooks = ctx.game.hooks.get(self, ())
        if len(hooks) > 2 and (held := listed(who)) is not None:
            for ability, hook in hooks:
                if ability in held:
                    value = hook(ctx, who, value)
            return value
        for ability, hook in hooks:
            if who.has(ability):
                value = hook(ctx, who, value)
        return value


class Trait(Generic[T, P]):
    """A value that abilities alter and that follows from the sheet alone, such as armor. It
    needs no table, so a record's properties, a button's offers and a sheet can all use it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.alterations: list[tuple[str, Callable[Concatenate[Any, T, P], T]]] = []

    def __call__(self, who: Affected, value: T, /, *about: P.args, **_: P.kwargs) -> T:
        for ability, alter in self.alterations:
            if who.has(ability):
                value = alter(who, value, *about, **_)
        return value


class Ability:
    """A move, gift, condition or perk. Hooks run in the order of the game's `abilities`."""

    def __init__(self, id: str, name: str, text: str, *, rule: str) -> None:
        self.id, self.name, self.text, self.rule = id, name, text, rule
        self.hooks: list[tuple[Moment[Any], Hook[Any]]] = []

    def on(self, moment: Moment[T]) -> Callable[[Hook[T]], Hook[T]]:
        """Decorates `def hook(ctx, owner, value) -> value`, which may roll, ask and change."""

        def attach(hook: Hook[T]) -> Hook[T]:
            self.hooks.append((moment, hook))
            return hook

        return attach

    def alters(
        self, trait: Trait[T, P]
    ) -> Callable[[Callable[Concatenate[Any, T, P], T]], Callable[Concatenate[Any, T, P], T]]:
        """Decorates `def alter(owner, value, *about) -> value`. They run in the order defined."""

        def attach(
            alter: Callable[Concatenate[Any, T, P], T],
        ) -> Callable[Concatenate[Any, T, P], T]:
            trait.alterations.append((self.id, alter))
            return alter

        return attach
