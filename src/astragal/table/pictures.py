"""Portraits and handouts. Each is drawn again before it is stored, so only its pixels are kept."""

import struct
from hashlib import sha256
from io import BytesIO

from sqlalchemy import func, insert, select

from astragal.errors import NotFound, Refusal
from astragal.table import schema
from astragal.table.campaign import Campaign
from astragal.table.seats import Seat

LARGEST_FILE = 12_000_000
MOST_PIXELS = 50_000_000
PORTRAIT, HANDOUT = 256, 1600
SEATS_SHARE, GMS_SHARE = 10_000_000, 200_000_000
ORIENTATION = 0x112
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_ROW = schema.pictures.c


def redrawn(data: bytes, portrait: bool) -> bytes:
    """As WebP, the right way up. A portrait is cut square."""
    from PIL import Image, ImageOps

    if len(data) > LARGEST_FILE:
        raise Refusal(f"That picture is over {LARGEST_FILE // 10**6} MB; pick a smaller one.")
    too_big = Refusal(f"That picture is over {MOST_PIXELS // 10**6} megapixels; shrink it first.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_big
            image, way_up = opened.convert("RGBA"), opened.getexif().get(ORIENTATION)
    except Image.DecompressionBombError:
        raise too_big from None
    except Refusal:
        raise
    except (OSError, ValueError, SyntaxError, struct.error):
        raise Refusal("That is not a whole JPEG, PNG, WebP or GIF; save it as one.") from None
    # Pillow rewrites all of a camera's notes to turn a picture, and fails on any odd one.
    image.info.clear()
    if way_up in range(2, 9):
        image.getexif()[ORIENTATION] = way_up
        ImageOps.exif_transpose(image, in_place=True)
    if portrait:
        image = ImageOps.fit(image, (PORTRAIT, PORTRAIT), centering=(0.5, 0.3))
    image.thumbnail((HANDOUT, HANDOUT))
    out = BytesIO()
    image.save(out, "WEBP", quality=82)
    return out.getvalue()


def store(campaign: Campaign, seat: Seat, data: bytes) -> str:
    """Gives its id, which only those who are shown the picture learn."""
    id = sha256(seat.id.encode() + data).hexdigest()[:32]
    ours = _ROW.campaign == campaign.id
    if campaign.db.scalar(select(_ROW.id).where(ours, _ROW.id == id)):
        return id
    used = campaign.db.scalar(select(func.sum(_ROW.size)).where(ours, _ROW.seat == seat.id)) or 0
    if used + len(data) > (share := GMS_SHARE if seat.gm else SEATS_SHARE):
        raise Refusal(f"Your pictures fill their {share // 10**6} MB; use one that you have sent.")
    row = {"campaign": campaign.id, "id": id, "seat": seat.id, "size": len(data), "data": data}
    campaign.db.execute(insert(schema.pictures).values(row))
    return id


def picture(campaign: Campaign, id: str) -> bytes:
    query = select(_ROW.data).where(_ROW.campaign == campaign.id, _ROW.id == id)
    data: bytes | None = campaign.db.scalar(query) if id.isalnum() else None
    if data is None:
        raise NotFound("There is no such picture; send it again.")
    return data


def check_picture(campaign: Campaign, id: str) -> str:
    if id:
        picture(campaign, id)
    return id
