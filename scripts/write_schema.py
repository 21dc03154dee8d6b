"""Writes docs/export.schema.json and docs/openapi.json from the types that they describe.

.venv/bin/python scripts/write_schema.py
"""

from pathlib import Path

from astragal.exchange.json_schema import json_schema
from astragal.web.openapi import openapi

if __name__ == "__main__":
    docs = Path(__file__).parent.parent / "docs"
    (docs / "export.schema.json").write_text(json_schema(), encoding="utf-8")
    (docs / "openapi.json").write_text(openapi(), encoding="utf-8")
