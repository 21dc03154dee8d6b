"""A table to import into, and files to import."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from sqlalchemy import select

from astragal.exchange.list_imports import find_list, preview_list
from astragal.table import IN_MEMORY, Database, Lobby, Table, schema
from astragal.table.stocking import library


class Importing:
    def __init__(self, game, table=None):
        self.table = table or Table(Database(IN_MEMORY))
        self.gm, self.key = Lobby(self.table).try_it(game)

    def join(self, name, character=None):
        code = self.table.view(self.gm, cards=0, buttons=False).invitation
        return Lobby(self.table).join(code, name, character)[0]

    def preview(self, name, data, into=None, seat=None):
        """Text is pasted, and bytes are a file."""
        place = find_list(self.table, seat or self.gm, name, into)
        pasted = isinstance(data, str)
        return preview_list(place, data.encode() if pasted else data, pasted)

    def fill(self, name, data, into=None, seat=None, replace=False):
        return self.table.act(
            seat or self.gm, self.preview(name, data, into, seat).request(replace)
        )

    @property
    def records(self):
        with self.table.reading(self.gm.campaign) as campaign:
            return campaign.records

    @property
    def library(self):
        with self.table.reading(self.gm.campaign) as campaign:
            return {foe.name: foe for foe in library(campaign)}

    def stored(self):
        with self.table.database.reading() as db:
            return [db.execute(select(each)).all() for each in schema.metadata.sorted_tables]


def workbook(change=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, old, new, part="xl/worksheets/sheet1.xml"):
    with (
        ZipFile(io.BytesIO(data)) as before,
        ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as after,
    ):
        assert old in before.read(part)
        for name in before.namelist():
            xml = before.read(name)
            after.writestr(name, xml.replace(old, new) if name == part else xml)
    return file.getvalue()
