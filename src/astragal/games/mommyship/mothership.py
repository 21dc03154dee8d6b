"""Mothership characters, from Foundry and from the Companion app. Intellect becomes Smarts and
Combat becomes Savvy; an Android is a Mech and anyone else is Human, with no bonus added again."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from astragal.games.mommyship.catalog import ARMOR, WEAPONS
from astragal.games.mommyship.classes import CLASSES
from astragal.games.mommyship.items import BANDS, COLUMNS, Armor, Gear, Injury, Weapon
from astragal.games.mommyship.sheet import SAVES, Crew, Fighter, Foe
from astragal.games.mommyship.skills import SKILLS
from astragal.games.mommyship.species import TRAITS_OF
from astragal.games.mommyship.written_dice import read_dice
from astragal.rules import Foreign, Importer, Refusal, foundry_actor, foundry_has, quote, spelt_like

Lists = dict[str, list[Any]]
SCORES = {"strength": "strength", "speed": "speed", "intellect": "smarts", "combat": "savvy"} | {
    save: save for save in SAVES
}
_SPELLINGS = {name: name for name in SKILLS} | {
    "ai": "Artificial Intelligence",
    "archaeology": "Archeology",
    "archaelogy": "Archeology",
    "xenoesoterism": "Xenoesotericism",
}
_COVER = {"none": 0, "insignificant": 5, "light": 10, "heavy": 20}
_WOUND = re.compile(rf"({'|'.join(COLUMNS)})[^\[]*?(?:\[([-+−])\]|(?={'|'.join(COLUMNS)})|$)")


def _crew(sheet: Foreign, calling: str, scores: Mapping[str, int | None]) -> Crew:
    calling = spelt_like(calling, ["Android"]) or calling
    species = "Mech" if calling == "Android" else "Human"
    known = spelt_like(calling, CLASSES)
    sheet.guess("Savvy is Mothership’s Combat, and Smarts is its Intellect.")
    sheet.guess(f"The species is {species}, with its traits and Trauma Response but no new bonus.")
    if calling and not known:
        sheet.guess(f"Mommyship has no class {quote(calling)}; it is kept as written.")
    me = Crew(species=species, abilities=tuple(trait.id for trait in TRAITS_OF[species]))
    for field, score in scores.items():
        if score is None:
            sheet.guess(
                f"{field.title()} has no number in the file, so it is {getattr(me, field)}."
            )
        else:
            me = sheet.fit(me, **{field: score})
    return sheet.fit(me, calling=known or calling)


def _score(sheet: Foreign, path: str, more: int = 0) -> int | None:
    return None if (score := sheet.number(path, -1)) < 0 else score + more


def _with_tracks(sheet: Foreign, me: Crew, **paths: str) -> Crew:
    for field, path in paths.items():
        usual = me.maximum_health if field == "health" else getattr(me, field)
        if (number := _score(sheet, path)) is None:
            name = field.replace("_", " ").title()
            sheet.guess(f"{name} has no number in the file, so it is {usual}.")
        me = sheet.fit(me, **{field: usual if number is None else number})
    return me


def _skills(sheet: Foreign, names: list[str]) -> tuple[str, ...]:
    found = []
    for name in names:
        if spelling := spelt_like(name, _SPELLINGS):
            found.append(_SPELLINGS[spelling])
        else:
            sheet.leave(f"The Skill {quote(name)}, which Mommyship does not have.")
    return tuple(dict.fromkeys(found))


def _credits(purse: Foreign) -> int:
    """People write "1,200", "1200cr" or "1.2kcr"."""
    text = re.sub(r"\s|(?<=\d)[,.](?=\d{3}(?![\dkm]))", "", purse.peek().lower())
    if not (found := re.fullmatch(r"(-?\d{1,12}(?:\.\d{1,6})?)([km]?)(?:cr|credits)?", text)):
        return 0
    purse.skip()
    return round(float(found[1]) * {"": 1, "k": 1000, "m": 1_000_000}[found[2]])


def _weapon(name: str, item: Foreign, damage: str, reach: str, wound: str) -> Weapon:
    """The last three are paths. Mothership has no weapon Traits."""
    model = item.text("weaponType")
    standard = WEAPONS.get(spelt_like(name, WEAPONS) or spelt_like(model, WEAPONS) or "")
    weapon = item.fit(standard or Weapon(), name=name or model)
    name = weapon.name
    weapon = weapon.having(reach=item.choice(reach, BANDS) or weapon.reach)
    if not standard:
        weapon = weapon.having(trait="heavy" if weapon.reach == "adjacent" else "light")
        item.guess(f"{name} is taken for a {weapon.trait.title()} weapon, from its range.")

    weapon = _with_damage(weapon, item, item.peek(damage))
    item.skip(damage)

    if wounds := _WOUND.findall(item.peek(wound).lower()[:100]):
        item.skip(wound)
        (column, sign), *others = wounds
        edge = {"": "none", "+": "advantage"}.get(sign, "disadvantage")
        other = others[0][0] if others else ""
        weapon = weapon.having(wound=column, wound_edge=edge, other_wound=other)
    elif not standard:
        item.guess(f"{name} gives {COLUMNS[weapon.wound]} Wounds, since the file names none.")
    return weapon


def _with_damage(weapon: Weapon, item: Foreign, written: str) -> Weapon:
    """Of "4d10 [+] DMG", the dice are kept."""
    whole = re.sub(r"dmg|damage|\s", "", written.lower())
    if re.fullmatch(r"str(ength)?/10", whole):
        return weapon.having(damage="0", plus_tenth_of="strength")
    first = re.match(r"\d*d\d+([-+]\d+(?![\dd]))?(?![\dx×*])", whole)
    dice = first[0] if first and "wound" not in whole else whole
    with suppress(Refusal):
        read_dice(dice)
        weapon = weapon.having(damage=dice, plus_tenth_of="")
    if weapon.damage != whole:
        item.guess(f"{weapon.name} does {weapon.damage}, as {quote(written)} is no roll here.")
    return weapon


def _armor(name: str, item: Foreign, air: str, speed: str) -> Armor:
    standard = ARMOR.get(spelt_like(name, ARMOR) or "", Armor())
    points = item.number("armorPoints", standard.ap)
    if slow := bool(re.search("disadvantage|[-−]]", item.peek(speed).lower())):
        item.skip(speed)
    item.skip_usual({speed: "normal"})
    armor = item.fit(standard, name=name, ap=points, air=item.number(air, standard.air))
    return armor.having(
        full_ap=armor.ap or standard.full_ap,
        worn=item.flag("equipped"),
        slow=slow,
        price=max(0, item.number("cost", standard.price)),
    )


# Foundry


def _from_foundry(actor: Foreign) -> Fighter:
    types = {"character": "a character", "creature": "a creature"}
    kind, system, items = foundry_actor(actor, types)
    system.skip("netHP", "bleeding", "settings", "weight.current", "xp.html")
    system.skip(*(f"stats.armor.{key}" for key in ("mod", "total", "damageReduction")))
    for key in ("label", "rollLabel", "min", "max", "enabled"):
        system.skip(f"stats.*.{key}", f"other.resolve.{key}")
    system.skip("health.label", "hits.label", "other.stress.label", "other.stress.max")
    system.skip_usual({"description": "This is a description"})

    lists: Lists = defaultdict(list)
    for sort, name, item in items:
        field, found = _foundry_item(sort, name, item)
        if found is not None and (kind == "character" or field in ("weapons", "armor")):
            lists[field].append(found)
        else:
            item.skip()
            severity = f" {item.peek('severity')}" if sort == "condition" else ""
            item.leave(f"{name}{severity.rstrip()} ({sort}): this sheet has no place for it.")
    who = _foundry_crew(system, lists) if kind == "character" else _foundry_foe(system, lists)
    cover = _COVER[system.choice("stats.armor.cover", _COVER) or "none"]
    return system.fit(who, name=actor.text("name"), cover=cover)


def _foundry_item(sort: str, name: str, item: Foreign) -> tuple[str, object]:
    match sort:
        case "skill" | "class":
            item.skip()  # Mommyship's own rules say what these give
            return sort, name
        case "item":
            return "gear", item.fit(Gear(), name=name, count=item.number("quantity", 1))
        case "armor":
            return "armor", _armor(name, item, "oxygenMax", "speed")
        case "weapon":
            reach = "range" if item.has("range") else "ranges.value"
            weapon = _weapon(name, item, "damage", reach, "woundEffect")
            item.skip("settings")
            item.skip_usual({"shotsPerFire": 1, "range": "none"})
            return "weapons", item.fit(
                _loaded(weapon, item),
                anti_armor=item.flag("antiArmor"),
                note=item.text("description") or weapon.note,
                price=max(0, item.number("cost", weapon.price)),
            )
    return "", None


def _loaded(weapon: Weapon, item: Foreign) -> Weapon:
    """Foundry counts spare shots, and Mommyship whole reloads."""
    magazine, shots, spare = (item.number(key, 0) for key in ("shots", "curShots", "ammo"))
    if not item.flag("useAmmo") or magazine < 1:
        return weapon.having(magazine=0, shots=0)
    reloads, odd = divmod(max(0, spare), magazine)
    if odd:
        item.guess(
            f"{weapon.name}: {spare} spare shots make {reloads} whole reloads of {magazine}."
        )
    return item.fit(weapon, magazine=magazine, shots=shots, reloads=reloads)


def _foundry_crew(system: Foreign, lists: Lists) -> Crew:
    scores = {
        field: _score(system, f"stats.{stat}.value", system.number(f"stats.{stat}.mod", 0))
        for stat, field in SCORES.items()
    }
    classes = lists.pop("class", [""])
    me = _crew(system, system.text("class.value") or classes[0], scores)
    me = _with_tracks(
        system,
        me,
        maximum_health="health.max",
        health="health.value",
        maximum_wounds="hits.max",
        wounds="hits.value",
        minimum_stress="other.stress.min",
        stress="other.stress.value",
    )
    if me.wounds == me.maximum_wounds and not system.has("netHP"):
        system.guess("Wounds are 0: older Foundry sheets start with that track full.")
        me = me.having(wounds=0)
    skills = _skills(system, lists.pop("skill", []))
    return system.fit(
        me,
        **lists,
        skills=skills,
        pronouns=system.text("pronouns.value"),
        occupation=system.text("rank.value"),
        high_score=system.number("attributes.level.value", 0),
        credits=_credits(system.at("credits.value")),
        notes=system.passages({"notes": "Notes", "biography": "Biography"}),
    )


def _foundry_foe(system: Foreign, lists: Lists) -> Foe:
    system.skip_usual({"xp.value": 1})
    for stat in ("speed", "loyalty", "sanity"):
        system.skip_usual({f"stats.{stat}.value": 10})
    foe, worn = Foe(), sum(armor.ap for armor in lists["armor"] if armor.worn)
    foe = system.fit(
        foe,
        combat=system.number("stats.combat.value", foe.combat),
        instinct=system.number("stats.instinct.value", foe.instinct),
        maximum_health=system.number("health.max", foe.maximum_health),
        maximum_wounds=system.number("hits.max", foe.maximum_wounds),
        ap=system.number("stats.armor.value", 0) + worn,
        weapons=lists["weapons"],
        notes=system.passages(
            {"description": "Description", "notes": "Notes", "biography": "Biography"}
        ),
    )
    system.skip_usual({"health.value": foe.maximum_health})
    return foe.having(health=foe.maximum_health)


FOUNDRY = Importer(
    "Foundry’s Mothership system",
    lambda actor: foundry_has(actor, "stats.combat"),
    _from_foundry,
)


# The Companion app


def _from_companion(sheet: Foreign) -> Crew:
    sheet.skip("id", "thumbnailPath", "bonusStat", "creationComplete")
    for things in ("weapons", "armor", "equipment", "items"):
        sheet.skip(*(f"{things}.*.{key}" for key in ("id", "baseType", "armorType")))
    sheet.skip("weapons.*.equipped", "equipment.*.equipped")
    for hired in sheet.each("contractors"):
        hired.skip()
        hired.leave(f"The contractor {quote(hired.peek('name'))}: the Warden can hire them again.")
    scores = {field: _score(sheet, stat) for stat, field in SCORES.items()}
    me = _with_tracks(
        sheet,
        _crew(sheet, sheet.text("characterClass"), scores),
        maximum_health="maxHealth",
        health="health",
        maximum_wounds="maxWounds",
        wounds="wounds",
        minimum_stress="minStress",
        stress="stress",
    )
    gear = [
        sheet.fit(Gear(), name=each.text("name") or each.text("title"), count=count)
        for each in (*sheet.each("equipment"), *sheet.each("items"))
        for count in [each.number("quantity", 1)]
    ]
    for keepsake in ("trinket", "patch"):
        if words := sheet.text(keepsake):
            gear.append(sheet.fit(Gear(), name=f"{keepsake.title()}: {words}"))
    return sheet.fit(
        me,
        name=sheet.text("name"),
        pronouns=sheet.text("pronouns"),
        high_score=sheet.number("highScore", 0),
        credits=_credits(sheet.at("credits")),
        skills=_skills(sheet, [each.text() or each.text("type") for each in sheet.each("skills")]),
        weapons=[_companion_weapon(each) for each in sheet.each("weapons")],
        armor=[
            _armor(a.text("name"), a, "oxygenSupply", "armorSpeed") for a in sheet.each("armor")
        ],
        gear=gear,
        injuries=[
            sheet.fit(Injury(), name=each.text("woundType").title(), note=each.text("description"))
            for each in sheet.each("woundEffects")
        ],
        notes=sheet.text("personalNotes", secrets=True),
    )


def _companion_weapon(item: Foreign) -> Weapon:
    weapon = _weapon(item.text("name"), item, "damageString", "weaponRange", "critical")
    item.skip("damage")
    shots = item.number("shots", 0)
    return item.fit(
        weapon,
        magazine=item.number("magazineSize", shots),
        shots=shots,
        reloads=item.number("magazines", 0),
        note=item.text("special") or weapon.note,
        price=max(0, item.number("cost", weapon.price)),
    )


COMPANION = Importer(
    "the Mothership Companion app",
    lambda sheet: sheet.has("characterClass") and (sheet.has("combat") or sheet.has("minStress")),
    _from_companion,
)
