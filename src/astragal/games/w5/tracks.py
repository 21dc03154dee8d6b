"""Health and Willpower: a row of boxes, and how it is marked."""

from msgspec import Struct


class Track(Struct, frozen=True, gc=False):
    size: int
    superficial: int
    aggravated: int

    @property
    def left(self) -> int:
        return self.size - self.superficial - self.aggravated

    @property
    def full(self) -> bool:
        """W5-35. An NPC's track is a secret only until it fills, so a hidden one is not full."""
        return isinstance(self.left, int) and self.left <= 0

    @property
    def all_aggravated(self) -> bool:
        return self.full and not self.superficial

    def marked(self, levels: int, aggravated: bool = False) -> "Track":
        """W5-36, W5-R5: levels fill the empty boxes, and the rest turn Superficial marks."""
        filling = min(levels, self.left)
        superficial = self.superficial + filling * (not aggravated)
        turned = min(levels - filling, superficial)
        worse = self.aggravated + filling * aggravated + turned
        return Track(self.size, superficial - turned, worse)

    def healed(self, superficial: int = 0, aggravated: int = 0) -> "Track":
        return Track(
            self.size, max(0, self.superficial - superficial), max(0, self.aggravated - aggravated)
        )

    def eased(self, levels: int) -> "Track":
        """Aggravated marks become Superficial."""
        levels = min(levels, self.aggravated)
        return Track(self.size, self.superficial + levels, self.aggravated - levels)

    def resized(self, size: int) -> "Track":
        """W5-R8."""
        return Track(size, 0, 0).marked(self.aggravated, True).marked(self.superficial)
