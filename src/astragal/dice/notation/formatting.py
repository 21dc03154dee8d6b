"""A roll in plain text, for people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from astragal.dice.notation.tree import Chain, Dice, Group, Modifier, Node, Number, Wrapped

if TYPE_CHECKING:
    from astragal.dice.notation.results import Die


def describe(root: Node, terms: dict[Dice, list[Die]], dropped: tuple[Node, ...]) -> str:
    """`terms` holds the dice of each term, and `dropped` the members that groups let go."""

    # `struck` is set inside a dropped member, where more tildes would only be noise.
    def show(node: Node, struck: bool) -> str:
        match node:
            case Number():
                return str(node.value)
            case Wrapped():
                return node.before + show(node.inner, struck) + node.after
            case Chain():
                links = [f" {sign} {show(right, struck)}" for sign, right, _ in node.links]
                return show(node.first, struck) + "".join(links)
            case Group():
                members = [
                    f"~{show(m, True)}~" if m in dropped and not struck else show(m, struck)
                    for m in node.members
                ]
                return f"{{{', '.join(members)}}}{modifiers(node.modifiers, struck)}"
            case Dice():
                count, sides = (
                    spelling if isinstance(part, Number) else show(part, struck)
                    for part, spelling in zip((node.count, node.sides), node.spelling, strict=True)
                )
                faces = [_die(d) if d.kept or struck else f"~{_die(d)}~" for d in terms[node]]
                return f"{count}d{sides}{modifiers(node.modifiers, struck)} ({', '.join(faces)})"

    def modifiers(all_of: tuple[Modifier, ...], struck: bool) -> str:
        text = ""
        for modifier in all_of:
            name, bracket, _ = modifier.spelling.partition("(")
            if bracket and modifier.amount:
                name = name.removesuffix("-") + show(modifier.amount, struck)
            text += name
        return text

    return show(root, False)


def _die(die: Die) -> str:
    text = str(die.face) + "".join(f"{extra.face:+}" for extra in die.extras)
    if die.value != die.face + sum(extra.face for extra in die.extras):
        text += f"→{die.value}"
    return f"{text}!" if die.exploded else text
