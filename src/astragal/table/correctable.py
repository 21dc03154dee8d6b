"""Which of a record's fields a front door offers a seat to correct."""

from astragal.rules.fields import Field
from astragal.rules.game import Game
from astragal.rules.records import Record
from astragal.table.changes import labelled_fields
from astragal.table.corrections import GMS_FIELDS
from astragal.table.seats import Seat


def fields_to_correct(game: Game, seat: Seat, record: Record) -> dict[str, Field]:
    if not seat.runs(record):
        return {}
    return {
        name: field
        for name, field in labelled_fields(game, record).items()
        if record.shows(seat.viewer, name) and (seat.gm or name not in GMS_FIELDS)
    }
