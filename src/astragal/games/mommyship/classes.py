"""MS-R16: choosing a class, and its Skills."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from astragal.games.mommyship.sheet import Crew
from astragal.games.mommyship.skills import (
    EXPERT,
    MASTER,
    SKILL_NAMES,
    SKILL_TABLE,
    SKILLS,
    TIERS,
    TRAINED,
    learnable,
)
from astragal.rules import (
    Context,
    Field,
    Item,
    OneOf,
    Option,
    Reader,
    RuleTable,
    SomeOf,
    action,
    counted,
    listing,
    load,
    question,
)

Bonus = tuple[int, int]
"""So many Trained and Expert Skills."""
Names = tuple[str, ...]


def in_words(counts: tuple[int, ...]) -> str:
    return listing(f"{n} {tier.name}" for n, tier in zip(counts, TIERS, strict=False) if n)


BONUSES: dict[str, Bonus] = {
    in_words(bonus): bonus for bonus in ((0, 1), (1, 0), (2, 0), (3, 0), (4, 0), (1, 1), (2, 1))
}
_MASTERS = {name: name for name, skill in SKILLS.items() if skill.tier is MASTER}


class Class(Item, frozen=True, kw_only=True):
    skills: Annotated[Names, Field("Its Skills", choices=SKILL_NAMES)] = ()
    one_of: Annotated[Names, Field("And one of", choices=SKILL_NAMES)] = ()
    masters: Annotated[Names, Field("And, with its prerequisites, one of", choices=_MASTERS)] = ()
    extra: Annotated[Names, Field("Then a choice of", choices={k: k for k in BONUSES})] = ()
    gear: Annotated[str, Field("Loadout, with commas between")] = ""

    @property
    def bonuses(self) -> tuple[Bonus, ...]:
        return tuple(BONUSES[key] for key in self.extra) or ((0, 0),)

    @property
    def loadout(self) -> list[str]:
        return [name.strip()[:80] for name in self.gear.split(",") if name.strip()]

    @property
    def totals(self) -> list[tuple[int, ...]]:
        """The numbers of Trained, Expert and Master Skills that it can start with."""
        chain = int(bool(self.masters))
        trained, expert, master = (n + chain for n in by_tier((*self.skills, *self.one_of[:1])))
        return [(trained + more, expert + experts, master) for more, experts in self.bonuses]

    @property
    def summary(self) -> str:
        masters = self.masters[0] if len(self.masters) == 1 else "a Master Skill"
        chain = f"{masters} with its prerequisites" if self.masters else ""
        own = ", ".join(filter(None, (*self.skills, " or ".join(self.one_of), chain)))
        return f"{own}; then {' or '.join(map(in_words, self.bonuses))}"


CLASSES = load(Path(__file__).with_name("classes.toml"), dict[str, Class])
CLASS_TABLE = RuleTable(
    "classes", "Classes", (each.having(name=name) for name, each in CLASSES.items()), rule="MS-R16"
)


def by_tier(skills: Iterable[str]) -> tuple[int, ...]:
    tiers = [SKILLS[name].tier for name in skills]
    return tuple(map(tiers.count, TIERS))


@question
def one_skill(ctx: Context, me: Crew, prompt: str, names: tuple[str, ...]) -> OneOf[str]:
    options = [Option(name, name, name) for name in names]
    return OneOf(me, prompt, options, rule="MS-R16", wants="either")


@question
def which_bonus(ctx: Context, me: Crew, bonuses: tuple[Bonus, ...]) -> OneOf[Bonus]:
    options = [Option(in_words(bonus).lower(), in_words(bonus), bonus) for bonus in bonuses]
    return OneOf(me, "Which extra Skills?", options, rule="MS-R16", wants="either")


@question
def trained_skills(ctx: Context, me: Crew, count: int, held: tuple[str, ...]) -> SomeOf[str]:
    options = [Option(name, name, name) for name in learnable(ctx, held, TRAINED)]
    prompt = f"Pick {counted(count, 'Trained Skill')}."
    return SomeOf(me, prompt, options, count, count, None, rule="MS-R16", wants="either")


@action("Class and Skills", "Your trade, and what it taught you.", rules=("MS-R16", "MS-16"))
def pick_class(
    ctx: Context,
    me: Crew,
    *,
    calling: Annotated[str, CLASS_TABLE.choice("Class")],
) -> None:
    chosen, tree = CLASS_TABLE.of(ctx).row(calling), SKILL_TABLE.of(ctx)
    ctx.declare(chosen.name, f"{chosen.summary}.")
    skills = chosen.skills
    if chosen.one_of:
        skills += (one_skill(ctx, me, "How do you fight?", chosen.one_of),)
    names, prompt = chosen.masters, "What have you mastered?"
    while names:
        skills += (one_skill(ctx, me, prompt, names),)
        names, prompt = tree.row(skills[-1]).needs, f"What led you to {skills[-1]}?"
    trained, experts = which_bonus(ctx, me, chosen.bonuses)
    if trained == 1:
        # Not one that would leave no Expert Skill to pick, as Art would for an Adherent.
        names = tuple(
            name
            for name in learnable(ctx, skills, TRAINED)
            if not experts or learnable(ctx, (*skills, name), EXPERT)
        )
        if names := names or tuple(learnable(ctx, skills, TRAINED)):
            skills += (one_skill(ctx, me, "Pick a Trained Skill.", names),)
    elif trained := min(trained, len(learnable(ctx, skills, TRAINED))):
        skills += trained_skills(ctx, me, trained, skills)
    if experts and (names := tuple(learnable(ctx, skills, EXPERT))):
        skills += (one_skill(ctx, me, "Pick an Expert Skill.", names),)
    ctx.set(me, calling=chosen.name, skills=tuple(dict.fromkeys(skills)))


def class_problem(world: Reader, me: Crew) -> str | None:
    classes, tree = CLASS_TABLE.of(world), SKILL_TABLE.of(world)
    if (chosen := classes.get(me.calling)) is None:
        return f"Pick a class: {listing(classes.names.values(), 'or')}."
    for wanted in (*((name,) for name in chosen.skills), chosen.one_of, chosen.masters):
        if wanted and not set(wanted) & set(me.skills):
            return f"The {me.calling} class needs {listing(wanted, 'or')}."
    for name in me.skills:
        if not tree.row(name).is_open_to(me.skills):
            return f"{name} needs {listing(tree.row(name).needs, 'or')} first."
    if by_tier(me.skills) not in chosen.totals:
        wanted_totals = ", or ".join(map(in_words, chosen.totals))
        return (
            f"The {me.calling} class starts with {wanted_totals} Skills, "
            f"not {in_words(by_tier(me.skills))}."
        )
    return None
