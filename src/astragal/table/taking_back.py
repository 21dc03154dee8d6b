"""Undoing one action, or rewinding a scene, and saying first what that would change."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from astragal.errors import NotAllowed, Refusal
from astragal.rules.clock import counted
from astragal.rules.events import Begun, Line
from astragal.rules.trail import Run
from astragal.table import undo
from astragal.table.campaign import Campaign, Entry
from astragal.table.changes import Tag, tags
from astragal.table.requests import Rewind, Undo
from astragal.table.review import report
from astragal.table.seats import Seat
from astragal.table.story import NOTE, Card, find_card, name_of, newest_first
from astragal.table.writing import Writer


class UndoPreview(Struct):
    action: str
    title: str
    changes: list[Tag]
    conflicts: list[undo.Conflict]
    closes: list[str]


def _stem_from(run: Run, actions: Sequence[str]) -> bool:
    return any(undo.stems_from(run, action) for action in actions)


def _preview(
    campaign: Campaign, seat: Seat, actions: Sequence[str], entries: Sequence[Entry]
) -> tuple[list[Tag], list[undo.Conflict], list[str]]:
    sure = undo.sparing(campaign, entries)
    changes: list[Tag] = []
    for change in sure.changes_from(campaign.records):
        changes += tags(campaign.game, change, seat.viewer)
        if any(
            record and (record.on_demand or not record.title)
            for record in (change.before, change.after)
        ):
            continue
        if change.before is None and change.after and change.after.shows(seat.viewer):
            changes.append(Tag(f"{change.after.title} comes back"))
        elif change.after is None and change.before and change.before.shows(seat.viewer):
            changes.append(Tag(f"{change.before.title} is removed"))
    closes = [
        asked.prompt
        for run in campaign.paused.values()
        if _stem_from(run, actions) or undo.carry_over(campaign, run, entries, sure.records) is None
        for asked in run.open
        if asked.audience.admits(seat.viewer) and campaign.scene_for(seat, run.scene)
    ]
    return list(dict.fromkeys(changes)), list(sure.conflicts.values()) if seat.gm else [], closes


def _check_undo(campaign: Campaign, seat: Seat, entries: Sequence[Entry]) -> None:
    undo.check_undo(campaign, seat, entries)
    if any(not entry.strikes and entry.undoes in campaign.struck for entry in entries):
        raise Refusal("That would bring back what has been struck; undo the later rewind first.")


def undo_preview(campaign: Campaign, seat: Seat, action: str) -> UndoPreview:
    _, card, entries = find_card(campaign, seat, action)
    _check_undo(campaign, seat, entries)
    title = f"the undo of {name_of(card)}" if card.action == undo.UNDO else name_of(card)
    title = "the rewind" if card.action == undo.REWIND else title
    entries = undo.with_what_followed(campaign, entries)
    return UndoPreview(action, title, *_preview(campaign, seat, [action], entries))


def take_back(writer: Writer, request: Undo) -> str:
    campaign, seat = writer.campaign, writer.seat
    own = find_card(campaign, seat, request.action)[2]
    _check_undo(campaign, seat, own)
    entries = undo.with_what_followed(campaign, own)
    reversal = undo.reverse(campaign, entries, request.choices)
    if reversal.conflicts and not seat.gm:
        raise NotAllowed(f"That has changed again since; ask the {writer.game.gm} to undo it.")
    for conflict in reversal.conflicts.values():
        if request.choices.get(conflict.id) not in ("keep", "restore"):
            raise Refusal(
                f"{conflict.label} has changed since; for {conflict.id} choose "
                f"keep ({conflict.now}) or restore ({conflict.restored})."
            )
    redo = own[0].undoes is not None
    writer.stage.events.append(Begun(undo.REDO, "Put back") if redo else Begun(undo.UNDO, "Undo"))
    return _reverse(writer, [request.action], entries, reversal, own[0].scene)


def _reverse(
    writer: Writer,
    actions: Sequence[str],
    entries: Sequence[Entry],
    reversal: undo.Reversal,
    scene: str,
    strikes: bool = False,
) -> str:
    campaign, stage = writer.campaign, writer.stage
    writer.put(reversal.changes_from(campaign.records))
    closed = tuple(run for run in stage.paused.values() if _stem_from(run, actions))
    others = {
        run.id: (run, undo.carry_over(campaign, run, entries, stage.records))
        for run in stage.paused.values()
        if run not in closed
    }
    stage.paused = {run.id: mended or run for run, mended in others.values()}
    reopened = (run for entry in entries if entry.action in actions for run in entry.closed)
    stage.paused |= {run.id: run for run in reopened if not _stem_from(run, actions)}
    for action in actions:
        writer.commit(writer.id, scene, undoes=action, closed=closed, strikes=strikes)
        closed = ()
    for run, mended in others.values():
        if mended is None:
            writer.close(run, "it relied on something that was undone")
            writer.commit(run.root, run.scene)
    return writer.id


def _since(campaign: Campaign, seat: Seat, action: str) -> Iterator[Card]:
    """The actions below this one in its scene's story that can be undone, or already are."""
    number, card, _ = find_card(campaign, seat, action)
    for place, later in newest_first(campaign, seat, card.scene, 100):
        if place <= number:
            return
        passed_over = later.action in (undo.UNDO, undo.REWIND, report.id, NOTE)
        if (later.can_undo or later.undone) and not passed_over:
            yield later


def _to_rewind(
    campaign: Campaign, seat: Seat, action: str, strike: bool
) -> tuple[list[str], list[Entry]]:
    """The actions that it covers, and the entries to take back. What is undone already has none,
    but its words are still on show, so a strike covers it."""
    if not seat.staff:
        raise NotAllowed(f"Only the {campaign.game.gm} and staff can rewind a scene; ask them.")
    below = list(_since(campaign, seat, action))
    if not (cards := [card for card in below if strike or not card.undone]):
        fix = "strike it out, or pick an earlier one" if below else "pick an earlier one"
        raise Refusal(f"Nothing below that line can be undone; {fix}.")
    actions = [card.id for card in cards if not card.undone]
    whole: dict[int, Entry] = {}
    caused: list[Entry] = []
    for entries in campaign.entries_of(actions).values():
        for entry in undo.with_what_followed(campaign, entries):
            if entry.action == entries[0].action:
                whole[entry.number] = entry
            elif entry.action not in actions:
                caused.append(entry)
    ordered = sorted([*whole.values(), *caused], key=lambda entry: entry.number)
    return [card.id for card in cards], ordered


def rewind_preview(campaign: Campaign, seat: Seat, action: str) -> UndoPreview:
    """Its conflicts are what has changed again in another scene, and is kept."""
    actions, entries = _to_rewind(campaign, seat, action, strike=True)
    title = counted(len(actions), "later line")
    return UndoPreview(action, title, *_preview(campaign, seat, actions, entries))


def rewind(writer: Writer, request: Rewind) -> str:
    campaign = writer.campaign
    actions, entries = _to_rewind(campaign, writer.seat, request.action, request.strike)
    _, card, _ = find_card(campaign, writer.seat, request.action)
    writer.stage.events += [Begun(undo.REWIND, "Rewind"), Line("The scene goes back.")]
    reversal = undo.sparing(campaign, entries)
    return _reverse(writer, actions, entries, reversal, card.scene, strikes=request.strike)
