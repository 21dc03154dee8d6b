"""Lists of items: weapons, gear, scars, Gifts. `field` names the list on its record."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from astragal.rules.fields import Field, Item
from astragal.rules.records import Record

if TYPE_CHECKING:
    from astragal.rules.context import Context

I = TypeVar("I", bound=Item)  # noqa: E741
R = TypeVar("R", bound=Record)


class Stock(Item, frozen=True, kw_only=True):
    """An item that is counted, not listed twice."""

    count: Annotated[int, Field("Count", 0, 9999)] = 1

    def __str__(self) -> str:
        return self.name if self.count == 1 else f"{self.name} ×{self.count}"


def keyed(items: Iterable[I], key: str | None) -> I | None:
    for item in items:
        if item.key == key:
            return item
    return None


def adding(items: tuple[I, ...], item: I) -> tuple[I, ...]:
    """Stock joins its like; anything else whose key is taken gets a new one."""
    if not items:
        return (item,)
    if isinstance(item, Stock):
        for like in items:
            if isinstance(like, Stock) and like.name == item.name:
                return replacing(items, like.plus(count=item.count))
    taken = [each.key for each in items]
    if (key := item.key) in taken:
        number = 2
        while f"{key}-{number}" in taken:
            number += 1
        item = item.having(id=f"{key}-{number}")
    return (*items, item)


def replacing(items: tuple[I, ...], item: I) -> tuple[I, ...]:
    key = item.key
    return tuple([item if old.key == key else old for old in items])


def without(items: tuple[I, ...], key: str) -> tuple[I, ...]:
    return tuple([item for item in items if item.key != key])


def _changing(ctx: "Context", owner: R, field: str, how: Callable[..., Any], *more: Any) -> R:
    return ctx.change(owner, lambda now: now.having(**{field: how(getattr(now, field), *more)}))


def give_item(ctx: "Context", owner: R, field: str, item: Item) -> R:
    return _changing(ctx, owner, field, adding, item)


def change_item(ctx: "Context", owner: R, field: str, item: I, how: Callable[[I], I]) -> R:
    """Apply `how` to the item as it is now, if it is still there."""
    key = item.key
    return _changing(
        ctx, owner, field, lambda items: tuple([how(i) if i.key == key else i for i in items])
    )


def add_to_item(ctx: "Context", owner: R, field: str, item: Item, **amounts: int) -> R:
    """Add to the tracks of the item as it is now, if it is still there."""
    return _changing(ctx, owner, field, _plus, item.key, *amounts.items())


@lru_cache(maxsize=1024)
def _plus(items: tuple[I, ...], key: str, *amounts: tuple[str, int]) -> tuple[I, ...]:
    return tuple([item.plus(**dict(amounts)) if item.key == key else item for item in items])


def take_item(ctx: "Context", owner: R, field: str, item: Item) -> R:
    """Of stock, one is taken."""

    def fewer(items: tuple[Item, ...]) -> tuple[Item, ...]:
        now = keyed(items, item.key)
        if isinstance(now, Stock) and now.count > 1:
            return replacing(items, now.plus(count=-1))
        return without(items, item.key)

    return _changing(ctx, owner, field, fewer)


def hand_over(ctx: "Context", giver: Record, taker: Record, field: str, item: Item) -> None:
    take_item(ctx, giver, field, item)
    give_item(ctx, taker, field, item.having(count=1) if isinstance(item, Stock) else item)
