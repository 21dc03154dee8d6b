"""Undo, from the log's befores and afters alone: no game has any code for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from astragal.dice.sources import GivenDice
from astragal.errors import NotAllowed, Refusal
from astragal.rules.charts import in_words
from astragal.rules.events import Begun, Change, Event
from astragal.rules.fields import differences
from astragal.rules.game import Game
from astragal.rules.play import Stage
from astragal.rules.records import Record
from astragal.rules.tables import Rows
from astragal.rules.trail import Mark, Read, Run, Unreplayable
from astragal.table.campaign import Campaign, Entry
from astragal.table.changes import labelled_fields
from astragal.table.common import action_for
from astragal.table.corrections import CORRECTIONS
from astragal.table.merging import CLASH, merged
from astragal.table.scenes import OPENING
from astragal.table.seats import Seat

BEGIN, JOIN, UNDO, REDO, REWIND = "begin", "join", "undo", "redo", "rewind"
FILL = "import_list"
NO_SUCH_ACTION = "There is no such action in the story; pick one that is shown there."


class Conflict(Struct, frozen=True):
    """Something that a later entry changed too."""

    id: str
    label: str
    now: str
    restored: str


@dataclass
class Reversal:
    records: dict[str, Record]
    conflicts: dict[str, Conflict] = field(default_factory=dict)

    def changes_from(self, present: Mapping[str, Record]) -> list[Change]:
        return [
            Change(present.get(id), self.records.get(id))
            for id in sorted(present.keys() | self.records.keys())
            if present.get(id) != self.records.get(id)
        ]


def action_of(entries: Sequence[Entry]) -> str:
    return next(event.action for event in entries[0].events if isinstance(event, Begun))


def why_not(seat: Seat, entries: Sequence[Entry], game: Game) -> Refusal | None:
    name = action_of(entries)
    corrects = name in (FILL, *(action.id for action in CORRECTIONS))
    if not seat.staff and (entries[0].seat != seat.id or not corrects):
        return NotAllowed(f"Players undo only their own corrections; ask the {game.gm}.")
    if name in (BEGIN, JOIN) or not entries[0].seat:
        return Refusal("Only play can be undone; pick a roll, a line or a correction.")
    if name in (action.id for action in OPENING):
        return Refusal("That opened the scene; close the scene instead.")
    if name == REDO:
        return Refusal("That put an action back; undo the action itself again.")
    return None


def check_undo(campaign: Campaign, seat: Seat, entries: Sequence[Entry]) -> None:
    if refusal := why_not(seat, entries, campaign.game):
        raise refusal
    if campaign.undone([entries[0].action]):
        raise Refusal("That is already undone; undo the undo to bring it back.")


def with_what_followed(campaign: Campaign, entries: Sequence[Entry]) -> list[Entry]:
    """All that undoing an action takes back: its own events, and those that it caused in later
    actions, such as a wound's bleeding. What another undo has taken back is left out."""
    action = entries[0].action
    later = campaign.following(action, entries[0].number)
    causes = {event.cause for entry in entries for event in entry.events}
    undone = campaign.undone({*causes, *(entry.action for entry in later)})
    own = [replace(e, events=tuple(v for v in e.events if v.cause not in undone)) for e in entries]
    caused = [
        replace(entry, events=tuple(event for event in entry.events if event.cause == action))
        for entry in later
        if entry.action not in undone
    ]
    return sorted(own + caused, key=lambda entry: entry.number)


def stems_from(run: Run, action: str) -> bool:
    return action in (run.root, run.cause)


def _changes(entries: Sequence[Entry]) -> Iterator[tuple[int, Change]]:
    """Newest first, each with its entry's number."""
    for entry in reversed(entries):
        yield from ((entry.number, e) for e in reversed(entry.events) if isinstance(e, Change))


def sparing(campaign: Campaign, entries: Sequence[Entry]) -> Reversal:
    """The records with these entries taken back, and every conflict kept."""
    conflicts = reverse(campaign, entries, {}).conflicts
    return Reversal(reverse(campaign, entries, dict.fromkeys(conflicts, "keep")).records, conflicts)


