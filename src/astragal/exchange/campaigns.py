"""A whole campaign, out of a database and into one. Keys, passes, the invitation and links to
Discord stay behind, so an export lets no one in."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Row, insert, select
from sqlalchemy import Table as Rows

from astragal.errors import Refusal
from astragal.exchange.formats import (
    HEAD,
    PICTURE_ID,
    CampaignFile,
    Due,
    Logged,
    Paused,
    Picture,
    SavedSeat,
)
from astragal.exchange.soundness import AGAIN
from astragal.exchange.struck import Unstruck
from astragal.rules.events import Begun, Change, Event
from astragal.rules.game import Game
from astragal.rules.inputs import read_text
from astragal.rules.play import short_id
from astragal.rules.trail import Run
from astragal.table import Lobby, Seat, Table, schema, to_json
from astragal.table.campaign import Campaign, Entry
from astragal.table.lobby import Listed
from astragal.table.reckoning import never
from astragal.table.scenes import FIRST_SCENE
from astragal.table.seats import add_seat
from astragal.table.view import view

_SEAT_FIELDS = tuple(name for name in SavedSeat.__struct_fields__ if name != "read")
_NAMING_SEATS = frozenset({"id", "seat", "seats", "blocked", "keeper", "narrator"})
SCENES_TRIED = 20


def export_campaign(table: Table, id: str) -> CampaignFile:
    """With every secret, so only for the host."""
    with table.reading(id) as campaign:
        db, decode = campaign.db, campaign.game.codec.decode

        def rows(of: Rows, *order: str) -> list[Row[*tuple[Any, ...]]]:
            return list(db.execute(select(of).where(of.c.campaign == id).order_by(*order)))

        entries = rows(schema.entries, "number")
        unstruck = Unstruck(
            campaign, [replace(decode(row.data, Logged), request=row.request) for row in entries]
        )
        file = CampaignFile(
            **HEAD,
            game=campaign.game.id,
            id=id,
            name=campaign.name,
            created=campaign.created,
            seats=_saved_seats(campaign),
            records=list(campaign.records.values()),
            paused=[
                Paused(since=row.since, run=unstruck.run(decode(row.data, Run)))
                for row in rows(schema.paused, "since", "id")
            ],
            deadlines=[
                Due(question=row.question, due=row.due, overdue=row.overdue)
                for row in rows(schema.deadlines, "question")
            ],
            log=unstruck.log(),
            pictures=[],
        )
        # A picture that nothing shows may be a struck one.
        if sent := rows(schema.pictures, "id"):
            shown = set(PICTURE_ID.findall(to_json(file).decode()))
            file.pictures.extend(
                Picture(id=row.id, seat=row.seat, data=row.data) for row in sent if row.id in shown
            )
        return file


def _saved(seat: Seat | SavedSeat) -> dict[str, Any]:
    return {name: getattr(seat, name) for name in _SEAT_FIELDS}


def _saved_seats(campaign: Campaign) -> list[SavedSeat]:
    db, marks, outlets = campaign.db, schema.bookmarks.c, schema.outlets.c
    read: dict[str, dict[str, int]] = {}
    ours = select(schema.bookmarks).join(schema.seats).where(schema.seats.c.campaign == campaign.id)
    for row in db.execute(ours.order_by(marks.scene)):
        read.setdefault(row.seat, {})[row.scene] = row.number
    linked = select(outlets.seat).where(outlets.campaign == campaign.id, outlets.channel != "")
    channels = set(db.scalars(linked))
    seats = (replace(s, removed=True) if s.id in channels else s for s in campaign.seats)
    return [SavedSeat(**_saved(seat), read=read.get(seat.id, {})) for seat in seats]


def import_campaign(table: Table, file: CampaignFile, name: str | None = None) -> Listed:
    """All of what `open_export` gave, or nothing. It keeps its ids unless one of them is taken."""
    game = table.find_game(file.game)
    wanted = read_text(file.name if name is None else name, "The campaign’s name", 80, True)
    with table.database.writing() as db:
        names = set(db.scalars(select(schema.campaigns.c.name)))
        taken = {*db.scalars(select(schema.campaigns.c.id)), *db.scalars(select(schema.seats.c.id))}
        if taken & (ids := {file.id, *(seat.id for seat in file.seats)}):
            file = _with_ids(file, game, {id: short_id(table.token()) for id in sorted(ids)})
        if name is None:
            copies = (f"{wanted[:65]} (copy{f' {n}' * (n > 1)})" for n in range(1, len(names) + 1))
            wanted = next(free for free in (wanted, *copies) if free not in names)
        listed = Listed(file.id, game.id, wanted, file.created)
        code = Lobby(table).new_code()
        db.execute(insert(schema.campaigns).values(**asdict(listed), invitation=code))
        _store(db, file, game)
        campaign = Campaign(db, file.id, table.find_game)
        if edits := _edits(file):
            events: tuple[Event, ...] = Begun("import", "Changed in the file"), *edits
            number, action = campaign.next_number(), short_id(table.token())
            campaign.append(Entry(number, action, FIRST_SCENE, table.now(), events=events), None)
        _look_round(campaign)
    return listed


def _edits(file: CampaignFile) -> list[Change]:
    """Records that someone has changed by hand, so that they are not as the log leaves them."""
    left = {e.id: e.after for entry in file.log for e in entry.events if isinstance(e, Change)}
    now = {record.id: record for record in file.records}
    pairs = ((left.get(id), now.get(id)) for id in sorted(left.keys() | now.keys()))
    return [Change(before, after) for before, after in pairs if before != after]


def _with_ids(file: CampaignFile, game: Game, new: Mapping[str, str]) -> CampaignFile:
    def renamed(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: renamed(inner, name) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return [renamed(inner, key) for inner in value]
        return new.get(value, value) if key in _NAMING_SEATS else value

    plain = renamed(msgspec.to_builtins(file, builtin_types=[bytes]), "")
    return msgspec.convert(plain, CampaignFile, dec_hook=lambda _, data: game.codec.revive(data))


def _store(db: Connection, file: CampaignFile, game: Game) -> None:
    def add(to: Rows, rows: list[dict[str, Any]], **shared: str) -> None:
        if rows:
            db.execute(insert(to), [row | shared for row in rows])

    id, encode = file.id, game.codec.encode
    for place, seat in enumerate(file.seats):
        add_seat(db, Seat(campaign=id, **_saved(seat)), place)
        add(
            schema.bookmarks,
            [{"scene": k, "number": n} for k, n in seat.read.items()],
            seat=seat.id,
        )
    add(schema.records, [{"id": r.id, "data": encode(r)} for r in file.records], campaign=id)
    runs = [{"id": p.run.id, "since": p.since, "data": encode(p.run)} for p in file.paused]
    add(schema.paused, runs, campaign=id)
    add(schema.deadlines, [asdict(each) for each in file.deadlines], campaign=id)
    add(schema.pictures, [asdict(p) | {"size": len(p.data)} for p in file.pictures], campaign=id)
    log = [
        Entry(**{name: getattr(entry, name) for name in Entry.__struct_fields__}).row(game)
        | {"request": entry.request}
        for entry in file.log
    ]
    add(schema.entries, log, campaign=id)


def _look_round(campaign: Campaign) -> None:
    """A game's own records refer to each other in ways that only its rules know."""
    scenes = [scene.id for scene in campaign.scenes if not scene.closed][:SCENES_TRIED]
    try:
        for scene in scenes:
            view(campaign, campaign.seats[0], scene, None, 40, True, None, never)
    except Exception as error:
        raise Refusal(f"The records in that export do not fit together; {AGAIN}.") from error
