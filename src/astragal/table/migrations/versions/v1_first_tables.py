"""The first tables."""

from alembic import op
from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Text,
    UniqueConstraint,
)

revision = "1"
down_revision = None


def _campaign(primary_key: bool = True) -> Column[str]:
    return Column(
        "campaign", String, ForeignKey("campaigns.id"), primary_key=primary_key, nullable=False
    )


def upgrade() -> None:
    op.create_table(
        "campaigns",
        Column("id", String, primary_key=True),
        Column("game", String, nullable=False),
        Column("name", Text, nullable=False),
        Column("invitation", String, nullable=False, unique=True),
        Column("created", String, nullable=False),
        Column("stamp", String, nullable=False, server_default=""),
    )
    op.create_table(
        "seats",
        Column("id", String, primary_key=True),
        _campaign(primary_key=False),
        Column("place", Integer, nullable=False),
        Column("name", Text, nullable=False),
        Column("gm", Boolean, nullable=False),
        Column("characters", Text, nullable=False),
        Column("staff", Boolean, nullable=False),
        Column("muted", Boolean, nullable=False),
        Column("banned", Boolean, nullable=False),
        Column("blocked", Text, nullable=False),
        Column("removed", Boolean, nullable=False),
        Column("watching", Boolean, nullable=False),
        Column("standing", Text, nullable=False),
        UniqueConstraint("campaign", "place"),
    )
    op.create_table(
        "keys",
        Column("hash", String, primary_key=True),
        Column("seat", String, ForeignKey("seats.id")),
    )
    op.create_table(
        "records",
        _campaign(),
        Column("id", String, primary_key=True),
        Column("data", Text, nullable=False),
    )
    op.create_table(
        "entries",
        _campaign(),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("action", String, nullable=False),
        Column("scene", String, nullable=False),
        Column("undoes", String),
        Column("request", String),
        Column("words", Text, nullable=False),
        Column("kind", String, nullable=False),
        Column("follows", Boolean, nullable=False),
        Column("data", Text, nullable=False),
        UniqueConstraint("campaign", "request"),
    )
    op.create_index("entries_by_action", "entries", ["campaign", "action"])
    op.create_index("entries_by_scene", "entries", ["campaign", "scene", "number"])
    op.create_index("entries_by_undoes", "entries", ["campaign", "undoes"])
    op.create_index("entries_by_kind", "entries", ["campaign", "kind"])
    op.create_index("entries_that_follow", "entries", ["campaign", "follows", "number"])
    op.create_table(
        "paused",
        _campaign(),
        Column("id", String, primary_key=True),
        Column("since", Integer, nullable=False),
        Column("data", Text, nullable=False),
    )
    op.create_table(
        "deadlines",
        _campaign(),
        Column("question", String, primary_key=True),
        Column("due", String, nullable=False),
        Column("overdue", Boolean, nullable=False),
    )
    op.create_table(
        "bookmarks",
        Column("seat", String, ForeignKey("seats.id"), primary_key=True),
        Column("scene", String, primary_key=True),
        Column("number", Integer, nullable=False),
    )
    op.create_table(
        "passes",
        Column("hash", String, primary_key=True),
        _campaign(primary_key=False),
        Column("seat", String, ForeignKey("seats.id"), nullable=False),
        Column("number", String, nullable=False),
        Column("until", String, nullable=False),
    )
    op.create_table(
        "pictures",
        _campaign(),
        Column("id", String, primary_key=True),
        Column("seat", String, ForeignKey("seats.id"), nullable=False),
        Column("size", Integer, nullable=False),
        Column("data", LargeBinary, nullable=False),
    )
    op.create_table(
        "outlets",
        Column("seat", String, ForeignKey("seats.id"), primary_key=True),
        _campaign(primary_key=False),
        Column("channel", String, unique=True),
        Column("person", String),
        Column("scene", String, nullable=False),
        Column("pings", Boolean, nullable=False),
        Column("secrets", Boolean, nullable=False),
        Column("start", Integer, nullable=False),
        Column("cursor", Integer, nullable=False),
        Column("latest", String, nullable=False),
        Column("sending", String, nullable=False),
        UniqueConstraint("campaign", "person"),
    )
    op.create_table(
        "deliveries",
        Column("seat", String, ForeignKey("outlets.seat"), primary_key=True),
        Column("subject", String, primary_key=True),
        Column("place", Integer, nullable=False),
        Column("messages", Text, nullable=False),
    )
    op.create_index("deliveries_by_place", "deliveries", ["seat", "place"])
    op.create_table(
        "codes",
        Column("hash", String, primary_key=True),
        _campaign(primary_key=False),
        Column("seat", String, ForeignKey("seats.id"), nullable=False),
        Column("scene", String),
        Column("until", String, nullable=False),
    )
    op.create_table(
        "forms",
        Column("id", String, primary_key=True),
        Column("seat", String, ForeignKey("seats.id"), nullable=False),
        Column("until", String, nullable=False),
        Column("data", Text, nullable=False),
    )
    op.create_index("forms_by_seat", "forms", ["seat", "until"])
