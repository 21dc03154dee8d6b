"""Conditions: abilities that come and go. Each case of one is an `Effect` on its bearer."""

from collections.abc import Callable
from itertools import filterfalse
from typing import Any, TypeVar

from msgspec.structs import replace

from astragal.rules.abilities import Ability
from astragal.rules.clock import time_now
from astragal.rules.context import Context, Reader
from astragal.rules.items import adding, change_item, keyed, replacing, take_item
from astragal.rules.records import Affected, Effect

A = TypeVar("A", bound=Affected)
Happens = Callable[[Context, Any, Effect], None]


class Condition(Ability):
    """Given again with the same `on` and `source`, it lasts the longer of the two times, unless
    it `stacks`. A `quiet` one is bookkeeping, such as a use that is spent for the day.

    Its hooks run once however many cases the bearer has, and find them with `cases`.
    """

    def __init__(
        self, id: str, name: str, text: str, *, rule: str, stacks: bool = False, quiet: bool = False
    ) -> None:
        super().__init__(id, name, text, rule=rule)
        self.stacks, self.quiet = stacks, quiet
        self.period: int | Callable[[Reader], int] = 0
        self.tick: Happens | None = None
        self.ticking: Callable[[Reader, Any, Effect], object] = lambda *_: True
        self.expiry: Happens | None = None

    def every(
        self,
        seconds: int | Callable[[Reader], int],
        *,
        when: Callable[[Reader, Any, Effect], object] | None = None,
    ) -> Callable[[Happens], Happens]:
        """Decorates `def tick(ctx, bearer, effect)`, which runs as time passes, and only `when`
        it could do something."""

        def attach(tick: Happens) -> Happens:
            self.period, self.tick, self.ticking = seconds, tick, when or self.ticking
            return tick

        return attach

    def runs_out(self, expiry: Happens) -> Happens:
        """Decorates `def expiry(ctx, bearer, effect)`, which runs once its time or its occasion
        has come and it is off the sheet. It does not run if something else ends it."""
        self.expiry = expiry
        return expiry

    def cases(self, bearer: Affected) -> tuple[Effect, ...]:
        found: tuple[Effect, ...] = ()
        for effect in bearer.effects:
            if effect.kind == self.id:
                found += (effect,)
        return found

    def give(
        self,
        ctx: Context,
        bearer: A,
        *,
        name: str = "",
        seconds: int | None = None,
        since: int | None = None,
        ends: str = "",
        uses: int = 0,
        amount: int = 0,
        on: str = "",
        source: str = "",
    ) -> A:
        """Its `seconds` and its ticks count from `since`, which is now unless given."""
        start = time_now(ctx) if since is None else since
        effect = Effect(
            id=f"{self.id}-{ctx.cause}",
            name=name or self.name,
            kind=self.id,
            amount=amount,
            uses=uses,
            on=on,
            source=source,
            since=start,
            until=None if seconds is None else start + seconds,
            ends=ends,
            cause=ctx.cause,
            quiet=self.quiet,
        )
        return ctx.change(bearer, lambda now: replace(now, effects=self._with(now, effect)))

    def _with(self, bearer: Affected, new: Effect) -> tuple[Effect, ...]:
        for old in () if self.stacks else self.cases(bearer):
            if (old.on, old.source) == (new.on, new.source):
                until = (
                    None if old.until is None or new.until is None else max(old.until, new.until)
                )
                renewed = old.having(
                    name=new.name,
                    until=until,
                    ends=new.ends,
                    uses=max(old.uses, new.uses),
                    amount=new.amount,
                )
                return replacing(bearer.effects, renewed)
        return adding(bearer.effects, new)

    def end(self, ctx: Context, bearer: A) -> A:
        return end_effects(ctx, bearer, lambda effect: effect.kind == self.id)


def end_effects(ctx: Context, bearer: A, which: Callable[[Effect], object]) -> A:
    return ctx.change(
        bearer, lambda now: replace(now, effects=tuple(filterfalse(which, now.effects)))
    )


def use_effect(ctx: Context, bearer: Affected, effect: Effect) -> None:
    """Spend one of its uses, if it has them. The last ends it."""
    now = keyed(ctx.now(bearer).effects, effect.key)
    if now and now.uses:
        with ctx.because(now.cause):
            if now.uses == 1:
                take_item(ctx, bearer, "effects", now)
            else:
                change_item(ctx, bearer, "effects", now, lambda e: e.plus(uses=-1))


def run_out(ctx: Context, bearer: Affected, effect: Effect) -> None:
    condition = ctx.game.conditions.get(effect.kind)
    with ctx.because(effect.cause):
        if not (effect.quiet or (condition and condition.expiry)):
            ctx.tell(f"{bearer.title}: {effect.name} is over.")
        bearer = take_item(ctx, bearer, "effects", effect)
        if condition and condition.expiry:
            condition.expiry(ctx, bearer, effect)


def end_of(ctx: Context, occasion: str, *bearers: Affected) -> None:
    """Run out whatever `ends` on an occasion such as "scene", for these or for all present."""
    for bearer in bearers or ctx.present(Affected):
        for effect in ctx.now(bearer).effects:
            if effect.ends == occasion and keyed(ctx.now(bearer).effects, effect.key):
                run_out(ctx, bearer, effect)
