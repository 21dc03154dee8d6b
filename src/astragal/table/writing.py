"""Writes a request's entries, inside the transaction that holds the write lock."""

from collections.abc import Iterable
from typing import Any

import msgspec

from astragal.dice.sources import GivenDice, Source
from astragal.errors import NotAllowed, Refusal
from astragal.rules.actions import Action
from astragal.rules.events import Change, Line
from astragal.rules.play import Stage, short_id
from astragal.rules.records import LIVING, Character
from astragal.rules.trail import Run
from astragal.table.campaign import Campaign, Entry
from astragal.table.capacity import check_room
from astragal.table.deadlines import keep_deadlines
from astragal.table.requests import Request
from astragal.table.safety import halt
from astragal.table.seats import Seat


def free_characters(campaign: Campaign) -> list[Character]:
    """Those at the table, then the ready-made ones that are not, if no one holds them."""
    held = {id for seat in campaign.seats for id in seat.characters}
    everyone = {**{who.id: who for who in campaign.game.ready.characters}, **campaign.records}
    return [
        who
        for who in everyone.values()
        if isinstance(who, Character)
        and not (who.foe or who.hidden or who.id in held)
        and who.status in LIVING
    ]


def absent_characters(campaign: Campaign) -> frozenset[str]:
    """A GM who is alone plays everyone."""
    if not campaign.held:
        return frozenset()
    return frozenset(who.id for who in free_characters(campaign))


def _fingerprint(request: Request) -> str:
    """The same in whatever order the inputs or choices were sent."""
    parts = msgspec.structs.astuple(request)
    tidy = (dict(sorted(p.items(), key=repr)) if isinstance(p, dict) else p for p in parts)
    return short_id(type(request).__name__, tuple(tidy))


class Writer:
    """`id` is for the action that the request begins. Entries are `signed` by the seat, unless
    that is made empty."""

    def __init__(self, campaign: Campaign, seat: Seat, dice: Source, at: str) -> None:
        self.campaign, self.game, self.seat, self.at = campaign, campaign.game, seat, at
        self.id, self.signed = "", seat.id
        self._request: str | None = None
        self._fingerprint = ""
        self.chance = dice
        self.start_over(dice)

    def start_over(self, dice: Source) -> None:
        """Drop whatever has not been committed."""
        campaign = self.campaign
        self.stage = Stage(
            campaign.game,
            dict(campaign.records),
            dice,
            campaign.next_number(),
            paused=dict(campaign.paused),
            absent=absent_characters(campaign),
        )
        self._real_dice = False

    def receive(self, request: Request, action: Action | None) -> str | None:
        """Gives the action's id if this request has been written before."""
        # Ids come from the request, so that none depends on what else has happened.
        self.signed = "" if action and action.anonymous else self.seat.id
        self.id = self._request = short_id(self.signed, request.key)
        self._fingerprint = _fingerprint(request)
        earlier = self.campaign.entry_for_request(self.id)
        # A halt is a repeat only while that halt stands: another seat may pick the same key.
        while earlier and action is halt and not self._still_halted(earlier):
            self.id = self._request = short_id(self.id)
            earlier = self.campaign.entry_for_request(self.id)
        if earlier and earlier.fingerprint != self._fingerprint:
            raise Refusal("That key belongs to an earlier, different request; send a new key.")
        return earlier.action if earlier else None

    def _still_halted(self, entry: Entry) -> bool:
        halted = getattr(self.campaign.records.get(entry.scene), "halted", False)
        return halted and entry.fingerprint == self._fingerprint

    def use_real_dice(self, faces: list[int] | None) -> None:
        if faces is None:
            return
        if not (self.seat.gm or self.campaign.settings.real_dice):
            raise NotAllowed(f"This table rolls on screen; the {self.game.gm} can allow real dice.")
        self.stage.dice, self._real_dice = GivenDice(faces), bool(faces)

    def commit(self, action: str, scene: str, closed: tuple[Run, ...] = (), **more: Any) -> str:
        stage = self.stage
        stage.dice.finish()
        for run in list(stage.paused.values()):
            if all(asked.has_lapsed(stage.records) for asked in run.open):
                closed += (stage.paused.pop(run.id),)
        if action == self.id and not more.get("undoes"):
            check_room(self.campaign, self.seat, stage)
        entry = Entry(
            stage.entry,
            action,
            scene,
            self.at,
            self.signed,
            tuple(stage.events),
            self._real_dice,
            closed=closed,
            fingerprint=self._fingerprint,
            **more,
        )
        self.campaign.append(entry, self._request)
        was_waiting = bool(self.campaign.paused)
        self.campaign.store(dict(stage.records), dict(stage.paused), stage.entry)
        if was_waiting or stage.paused:
            keep_deadlines(self.campaign, self.at)
        stage.entry, stage.events, self._request = stage.entry + 1, [], None
        return action

    def put(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self.stage.events.append(change)
            if change.after is None:
                del self.stage.records[change.id]
            else:
                change.after.check()
                self.stage.records[change.id] = change.after

    def bring_into_play(self, *ids: object) -> None:
        for id in ids:
            who = self.stage.records.get(str(id))
            if isinstance(who, Character) and who.status == "waiting" and not who.hidden:
                self.put([Change(who, who.having(status="present"))])

    def close(self, run: Run, because: str) -> None:
        self.stage.paused.pop(run.id, None)
        text = f"Cancelled: {because}. What it had done stands, and can be undone."
        self.stage.events.append(Line(text, audience=run.open[0].audience))
