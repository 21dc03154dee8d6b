"""Astragal: a rules engine and live table for tabletop role-playing games."""

from astragal.api import odds, roll, sweep
from astragal.errors import Refusal

__all__ = ["Refusal", "odds", "roll", "sweep"]
