import sqlalchemy as sa

from unswayed.store.tables import TENANT, Json, Moment, part_of

debates = sa.Table(
    "debates",
    TENANT,
    sa.Column("id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("ended_because", sa.Text),
    sa.Column("terms", Json, nullable=False),
    sa.Column("seats", Json, nullable=False),
    sa.Column("progress", Json, nullable=False),
    sa.Column("conclusion", Json),
)

messages = sa.Table(
    "debate_messages",
    TENANT,
    sa.Column("debate_id", sa.Text, part_of("debates.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("persona_id", sa.Text),
    sa.Column("agent_id", sa.Text),
    sa.Column("author", sa.Text),
    sa.Column("reply_to", sa.Text),
    sa.Column("mentions", Json, nullable=False),
    sa.Column("card_id", sa.Text),
    sa.Column("timestamp", Moment, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("citation", Json),
)

candidates = sa.Table(
    "debate_candidates",
    TENANT,
    sa.Column("debate_id", sa.Text, part_of("debates.id"), primary_key=True),
    # How many messages the personas had posted when the detector looked.
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("messages", Json, nullable=False),
    sa.Column("personas", Json, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("confidence", sa.Float, nullable=False),
    sa.Column("room_id", sa.Text),
    sa.Column("passed_over", sa.Text),
)

rooms = sa.Table(
    "crux_rooms",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("debate_id", sa.Text, part_of("debates.id"), nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("personas", Json, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("phase", sa.Text, nullable=False),
    sa.Column("typing", sa.Text),
    sa.Column("stalled_because", sa.Text),
    sa.Column("challenges", sa.Text),
    # How many challenges by personas lead up to it.
    sa.Column("depth", sa.Integer, nullable=False),
    sa.Column("source_messages", Json, nullable=False),
    # The personas who have yet to be offered the floor on its card.
    sa.Column("owed", Json, nullable=False),
    sa.Column("card_id", sa.Text, unique=True),
    sa.Column("started_at", Moment, nullable=False),
    sa.Column("ended_at", Moment),
    sa.Column("card", Json),
    sa.Column("challenge", sa.Text),
    sa.Column("views", Json, nullable=False),
    sa.Column("background", sa.Text, nullable=False),
    sa.UniqueConstraint("debate_id", "number"),
)

lines = sa.Table(
    "crux_lines",
    TENANT,
    sa.Column("room_id", sa.Text, part_of("crux_rooms.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("phase", sa.Text, nullable=False),
    sa.Column("persona_id", sa.Text, nullable=False),
    sa.Column("about", sa.Text),
    sa.Column("confirms", sa.Boolean),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("citation", Json),
)
