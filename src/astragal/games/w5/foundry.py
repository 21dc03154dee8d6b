"""Garou and NPCs from Foundry's World of Darkness 5e system, versions 4 and 5."""

from collections import defaultdict
from typing import Any, TypeVar

from astragal.games.w5.forms import FORMS
from astragal.games.w5.items import (
    HARMS,
    SECOND_TRAITS,
    WEAPON_SKILLS,
    WEAPONS,
    Advantage,
    Experience,
    Gift,
    Power,
    Specialty,
    Weapon,
)
from astragal.games.w5.npcs import Npc
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.traits import (
    ATTRIBUTES,
    AUSPICES,
    EVERY_ATTRIBUTE,
    EVERY_SKILL,
    RENOWN,
    TRACKERS,
    TRIBES,
    pool_name,
    trait_name,
)
from astragal.rules import (
    Foreign,
    Importer,
    Item,
    Stock,
    foundry_actor,
    foundry_has,
    listing,
    quote,
    spelt_like,
)

F = TypeVar("F", bound=Fighter)
Items = list[tuple[str, str, Foreign]]
Lists = dict[str, list[Any]]

_TECHNICAL = (
    *("locked", "group", "hasSkillAttributeData", "gamesystem", "settings", "derivedXP"),
    *("sortedAttributes", "sortedSkills", "lostTheWolf", "selectedGift", "selectedGiftPower"),
    *("health.value", "willpower.value", "crinosHealth.value", "rage.max", "hunger.max"),
    "danger.max",
    *(f"forms.*.{key}" for key in ("name", "nickname", "cost", "abilities", "bonuses", "token")),
    *(
        f"{group}.*.{key}"
        for group in ("attributes", "abilities", "skills", "exceptionaldicepools", "gifts")
        for key in ("name", "label", "displayName", "active", "macroid", "visible", "selected")
    ),
    *("gifts.*.powers", "disciplines.*.name", "edges.*.name"),
)
_ON_EVERY_SHEET = {"hunger.value": 1, "humanity.value": 7, "crinosHealth.max": 4}
_NOTES = {
    "privatenotes": "Private notes",
    "notes": "Notes",
    "headers.ambition": "Ambition",
    "headers.desire": "Desire",
    "appearance": "Appearance",
    "biography": "Biography",
    "bio.history": "History",
    "description": "Description",
    "equipment": "Equipment",
}
_NATURES = {"mortal": "human", "hunter": "human", "werewolf": "werewolf"}


def _recognises(actor: Foreign) -> bool:
    return foundry_has(actor, "willpower", "health.aggravated")


def _read(actor: Foreign) -> Fighter:
    types = {"werewolf": "a werewolf", "spc": "a Storyteller character"}
    kind, system, items = foundry_actor(actor, types)
    system.skip(*_TECHNICAL)
    system.skip_usual(_ON_EVERY_SHEET)
    for _, _, item in items:
        item.skip("macroid", "dataItemId", "selected", "gamesystem", "source")
        item.skip_usual({"quantity": 1})
    who = _garou(system, items) if kind == "werewolf" else _npc(system, items)
    if system.flag("frenzyActive"):
        system.leave("Frenzy: the Storyteller can start it again.")
    return system.fit(who, name=actor.text("name"), notes=system.passages(_NOTES))


def _garou(system: Foreign, items: Items) -> Garou:
    attributes = system.at("attributes" if system.has("attributes") else "abilities")
    me = Garou()
    for trait in EVERY_ATTRIBUTE:
        # Foundry stores an Attribute only once it has been set.
        if (dots := attributes.number(f"{trait}.value", -1)) < 0:
            system.guess(f"{trait_name(trait)} has no number in the file, so it is 1.")
        me = system.fit(me, **{trait: dots if dots >= 0 else 1})
    me = system.fit(
        me,
        **{skill: system.number(f"skills.{skill}.value", 0) for skill in EVERY_SKILL},
        **{renown: system.number(f"renown.{renown}.value", 0) for renown in RENOWN},
        rage=system.number("rage.value", 1),
        harano=system.number("balance.harano.value", 0),
        hauglosk=system.number("balance.hauglosk.value", 0),
        form=system.choice("activeForm", FORMS) or "homid",
        concept=system.text("headers.concept"),
    )
    if me.harano == me.hauglosk == 1:
        system.guess(
            "Harano and hauglosk are 1, as on a new Foundry sheet; clear them if unearned."
        )
    system.guess("Foundry keeps no natural form and no chagrin, so these are Homid and none.")

    lists: Lists = defaultdict(list, specialties=_specialties(system), ledger=_ledger(system))
    names = system.lines("headers.touchstones")
    lists["touchstones"] = [system.fit(Item(), name=name) for name in names]
    me, items = _tribe_and_auspice(me, system, items)
    for kind, name, item in items:
        if found := _belonging(kind, name, item):
            lists[found[0]].append(found[1])
        elif kind != "armor":
            _leave(kind, name, item)
    return _marked(_armored(system.fit(me, **lists), items), system)


