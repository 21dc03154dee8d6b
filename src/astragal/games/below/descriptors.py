"""BE-18: a Descriptor for each sub-stat point."""

from typing import Annotated

from astragal.games.below.items import Descriptors, names_in
from astragal.games.below.sheet import Person
from astragal.games.below.terms import SUB_STATS
from astragal.rules import Field, Item, Reader, RuleTable, counted, quote, refuse

_SUGGESTED = {
    "soak": "Hardy, Leathery, Stolid, Rugged, Dense, Calloused, Stout, Gritty, Ironclad, Rooted",
    "potence": "Brawny, Hulking, Sinewy, Mighty, Heavy, Burly, Crushing, Broad, Forceful, Titanic",
    "initiative": "Alert, Quick, Twitchy, Nimble, Ready, Darting, Sharp, Fleet, Sudden, Wired",
    "psyche": "Composed, Lucid, Logical, Serene, Skeptical, Exact, Cool, Focused, Wry, Deep",
    "ferocity": "Brutal, Savage, Fierce, Driven, Wild, Ruthless, Hungry, Bold, Blazing, Vicious",
    "presence": "Magnetic, Proud, Warm, Stately, Loud, Poised, Dashing, Stern, Radiant, Regal",
    "stamina": "Tireless, Dogged, Patient, Steady, Wiry, Sleepless, Lasting, Spry, Plodding, Fit",
    "health": "Hale, Robust, Vital, Ruddy, Hearty, Supple, Sound, Lively, Resilient, Fresh",
    "atropos": "Warded, Elusive, Slippery, Spared, Wary, Untouched, Veiled, Uncanny, Shy, Fated",
    "klotho": "Lucky, Charmed, Timely, Blessed, Hopeful, Golden, Favored, Canny, Breezy, Starlit",
}


class Suggestions(Item, frozen=True, kw_only=True):
    words: Annotated[str, Field("Suggestions, with commas between", long=True)] = ""

    def check(self) -> None:
        super().check()
        refuse(bad_descriptor(names_in(self.words)))


def descriptors_for(world: Reader, me: Person, stat: str) -> str:
    """Those that it has, then suggestions, up to one for each point."""
    words = dict.fromkeys(
        (*me.described(stat), *names_in(DESCRIPTOR_TABLE.of(world).row(stat).words))
    )
    return ", ".join([*words][: getattr(me, stat)])


def describing(me: Person, texts: dict[str, str]) -> Person:
    given = {stat: ", ".join(names_in(text)) for stat, text in texts.items()}
    return me.having(descriptors=tuple(Descriptors(id=s, name=t) for s, t in given.items() if t))


def with_suggested_descriptors(world: Reader, me: Person) -> Person:
    return describing(me, {stat: descriptors_for(world, me, stat) for stat in SUB_STATS})


def bad_descriptor(words: list[str]) -> str | None:
    for place, word in enumerate(words):
        if len(word.split()) > 2:
            return f"{quote(word)} is a phrase; a Descriptor is one or two words."
        if word.casefold() in (other.casefold() for other in words[:place]):
            return f"{quote(word)} is there twice; each must be different."
    return None


DESCRIPTOR_TABLE = RuleTable(
    "descriptors",
    "Descriptors",
    (Suggestions(id=stat, name=stat.title(), words=words) for stat, words in _SUGGESTED.items()),
    rule="BE-18",
    closed=True,
    fixed=("name",),
)


def descriptors_problem(_: Reader, me: Person) -> str | None:
    if not me.descriptors:
        return "Give each point a word."
    for stat, name in SUB_STATS.items():
        words, points = me.described(stat), getattr(me, stat)
        if len(words) != points:
            return f"{name} {points} takes {counted(points, 'Descriptor')}, not {len(words)}."
        if reason := bad_descriptor(words):
            return reason
    return None
