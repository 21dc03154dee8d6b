"""A seat's buttons. An action's are made again only when a record that they read has changed."""

from copy import copy
from functools import lru_cache

from astragal.rules.context import Records
from astragal.rules.game import Game
from astragal.rules.records import Record
from astragal.rules.tracing import Footprint, Traced
from astragal.rules.trail import Run
from astragal.table.offers import Button, Offers
from astragal.table.prospects import OnButton
from astragal.table.reckoning import Reckon, Wanted, never
from astragal.table.seats import Seat

Made = tuple[Footprint, tuple[tuple[Button, tuple[Run, ...]], ...]]
Offered = list[tuple[Button, OnButton | None]]


class _Last:
    def __init__(self) -> None:
        self.made: dict[str, Made] = {}
        self.offered: tuple[Records | None, Offered] = None, []


def buttons_of(world: Records, seat: Seat, actor: str, reckon: Reckon) -> list[Button]:
    """With no actor, those that need none."""
    buttons = []
    for button, job in _offered(world, seat, actor):
        if job and reckon is not never:
            button = copy(button)
            reckon(Wanted((actor, button.action, button.label), job, button.show))
        buttons.append(button)
    return buttons


def _offered(world: Records, seat: Seat, actor: str) -> Offered:
    last, viewer = _last(world.game, seat, actor, world.scene), seat.viewer
    was, offered = last.offered
    if was is world:
        return offered
    offered = []
    for action in Offers(world, seat).actions(world.find(Record, actor)):
        made = last.made.get(action.id)
        if made is None or not made[0].holds_in(world):
            traced = Traced(world)
            buttons = tuple(Offers(traced, seat).buttons(action, traced.find(Record, actor)))
            made = last.made[action.id] = Footprint(world, traced.reads), buttons
        offered += [(b, OnButton(world, viewer, ways) if ways else None) for b, ways in made[1]]
    last.offered = world, offered
    return offered


@lru_cache(maxsize=4096)
def _last(game: Game, seat: Seat, actor: str, scene: str) -> _Last:
    return _Last()
