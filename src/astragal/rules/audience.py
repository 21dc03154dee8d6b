"""Who may see a line, a roll, a question or a field."""

from msgspec import Struct


class Viewer(Struct, frozen=True):
    """A seat, as far as secrets go."""

    seat: str
    gm: bool = False
    characters: tuple[str, ...] = ()
    staff: bool = False
    watching: bool = False
    """A screen that anyone might look at."""


class Audience(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Made with `EVERYONE`, `GM`, `STAFF`, `only` and `all_but`."""

    everyone: bool = False
    gm: bool = True
    characters: tuple[str, ...] = ()
    seats: tuple[str, ...] = ()
    but: tuple[str, ...] = ()
    staff: bool = False

    def admits(self, viewer: Viewer) -> bool:
        if (viewer.gm and self.gm) or (viewer.staff and self.staff):
            return True
        if viewer.watching:
            return self.everyone and not self.but
        if self.everyone:
            return not self.but or not any(held in self.but for held in viewer.characters)
        return viewer.seat in self.seats or any(c in self.characters for c in viewer.characters)


EVERYONE = Audience(everyone=True)
GM = Audience()
STAFF = Audience(staff=True)


def only(*characters: str, gm: bool = True) -> Audience:
    """The players of these characters, by id, and the GM unless `gm` is false."""
    return Audience(characters=characters, gm=gm)


def all_but(*characters: str) -> Audience:
    """Everyone except the players of these characters, by id."""
    return Audience(everyone=True, but=characters)
