"""Building a pool from the sheet, with every source named."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from astragal.games.w5.forms import form_of
from astragal.games.w5.npcs import Npc
from astragal.games.w5.rolling import Hand, in_dice
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.traits import (
    EVERY_SKILL,
    RENOWN,
    TRACKERS,
    group_of,
    pool_name,
    trait_name,
)
from astragal.games.w5.turns import SHIFTED, frenzied, this_turn
from astragal.rules import Context, Modifier, Reader, reveal, step, total_of

CIRCUMSTANCES = {
    "not_humans": "Not with ordinary humans",
    "unnoticed": "Trying to go unnoticed",
    "wolf": "A wolf has the edge",
    "mental_power": "Resisting a mental power",
    "impaired": "Impaired for this too",
    **{renown: f"Calling on {renown.title()}" for renown in RENOWN},
}
_ONLY_IN = {"not_humans": "glabro", "unnoticed": "hispo", "wolf": "lupus"}


class Approach(NamedTuple):
    """All that is said of a test before its pool is counted. `extra` are the Storyteller's dice
    and `bonus` those of other rules. A `reaction` is not the turn's action, and a `power` is a
    Gift or a Rite."""

    attribute: str
    skill: str | None = None
    specialty: bool = False
    harmful: bool = False
    also: tuple[str, ...] = ()
    extra: int = 0
    bonus: int = 0
    group: str | None = None
    more: tuple[Modifier, ...] = ()
    reaction: bool = False
    power: bool = False

    @property
    def title(self) -> str:
        return pool_name(self.attribute, self.skill)


class Pool(NamedTuple):
    """`fails` says why it fails outright, if it does. It then has no dice."""

    title: str
    sources: tuple[Modifier, ...]
    hand: Hand
    fails: str = ""

    @property
    def size(self) -> int:
        return self.hand.size

    @property
    def summary(self) -> str:
        if self.fails:
            return self.fails
        if self.hand.half:
            return f"Half of {in_dice(self.size)}"
        return in_dice(self.size) + (f", {self.hand.rage} Rage" if self.hand.rage else "")

    def holding(self, **changes: Any) -> "Pool":
        return self._replace(hand=replace(self.hand, **changes))

    def cut_to(self, size: int, why: str) -> "Pool":
        """W5-R2: a part of a split pool is a test of its own, with all the Rage that fits."""
        if size >= self.size:
            return self
        rage = min(self.hand.rage, size)
        cut = self.holding(ordinary=size - rage, rage=rage)
        return cut._replace(sources=(*self.sources, Modifier(why, size - self.size)))

    def declare(self, ctx: Context, against: str = "", title: str = "") -> None:
        summary = self.summary if self.fails else ", ".join(filter(None, (self.summary, against)))
        dice = "" if self.hand.half or self.fails else in_dice(self.size)
        ctx.declare(title or self.title, summary, dice=dice, modifiers=self.sources)


def circumstances(world: Reader, who: Fighter | None) -> dict[str, str]:
    """Those that could count for this character or, with none, for any of the pack."""
    among = [who] if who else [each for each in world.present(Garou) if not each.foe]
    return {k: text for k, text in CIRCUMSTANCES.items() if any(_could_count(w, k) for w in among)}


def _could_count(who: Fighter, circumstance: str) -> bool:
    if circumstance == "impaired":
        return any(who.track(name).full for name in TRACKERS)
    if not isinstance(who, Garou):
        return False
    if circumstance in RENOWN:
        return who.dice(circumstance) > 0
    return frenzied(who) if circumstance == "mental_power" else who.form == _ONLY_IN[circumstance]


def _traits(me: Garou, approach: Approach) -> Iterator[Modifier]:
    """W5-03, W5-04."""
    for trait in filter(None, (approach.attribute, approach.skill)):
        note = "In chagrin" if trait in RENOWN and me.chagrin(trait) else ""
        yield Modifier(trait_name(trait), me.dice(trait), note)
    if approach.specialty:
        known = me.specialties_in(approach.skill)
        yield Modifier("Specialty", 1, ", ".join(known) or "None in this Skill", not known)


def _npc_traits(ctx: Context, npc: Npc, skill: str | None, group: str) -> Modifier:
    """Using a pool shows it to the table."""
    if skill in EVERY_SKILL:
        npc = reveal(ctx, npc, skill)
        if dice := getattr(npc, skill):
            return Modifier(trait_name(skill), dice)
    npc = reveal(ctx, npc, group)
    return Modifier(group.title(), getattr(npc, group))


def _is_talk(approach: Approach, group: str) -> bool:
    return group == "social" and approach.skill != "intimidation" and not approach.power


def _form(
    world: Reader, me: Garou, approach: Approach, group: str, also: set[str]
) -> Iterator[Modifier]:
    """W5-58, W5-59, W5-63, W5-64."""
    name, prowling = me.body.name, me.form == "hispo" and approach.skill == "stealth"
    if group == "physical" and not prowling and (dice := form_of(world, me.form).physical):
        yield Modifier(name, dice)
    if prowling or "unnoticed" in also:
        yield Modifier(name, -2, "Hard to miss")
    if me.form == "glabro" and _is_talk(approach, group) and "not_humans" not in also:
        yield Modifier(name, -2, "Humans are uneasy")
    if "wolf" in also:
        yield Modifier(name, 2, "A wolf has the edge")


def _renown(me: Garou, group: str, also: set[str]) -> Iterator[Modifier]:
    """W5-76: the best of those called on."""
    if called := [renown for renown in RENOWN if renown in also]:
        best = max(called, key=me.dice)
        note = "" if group == "social" else "Only for Social pools"
        yield Modifier(best.title(), me.dice(best), note, dropped=bool(note))


def _impairment(who: Fighter, group: str, also: set[str]) -> Iterator[Modifier]:
    """W5-35, W5-68."""
    own = "health" if group == "physical" else "willpower"
    counted = TRACKERS if "impaired" in also else (own,) if group else ()
    if full := [name for name in counted if who.track(name).full]:
        ignored = full == ["health"] and frenzied(who)
        yield Modifier("Impaired", -2, "Not in frenzy" if ignored else "", ignored)


@step
def build_pool(ctx: Context, who: Fighter, approach: Approach) -> Pool:
    who, rulings = ctx.now(who), ruled(ctx)
    group = approach.group or group_of(approach.attribute, approach.skill)
    also = {each for each in approach.also if _could_count(who, each)}
    if isinstance(who, Garou):
        sources = [*_traits(who, approach), *_form(ctx, who, approach, group, also)]
        sources += _renown(who, group, also)
    else:
        assert isinstance(who, Npc)
        sources = [_npc_traits(ctx, who, approach.skill, group)]
    sources += _impairment(who, group, also)
    shifted = not approach.reaction and this_turn(ctx, SHIFTED, who)
    others = {
        "Frenzy": 3 * ("mental_power" in also),
        "Shifted this turn": -rulings.minor_action if shifted else 0,
        "Storyteller": approach.extra,
        "Other rules": approach.bonus,
    }
    sources += [*(Modifier(name, dice) for name, dice in others.items() if dice), *approach.more]
    size = max(1, total_of(sources))

    if isinstance(who, Npc):
        hand = Hand(who, size, half=rulings.npcs_take_half and not who.rolls)
        return Pool(sources[0].source, tuple(sources), hand)
    if who.form == "crinos" and (approach.skill == "stealth" or _is_talk(approach, group)):
        return Pool(approach.title, (), Hand(who, 0), "This fails outright in Crinos")
    tracker = approach.attribute in TRACKERS
    rage = min(who.rage, size) * (rulings.rage_in_tracker_tests or not tracker)
    hand = Hand(who, size - rage, rage, approach.harmful, not tracker and not frenzied(who))
    return Pool(approach.title, tuple(sources), hand)


def team_pool(ctx: Context, me: Fighter, helpers: Sequence[Garou], approach: Approach) -> Pool:
    """W5-12: whoever has the largest pool rolls it, with their own Rage and Willpower."""
    if not helpers:
        return build_pool(ctx, me, approach)
    team: dict[Fighter, Approach] = {ctx.now(me): approach}
    team |= {ctx.now(helper): approach._replace(specialty=False) for helper in helpers}
    leader = max(team, key=lambda who: build_pool(ctx, who, team[who]).size)
    help = []
    for who in team:
        if who is not leader:
            untrained = approach.skill in EVERY_SKILL and not who.dice(approach.skill)
            note = "No dots in the Skill" if untrained else ""
            help.append(Modifier(f"{who.name} helps", 1, note, untrained))
    pool = build_pool(ctx, leader, team[leader]._replace(more=(*approach.more, *help)))
    return pool._replace(title=f"{pool.title}, led by {leader.name}").holding(named=True)