def _npc(system: Foreign, items: Items) -> Npc:
    # An NPC's sheet has these fields too, and never shows them.
    system.skip("attributes", "abilities", "skills")
    unset = ("balance.harano", "balance.hauglosk", "rage", *(f"renown.{r}" for r in RENOWN))
    system.skip_usual({f"{path}.value": 1 for path in unset} | {"activeForm": "homid"})
    nature = _NATURES.get(system.text("spcType").lower() or "mortal", "supernatural")
    npc = Npc(nature=nature)
    npc = system.fit(
        npc,
        **{group: system.number(f"standarddicepools.{group}.value", 1) for group in ATTRIBUTES},
        **{skill: system.number(f"exceptionaldicepools.{skill}.value", 0) for skill in EVERY_SKILL},
        **{track: system.number(f"{track}.max", getattr(npc, track)) for track in TRACKERS},
        weapons=[_weapon(name, item) for kind, name, item in items if kind == "weapon"],
    )
    for kind, name, item in items:
        if kind not in ("weapon", "armor"):
            _leave(kind, name, item)
    return _armored(npc, items)


def _leave(kind: str, name: str, item: Foreign) -> None:
    item.skip()
    item.leave(f"{name} ({kind}): this sheet has no place for it.")


def _tribe_and_auspice(me: Garou, system: Foreign, items: Items) -> tuple[Garou, Items]:
    """They are items since version 5, and were headers before."""
    words = {k: system.text(f"headers.{k}") for k in ("tribe", "auspice", "patron", "favor", "ban")}
    rest, seen = [], set()
    for kind, name, item in items:
        if kind in ("tribe", "auspice") and kind not in seen:
            seen.add(kind)
            words[kind] = name
            for field, key in (("patron", "name"), ("favor", "favor"), ("ban", "ban")):
                words[field] = item.text(f"patronSpirit.{key}") or words[field]
        else:
            rest.append((kind, name, item))
    for field, known in (("tribe", TRIBES), ("auspice", AUSPICES)):
        word = words[field]
        singulars = word, word.removesuffix("s"), word.replace("ies", "y")
        words[field] = next(filter(None, (spelt_like(w, known) for w in singulars)), word)
        if word and words[field] not in known:
            system.guess(f"{quote(word)} is no {field} that Astragal knows; it is kept as written.")
    return system.fit(me, **words), rest


def _specialties(system: Foreign) -> list[Specialty]:
    found = []
    for skill in EVERY_SKILL:
        for bonus in system.each(f"skills.{skill}.bonuses"):
            if name := bonus.text("source"):
                bonus.skip("paths", "displayWhenInactive", "activeWhen")
                bonus.skip_usual({"value": 1})
                found.append(bonus.fit(Specialty(skill=skill), name=name))
    return found


def _ledger(system: Foreign) -> list[Experience]:
    unspent = system.number("exp.value", 0)
    earned = max(unspent, system.number("exp.max", 0))
    lines = [("Earned earlier", earned), ("Spent earlier", unspent - earned)]
    for entry in system.each("experiences"):
        entry.skip("id", "timestamp")
        lines.append((entry.text("name"), entry.number("value", 0)))
    return [system.fit(Experience(), name=name, points=points) for name, points in lines if points]


def _belonging(kind: str, name: str, item: Foreign) -> tuple[str, Item] | None:
    """With the list that it goes in."""
    match kind:
        case "gift":
            power = _power(name, item)
            return "gifts" if isinstance(power, Gift) else "rites", power
        case "weapon":
            return "weapons", _weapon(name, item)
        case "gear" | "talisman":
            return "gear", item.fit(Stock(), name=name, count=item.number("quantity", 1))
        case "feature":
            flaw = item.choice("featuretype", ("flaw", "merit", "background")) == "flaw"
            advantage = item.fit(Advantage(), name=name, dots=abs(item.number("points", 1)))
            return "flaws" if flaw else "advantages", advantage
        case "specialty" if skill := item.choice("skill", EVERY_SKILL):
            return "specialties", item.fit(Specialty(skill=skill), name=name)
    return None


