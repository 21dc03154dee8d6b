"""A campaign as one seat sees it. The story and the rolls are written from this alone."""

import sys
from contextlib import suppress

from astragal.errors import NotFound
from astragal.exchange.formats import HEAD, SeatFile, SeenCard, SeenLine, SeenScene
from astragal.rules.props import Note
from astragal.rules.records import Character, Record, Scene
from astragal.rules.secrets import known
from astragal.table import Seat, Table, pictures
from astragal.table.scenes import FIRST_SCENE
from astragal.table.story import NOTE, Card, newest_first

BATCH = 500


def export_seen(table: Table, seat: Seat, public: bool = False) -> SeatFile:
    """With `public`, only what a spectator sees."""
    with table.reading(seat.campaign) as campaign:
        seat = campaign.seat(seat.id)
        if public:
            seat = Seat("", campaign.id, "Spectator", watching=True, blocked=seat.blocked)
        records = known(campaign.records.values(), seat.viewer)
        scenes = {id: scene for id, scene in records.items() if isinstance(scene, Scene)}
        records = {id: r for id, r in records.items() if (r.scene or FIRST_SCENE) in scenes}
        placed = {id: list(newest_first(campaign, seat, id, BATCH))[::-1] for id in scenes}
        # Not by id or by a hidden entry: only what the seat can see may decide the order.
        first = {id: cards[0][0] if cards else sys.maxsize for id, cards in placed.items()}
        shown: dict[str, bytes] = {}
        for record in records.values():
            if isinstance(record, Character | Note):
                id = record.portrait if isinstance(record, Character) else record.picture
                with suppress(NotFound):
                    shown |= {id: pictures.picture(campaign, id)} if id else {}
        return SeatFile(
            **HEAD,
            game=campaign.game.id,
            name=campaign.name,
            seat=seat.name,
            records=list(records.values()),
            scenes=[
                SeenScene(
                    id=id,
                    name=scenes[id].name,
                    secret=scenes[id].hidden or scenes[id].private,
                    story=[_seen(card, records) for _, card in placed[id] if _says_something(card)],
                )
                for id in sorted(scenes, key=lambda id: (id != FIRST_SCENE, first[id], id))
            ],
            pictures=shown,
        )


def _says_something(card: Card) -> bool:
    return bool(card.lines or card.summary or card.waiting)


def _seen(card: Card, records: dict[str, Record]) -> SeenCard:
    shared = records.get(card.actor) if card.action == NOTE else None
    note = shared if isinstance(shared, Note) else Note()
    lines = (
        SeenLine(
            whose=card.names.get(line.whose, ""),
            headline=line.headline,
            text=line.text,
            dice=line.dice,
            modifiers=line.modifiers,
            changes=tuple(tag.text for tag in line.tags),
            secret=line.secret,
            undone=line.undone,
        )
        for line in card.lines
    )
    return SeenCard(
        at=card.at,
        by=card.by,
        character=card.actor_name,
        action=card.action,
        title=card.title,
        summary=card.summary,
        modifiers=card.modifiers,
        lines=tuple(lines),
        outcome=card.outcome,
        post=card.is_spoken,
        note=note.text,
        picture=note.picture,
        real_dice=card.real_dice,
        waiting=card.waiting,
        undone=card.undone,
        edited=card.edited,
        hidden=card.hidden,
    )
