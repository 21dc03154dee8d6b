"""Buttons, menus and typed boxes, routed by their ids. So each still works after a restart."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from astragal.discord import answering, doing, joining, sheets, talking, undoing
from astragal.discord.pages import TYPE, Answer, Id, box, note
from astragal.discord.replying import Interaction, Replying
from astragal.discord.visits import Visit

Handler = Callable[[Visit, Id, Sequence[str]], Answer | None]
HANDLERS: dict[str, Handler] = {
    "ask": lambda visit, id, _: answering.begin(visit, id.argument),
    "q": answering.pressed,
    "do": doing.pressed,
    "sheet": sheets.pressed,
    "undo": undoing.pressed,
    "take": joining.take,
    "resume": lambda visit, id, _: talking.go_on(visit, id),
    "post": lambda visit, id, typed: talking.write(visit, typed[0], id.argument, bool(id.form)),
}


def _within(parts: Any) -> Iterator[dict[str, Any]]:
    for part in parts:
        yield part
        yield from _within(part.get("components") or filter(None, [part.get("component")]))


async def pressed(interaction: Interaction) -> None:
    data: dict[str, Any] = dict(interaction.data or {})
    given = data["custom_id"]
    if given.startswith(f"{TYPE}:") and interaction.message:
        _, limit, rest = given.split(":", 2)
        shown = _within(row.to_dict() for row in interaction.message.components)
        label = next((part["label"] for part in shown if part.get("custom_id") == given), "Text")
        await interaction.response.send_modal(box(label.removesuffix("…"), rest, int(limit)))
        return
    id = Id.read(given)
    values = data.get("values") or [
        part.get("value") or ""
        for part in _within(data.get("components", ()))
        if "custom_id" in part
    ]
    handler = HANDLERS.get(id.verb.partition(".")[0], lambda *_: note("That button is too old."))
    replying = Replying(interaction, id.campaign, anonymous=id.verb == "resume")
    await replying.to(lambda visit: handler(visit, id, values))