def _pool(item: Foreign) -> tuple[str, str]:
    """An Attribute and a second trait. Version 4 had `dice1` and `dice2` in place of a pool."""
    parts = [die.at("path") for die in item.each("dicepool")]
    if item.flag("rollable") and not parts:
        parts = [item.at("dice1"), item.at("dice2")]
    else:
        item.skip("dice1", "dice2")
    attribute = second = ""
    for part in sorted(parts, key=lambda part: part.peek().startswith(("skills", "renown"))):
        word = part.peek().rpartition(".")[2]
        trait = spelt_like(item.peek("renown") if word == "renown" else word, SECOND_TRAITS)
        if trait in EVERY_ATTRIBUTE and not attribute:
            attribute = trait
        elif trait and attribute and not second:
            second = trait
        else:
            continue
        part.skip()
    return attribute, second


def _power(name: str, item: Foreign) -> Power:
    source = item.text("giftType").lower()
    if source in ("rite", "rites"):
        blank = Power()
    elif source in ("native", ""):
        blank = Gift()
    else:
        blank = Gift(kind="auspice" if spelt_like(source, AUSPICES) else "tribe")
    attribute, trait = _pool(item)
    if spelt_like(item.peek("renown"), [trait]):
        item.skip("renown")
    return item.fit(
        blank,
        name=name,
        checks=item.number("cost", 0),
        willpower=item.number("willpowercost", 0),
        attribute=attribute,
        trait=trait,
        note=item.text("description"),
    )


def _weapon(name: str, item: Foreign) -> Weapon:
    ranged = item.choice("weaponType", ("melee", "ranged")) == "ranged"
    usual = WEAPONS.get(spelt_like(name, WEAPONS) or "", WEAPONS["Pistol"] if ranged else Weapon())
    attribute, skill = _pool(item)
    if not attribute or skill not in WEAPON_SKILLS:
        wanted = f" in place of {pool_name(attribute, skill)}" if attribute else ""
        attribute, skill = usual.attribute, usual.skill
        item.guess(f"{name} rolls {pool_name(attribute, skill)}{wanted}.")
    harm = spelt_like(name.partition(" ")[0], ("silver",)) or usual.harm
    item.guess(f"{name}: Foundry keeps no kind of damage, so it is “{HARMS[harm]}”.")
    damage = item.number("weaponvalue", usual.damage)
    return item.fit(usual, name=name, damage=damage, harm=harm, attribute=attribute, skill=skill)


def _armored(who: F, items: Items) -> F:
    suits = [(item.number("armorvalue", 0), name, item) for k, name, item in items if k == "armor"]
    if not suits:
        return who
    rating, name, item = max(suits, key=lambda suit: suit[0])
    others = [other for _, other, suit in suits if suit is not item]
    item.guess(f"Armor is that of {name}" + (f", not {listing(others, 'or')}." if others else "."))
    return item.fit(who, armor=rating)


def _marked(me: Garou, system: Foreign) -> Garou:
    """W5-R8: Foundry keeps Crinos's four boxes apart, and here they join the one track."""
    for name in TRACKERS:
        rows = [name, "crinosHealth"] if name == "health" and me.body.health else [name]
        superficial, aggravated = (
            sum(max(0, system.number(f"{row}.{marks}", 0)) for row in rows)
            for marks in ("superficial", "aggravated")
        )
        size = getattr(me.having(form="homid"), name)
        if (typed := system.number(f"{name}.max", size)) != size:
            system.guess(
                f"{name.title()} has {typed} boxes in the file; its Attributes give {size}."
            )
        track = me.track(name).marked(aggravated, aggravated=True).marked(superficial)
        if superficial + aggravated > track.size:
            system.guess(f"{name.title()} has more marks than boxes, so it is full.")
        marks = {f"{name}_superficial": track.superficial, f"{name}_aggravated": track.aggravated}
        me = me.having(**marks)
    return me


FOUNDRY = Importer("Foundry’s World of Darkness 5e system", _recognises, _read)
