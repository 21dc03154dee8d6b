"""Taking what was struck for safety out of the log, before that leaves the database.

A struck action and the undos of it cancel out, so each is left as an empty entry that keeps its
number, and only such changes as the log needs to add up. Nothing else needs them, except that the
strike can no longer be taken back.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from astragal.exchange.formats import Logged
from astragal.rules.events import Begun, Change, Event
from astragal.rules.fields import differences
from astragal.rules.records import Record
from astragal.rules.trail import Read, Run
from astragal.table.campaign import Campaign
from astragal.table.changes import labelled_fields
from astragal.table.merging import CLASH, merged
from astragal.table.review import report
from astragal.table.story import is_struck
from astragal.table.undo import REWIND


class Unstruck:
    def __init__(self, campaign: Campaign, log: Sequence[Logged]) -> None:
        self.campaign, self._log = campaign, log
        self._gone = {entry.action for entry in log if is_struck(campaign, entry)}
        undos = [entry for entry in log if entry.undoes in campaign.struck]
        lifted = campaign.undone({entry.action for entry in undos})
        undone_at = {e.undoes: e.number for e in reversed(undos) if e.action not in lifted}
        self._changes: dict[str, list[tuple[range, Record, Record]]] = {}
        """By record, newest first, each with the entries during which it stood."""
        for entry in reversed(log):
            for event in reversed(entry.events) if entry.action in campaign.struck else ():
                if isinstance(event, Change) and event.before and event.after:
                    stood = range(entry.number, undone_at[entry.action])
                    self._changes.setdefault(event.id, []).append(
                        (stood, event.before, event.after)
                    )

    def log(self) -> list[Logged]:
        return self._mended([self._entry(e) for e in self._log]) if self._gone else list(self._log)

    def _mended(self, log: list[Logged]) -> list[Logged]:
        """They cancel out less neatly where other actions came between, or shared an undo. What
        is left over goes to the last emptied entry that had changed that record."""
        replayed: dict[str, Record | None] = {}
        emptied_at: dict[str, int] = {}

        def meet(id: str, record: Record | None) -> None:
            if (at := emptied_at.pop(id, None)) is not None and replayed.get(id) != record:
                rest = Change(replayed.get(id), record)
                log[at] = replace(log[at], events=(*log[at].events, rest))

        for place, original in enumerate(self._log):
            emptied = self._is_emptied(original)
            for event in (original if emptied else log[place]).events:
                if isinstance(event, Change) and emptied:
                    emptied_at[event.id] = place
                elif isinstance(event, Change):
                    meet(event.id, event.before)
                    replayed[event.id] = event.after
        for id in tuple(emptied_at):
            meet(id, self.campaign.records.get(id))
        return log

    def _is_emptied(self, entry: Logged) -> bool:
        return entry.action in self._gone or entry.action in self.campaign.echoes

    def run(self, run: Run) -> Run:
        """A report quotes the line that it is about."""
        if run.action != report.id or run.inputs["card"] not in self.campaign.struck:
            return run
        return replace(run, inputs=run.inputs | {"detail": "That line has been struck out."})

    def _entry(self, entry: Logged) -> Logged:
        if self._is_emptied(entry):
            return self._emptied(entry)
        events = tuple(self._event(event, entry.number) for event in entry.events)
        closed = (run for run in entry.closed if run.root not in self._gone)
        return replace(entry, events=events, closed=tuple(map(self._closed, closed)))

    def _emptied(self, entry: Logged) -> Logged:
        """It is unsigned, and so cannot be undone."""
        kept: tuple[Event, ...] = ()
        if entry.action in self._gone:
            kept = (Begun("struck", ""),)
        elif entry.events and isinstance(first := entry.events[0], Begun):
            kept = entry.events[: 2 if first.action == REWIND else 1]
        place = entry.number, entry.action, entry.scene, entry.at
        return Logged(
            *place, events=kept, undoes=entry.undoes, strikes=entry.strikes, request=entry.request
        )

    def _event(self, event: Event, number: int) -> Event:
        if not isinstance(event, Change):
            return event
        before, after = (r and self._record(r, number) for r in (event.before, event.after))
        return replace(event, before=before, after=after)

    def _closed(self, run: Run) -> Run:
        trail = (
            replace(mark, records=tuple(self._record(r, mark.entry) for r in mark.records))
            if isinstance(mark, Read)
            else mark
            for mark in run.trail
        )
        return self.run(replace(run, trail=tuple(trail)))

    def _record(self, record: Record, number: int) -> Record:
        """Another action's copy of a record, made while struck words stood in it."""
        declared = labelled_fields(self.campaign.game, record)
        for stood, before, after in self._changes.get(record.id, ()):
            for name in differences(before, after) if number in stood else ():
                old, new, now = (getattr(each, name) for each in (before, after, record))
                worded = not isinstance(new, int) and not getattr(declared.get(name), "choices", 0)
                if worded and (value := merged(old, new, now)) is not CLASH:
                    record = record.having(**{name: value})
        return record
