"""The database's tables. A change here needs a migration."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _campaign(primary_key: bool = True) -> Column[str]:
    return Column("campaign", ForeignKey("campaigns.id"), primary_key=primary_key, nullable=False)


campaigns = Table(
    "campaigns",
    metadata,
    Column("id", String, primary_key=True),
    Column("game", String, nullable=False),
    Column("name", Text, nullable=False),
    Column("invitation", String, nullable=False, unique=True),
    Column("created", String, nullable=False),
    # Random, and new with every write.
    Column("stamp", String, nullable=False, server_default=""),
)

seats = Table(
    "seats",
    metadata,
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

# A key with no seat is the host's.
keys = Table(
    "keys",
    metadata,
    Column("hash", String, primary_key=True),
    Column("seat", ForeignKey("seats.id")),
)

records = Table(
    "records",
    metadata,
    _campaign(),
    Column("id", String, primary_key=True),
    Column("data", Text, nullable=False),
)

entries = Table(
    "entries",
    metadata,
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
    Index("entries_by_action", "campaign", "action"),
    Index("entries_by_scene", "campaign", "scene", "number"),
    Index("entries_by_undoes", "campaign", "undoes"),
    Index("entries_by_kind", "campaign", "kind"),
    Index("entries_that_follow", "campaign", "follows", "number"),
)

paused = Table(
    "paused",
    metadata,
    _campaign(),
    Column("id", String, primary_key=True),
    Column("since", Integer, nullable=False),
    Column("data", Text, nullable=False),
)

# A question that has no default is left `overdue`, for staff.
deadlines = Table(
    "deadlines",
    metadata,
    _campaign(),
    Column("question", String, primary_key=True),
    Column("due", String, nullable=False),
    Column("overdue", Boolean, nullable=False),
)

# The last entry that a seat has read in a scene.
bookmarks = Table(
    "bookmarks",
    metadata,
    Column("seat", ForeignKey("seats.id"), primary_key=True),
    Column("scene", String, primary_key=True),
    Column("number", Integer, nullable=False),
)

# A knock has a number, and a link from another device has none.
passes = Table(
    "passes",
    metadata,
    Column("hash", String, primary_key=True),
    _campaign(primary_key=False),
    Column("seat", ForeignKey("seats.id"), nullable=False),
    Column("number", String, nullable=False),
    Column("until", String, nullable=False),
)

pictures = Table(
    "pictures",
    metadata,
    _campaign(),
    Column("id", String, primary_key=True),
    Column("seat", ForeignKey("seats.id"), nullable=False),
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# A seat's link to Discord: a `channel`, which has a watching seat of its own, or a `person`. It
# was made at the entry `start`, and has been sent all up to the entry `cursor`.
outlets = Table(
    "outlets",
    metadata,
    Column("seat", ForeignKey("seats.id"), primary_key=True),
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

# The messages that stand for a card or a prompt in an outlet. A prompt has no `place`.
deliveries = Table(
    "deliveries",
    metadata,
    Column("seat", ForeignKey("outlets.seat"), primary_key=True),
    Column("subject", String, primary_key=True),
    Column("place", Integer, nullable=False),
    Column("messages", Text, nullable=False),
    Index("deliveries_by_place", "seat", "place"),
)

# One use. A code with no `scene` links a person, and one whose scene is empty a whole campaign.
codes = Table(
    "codes",
    metadata,
    Column("hash", String, primary_key=True),
    _campaign(primary_key=False),
    Column("seat", ForeignKey("seats.id"), nullable=False),
    Column("scene", String),
    Column("until", String, nullable=False),
)

forms = Table(
    "forms",
    metadata,
    Column("id", String, primary_key=True),
    Column("seat", ForeignKey("seats.id"), nullable=False),
    Column("until", String, nullable=False),
    Column("data", Text, nullable=False),
    Index("forms_by_seat", "seat", "until"),
)
