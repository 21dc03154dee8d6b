"""D6-33, D6-R10: each scene keeps its own copy of a character's stats, perks and HP."""

from typing import Annotated, ClassVar

from astragal.games.d6.catalog import Catalog, Perk, catalog
from astragal.games.d6.sheet import Build, D6Rulings, Member, Rating, stat_names
from astragal.rules import Context, Field, Item, Reader, Record

COVERS = {"open": "In the open", "light": "Light", "half": "Half", "heavy": "Heavy"}
STANCES = {"": "None", "attack": "All-out attack", "defense": "All-out defense"}


class Hold(Item, frozen=True, kw_only=True):
    """`main` is what the main action will be, if that is held. `order` counts declarations."""

    main: str = ""
    move: bool = False
    weapon: str = ""
    order: int = 0


class Standing(Record, tag="standing/1", frozen=True, kw_only=True):
    """How someone stands in one scene. An NPC earns nothing, so its stats are not copied."""

    who: str = ""
    name: str = ""
    stats: Annotated[tuple[Rating, ...], Field("Stats in this scene", closed=True)] = ()
    perks: Annotated[tuple[Perk, ...], Field("Perks in this scene")] = ()
    hp: Annotated[int, Field("HP", 0, "full_hp", worse="down")] = 6
    full_hp: Annotated[int, Field("Full HP", 1, 9999)] = 6
    cover: Annotated[str, Field("Cover", choices=COVERS)] = "open"
    stance: Annotated[str, Field("Stance", choices=STANCES, quiet=True)] = ""
    holds: Annotated[tuple[Hold, ...], Field("Holding", closed=True, quiet=True)] = ()
    helping: str = ""
    free_attack: Annotated[bool, Field("Has an opportunity attack", quiet=True)] = False
    breath: Annotated[int, Field("Turns without a breath", 0, 999)] = 0
    earned: Annotated[tuple[Item, ...], Field("Earned here")] = ()

    on_demand: ClassVar[bool] = True

    @property
    def owner(self) -> str:
        return self.who

    @property
    def down(self) -> bool:
        return not self.hp

    @property
    def defends_all_out(self) -> bool:
        """Now, or as a held action."""
        return self.stance == "defense" or any(h.main == "all_out_defense" for h in self.holds)

    def build(self, member: Member, shop: Catalog) -> Build:
        now = member.build(shop)
        if member.foe:
            return now
        return Build(dict.fromkeys(now.dice, 1) | {r.key: r.dice for r in self.stats}, self.perks)


def standing_id(scene: str, who: str) -> str:
    return f"{who}-in-{scene}"


def on_entering(scene: str, who: Member, shop: Catalog, rulings: D6Rulings) -> Standing:
    """D6-R13: HP starts full."""
    build, names = who.build(shop), stat_names(shop)
    stats = (Rating(id=stat, name=names[stat], dice=dice) for stat, dice in build.dice.items())
    return Standing(
        id=standing_id(scene, who.id),
        scene=scene,
        who=who.id,
        name=who.name,
        stats=() if who.foe else tuple(stats),
        perks=() if who.foe else build.perks,
        hp=build.full_hp(rulings),
        full_hp=build.full_hp(rulings),
    )


def standing(world: Reader, who: Member) -> Standing:
    """As it is or, for someone who has done nothing here yet, as it would be."""
    found = world.find(Standing, standing_id(world.scene, who.id))
    return found or on_entering(world.scene, who, catalog(world), world.rulings(D6Rulings))


def enter(ctx: Context, who: Member) -> Standing:
    """In a scene that holds everyone, a character enters on first taking part."""
    found = ctx.find(Standing, standing_id(ctx.scene, who.id))
    return found or ctx.create(standing(ctx, ctx.now(who)))


def build_of(world: Reader, who: Member) -> Build:
    return standing(world, who).build(who, catalog(world))


def those_here(world: Reader) -> list[tuple[Member, Standing]]:
    """Those who have taken part and have not left."""
    present = {who.id: who for who in world.present(Member)}
    return [(present[s.who], s) for s in world.all(Standing) if s.who in present]
