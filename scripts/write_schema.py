"""Writes docs/export.schema.json from the types that read and write exports.

.venv/bin/python scripts/write_schema.py
"""

from pathlib import Path

from astragal.exchange.json_schema import json_schema

if __name__ == "__main__":
    path = Path(__file__).parent.parent / "docs" / "export.schema.json"
    path.write_text(json_schema(), encoding="utf-8")