def reverse(campaign: Campaign, entries: Sequence[Entry], choices: Mapping[str, str]) -> Reversal:
    """The records with these entries taken back. A conflict is restored unless it is kept."""
    result = Reversal(dict(campaign.records))
    records, conflicts = result.records, result.conflicts
    for _, change in _changes(entries):
        id, before, after = change.id, change.before, change.after
        now = records.get(id)
        if _has_passed(change, now):
            continue
        if before is not None and after is not None and now is not None:
            for name in differences(before, after):
                key = f"{id}.{name}"
                value = merged(getattr(before, name), getattr(after, name), getattr(now, name))
                if key in conflicts or value is CLASH or _unsound(now, name, value):
                    value = getattr(before, name)
                    present = campaign.records.get(id, now)
                    conflicts[key] = _field_conflict(campaign.game, present, before, name)
                if key in conflicts and choices.get(key) == "keep":
                    value = getattr(campaign.records.get(id, now), name)
                now = records[id] = now.having(**{name: value})
            continue
        if now not in (before, after) or id in conflicts:
            title = next(record.title for record in (now, before, after) if record is not None)
            state = "as it is" if id in campaign.records else "gone"
            conflicts[id] = Conflict(id, title or id, state, "as it was" if before else "gone")
            if choices.get(id) == "keep":
                before = campaign.records.get(id)
        if before is None:
            records.pop(id, None)
        else:
            records[id] = before
    return result


def _unsound(record: Record, name: str, value: object) -> bool:
    """Rows merge one by one, which could leave a face of their die with two, or none."""
    if isinstance(record, Rows):
        try:
            record.having(**{name: value}).check()
        except Refusal:
            return True
    return False


def _has_passed(change: Change, now: Record | None) -> bool:
    if change.before is None and now is not None and now.on_demand:
        return now != change.after
    if change.before is None or change.after is None or change.after.occasion is None:
        return False
    return change.before.occasion == change.after.occasion != (now and now.occasion)


def _field_conflict(game: Game, now: Record, before: Record, name: str) -> Conflict:
    declared = labelled_fields(game, now).get(name)
    label = declared.label if declared else name.replace("_", " ").capitalize()
    return Conflict(
        f"{now.id}.{name}",
        f"{now.title}: {label}" if now.title else label,
        in_words(getattr(now, name), declared),
        in_words(getattr(before, name), declared),
    )


def carry_over(
    campaign: Campaign, run: Run, entries: Sequence[Entry], records: dict[str, Record]
) -> Run | None:
    """Another paused action as it would be had these entries never happened, or None if it
    would have gone differently, because it used something that they changed."""
    trail = run.trail
    for number, change in _changes(entries):
        trail = tuple(_unread(mark, change, number, records) for mark in trail)
    if trail == run.trail:
        return run
    # A mended read counts as made by the undo, so that taking the undo back mends it again.
    number = campaign.next_number()
    dated = (
        replace(new, entry=number) if isinstance(new, Read) and new != old else new
        for old, new in zip(run.trail, trail, strict=True)
    )
    mended = replace(run, trail=tuple(dated))
    was = _told(campaign.game, campaign.records, run)
    return mended if was is not None and was == _told(campaign.game, records, mended) else None


def _unread(mark: Mark, change: Change, number: int, records: dict[str, Record]) -> Mark:
    if not isinstance(mark, Read) or mark.entry < number:
        return mark
    before, after, restored = change.before, change.after, records.get(change.id)
    read = []
    for record in mark.records:
        if record.id == change.id and before is None and restored is None:
            continue
        if record.id == change.id and before is not None and after is not None:
            record = record.having(
                **{
                    name: value
                    for name in differences(before, after)
                    for value in [merged(*(getattr(r, name) for r in (before, after, record)))]
                    if value is not CLASH and getattr(restored, name, None) != getattr(after, name)
                }
            )
        read.append(record)
    return replace(mark, records=tuple(read))


def _told(game: Game, records: dict[str, Record], run: Run) -> list[object] | None:
    try:
        events = Stage(game, records, GivenDice(())).replay(action_for(game, run), run).replayed
    except Unreplayable:
        return None
    return [_substance(event) for event in events]


def _substance(event: Event) -> object:
    if isinstance(event, Change) and event.before is not None and event.after is not None:
        before, after = event.before, event.after
        pairs = ((n, getattr(before, n), getattr(after, n)) for n in differences(before, after))
        return [(n, {*old} ^ {*new} if type(old) is tuple else (old, new)) for n, old, new in pairs]
    return event
