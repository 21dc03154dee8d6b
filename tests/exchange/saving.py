"""Saves what this version writes, for every later one to open: for each game, a database and its
exports, from the example evening, stopped at its last question.

    python -m tests.exchange.saving

Run it as a version is released. What a release saved is never rewritten; `--again` is only for a
version that has not been released yet.
"""

import json
import sys
import tomllib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from astragal import web
from astragal.exchange.exports import character_file
from astragal.table import Act, Lobby
from astragal.table.requests import Whisper, WriteNote
from tests.exchange.evenings import GAMES, Evening, new_table

SAVED = Path(__file__).with_name("saved")
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
ICON = Path(web.__file__).with_name("static") / "icon-192.png"


def play(evening):
    """Gives what is needed to go on."""
    table, (gm, player, *_), steps = evening.table, evening.seats, evening.steps
    clock = table.act(gm, Act("add_clock", inputs={"name": "Years go by", "size": 6}))
    table.act(gm, Whisper(player.id, "Between us."))
    picture = table.add_picture(gm, ICON.read_bytes(), False)
    table.act(gm, WriteNote("A map", "Of *everything*.", picture, public=True))
    table.act(gm, Act("edit", "settings", {"field": "answer_hours", "value": "9"}))
    last = max(
        place
        for place, step in enumerate(steps)
        if {"answer", "default"} & {*step.verbs}
        and steps[place - 1].act
        and not step.expect.refusal
    )
    while evening.done < last:
        evening.go()
    reply, _ = evening._request(gm, steps[last])
    assert reply.question in [each.id for each in evening.view.questions]
    key = Lobby(table).recover_gm(gm.campaign)[1]
    return {"key": key, "clock": clock, "question": reply.question, "answer": reply.answer}


def save(game, archive):
    with TemporaryDirectory() as folder:
        table = new_table(f"{game}-", path := Path(folder, "table.sqlite"))
        with closing(table.database):
            next_steps = play(evening := Evening(game, table))
            player = evening.seats[1]
            files = {
                "next.json": json.dumps(next_steps),
                "campaign.json": evening.exported(),
                "character.json": character_file(table, player, player.characters[0]).data,
            }
        files[path.name] = path.read_bytes()
    with ZipFile(archive, "w") as zipped:
        for name, data in files.items():
            zipped.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)


if __name__ == "__main__":
    folder = SAVED / PROJECT["project"]["version"]
    if folder.exists() and sys.argv[1:] != ["--again"]:
        raise SystemExit(f"{folder.name} is saved already. If it is not released, add --again.")
    folder.mkdir(parents=True, exist_ok=True)
    for game in GAMES:
        save(game, folder / f"{game}.zip")
    print(f"Saved {folder}.")
