"""The JSON Schema of exports, worked out from the types that read and write them."""

import inspect
import json
from typing import Any

import msgspec

from astragal.exchange.formats import VERSION, CampaignFile, CharacterFile, SeatFile
from astragal.rules.game import Game

_RECORD = {
    "description": "Its type is a name and a version. Its other fields are its game's.",
    "type": "object",
    "properties": {
        "type": {"type": "string", "pattern": "/[1-9][0-9]*$"},
        "id": {"type": "string", "minLength": 1},
    },
    "required": ["type", "id"],
}


def json_schema(game: Game | None = None) -> str:
    """With a `game`, it also describes the fields of that game's records as they are now."""
    kinds = list(game.codec.kinds.values()) if game else []
    refs, parts = msgspec.json.schema_components(
        [CampaignFile, CharacterFile, SeatFile, *kinds],
        schema_hook=lambda _: {"$ref": "#/$defs/AnyRecord"},
    )
    parts["AnyRecord"] = _RECORD
    if game:
        parts["AnyRecord"] = _RECORD | {"anyOf": list(refs[3:])}
        # A secret field is null in a seat's copy.
        parts["SeatFile"]["properties"]["records"]["items"] = _RECORD
    for part in parts.values():
        if "description" in part:
            part["description"] = " ".join(inspect.cleandoc(part["description"]).split())
    schema: dict[str, Any] = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"An Astragal export, format {VERSION}" + (f", of {game.name}" if game else ""),
        "oneOf": list(refs[:3]),
        "$defs": dict(sorted(parts.items())),
    }
    return json.dumps(schema, indent=1) + "\n"
