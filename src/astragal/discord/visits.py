"""Who is asking, at which table and in which scene. All here runs off the bot's loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec import Struct, json

from astragal.caching import cached_property
from astragal.discord.pages import Id, Menu
from astragal.errors import NotAllowed, NotFound
from astragal.rules.game import Game
from astragal.rules.play import short_id
from astragal.table import Seat, Table, View
from astragal.table.forms import find_form, keep_form
from astragal.table.hosting import Hosting
from astragal.table.links import Caller, Links
from astragal.table.outlets import Outlet
from astragal.table.reckoning import never


class Form(Struct, kw_only=True, omit_defaults=True):
    """What a private message is in the middle of. `dice` are the real ones typed so far, and
    `done` is the action that it ended in."""

    id: str = ""
    scene: str | None = None
    pages: dict[str, int] = {}
    dice: list[int] | None = None
    done: str = ""

    def turn(self, name: str, menu: Menu, values: Sequence[str]) -> list[str]:
        chosen, self.pages[name] = menu.read(values)
        return chosen


F = TypeVar("F", bound=Form)


@dataclass
class Visit:
    """A press names its `campaign`, and so works in a direct message. A command is about
    whichever is linked to its channel."""

    hosting: Hosting
    caller: Caller
    name: str
    campaign: str = ""

    @property
    def table(self) -> Table:
        return self.hosting.table

    @property
    def links(self) -> Links:
        return Links(self.table)

    @cached_property
    def channel(self) -> Outlet:
        return self.links.channel(self.caller.channel)

    @cached_property
    def person(self) -> Outlet | None:
        return self.links.person(self.campaign or self.channel.campaign, self.caller.person)

    @cached_property
    def seat(self) -> Seat:
        if self.person is None:
            raise NotAllowed("You have no seat at this table; take one with /join.")
        return self.links.seat(self.person)

    @cached_property
    def game(self) -> Game:
        return self.table.find_game(self.view(None).game)

    @property
    def is_seated(self) -> bool:
        try:
            return self.person is not None
        except NotFound:
            return False

    @property
    def scene(self) -> str | None:
        return self.channel.scene or None

    def view(
        self, scene: str | None, actor: str | None = None, cards: int = 0, buttons: bool = False
    ) -> View:
        return self.table.view(self.seat, scene, actor, cards, buttons, reckon=never)

    def id(self, verb: str, form: Form | None = None, argument: str = "") -> Id:
        return Id(verb, self.seat.campaign, form.id if form else "", argument)

    def keep(self, form: Form) -> None:
        form.id = form.id or short_id(self.table.token())
        keep_form(self.table, self.seat, form.id, json.encode(form).decode())

    def form(self, kind: type[F], id: Id) -> F:
        return json.decode(find_form(self.table, self.seat, id.form), type=kind)
