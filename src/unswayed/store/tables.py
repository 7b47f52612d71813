"""What the tables of every noun are declared on, and the event log's own."""

from datetime import UTC, datetime

import sqlalchemy as sa

_NAMES = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}
INSTANCE = sa.MetaData(naming_convention=_NAMES)
TENANT = sa.MetaData(naming_convention=_NAMES)

Json = sa.JSON(none_as_null=True)
_BYTEWISE = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


@sa.event.listens_for(sa.Table, "after_parent_attach")
def _sort_keys_alike(table: sa.Table, metadata: sa.MetaData) -> None:
    """PostgreSQL would sort keys by its locale, and pages would differ between the databases."""
    if metadata in (INSTANCE, TENANT):
        for column in table.c:
            is_key = column.primary_key or column.unique or column.foreign_keys
            if is_key and isinstance(column.type, sa.Text):
                column.type = _BYTEWISE


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC, alike on both databases."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class _TsVector(sa.types.UserDefinedType[str]):
    """SQLAlchemy's own would have every command import its PostgreSQL dialect."""

    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return "TSVECTOR"


Terms = sa.Text().with_variant(_TsVector(), "postgresql")


def part_of(column: str) -> sa.ForeignKey:
    """A reference to the row that this one is deleted with."""
    return sa.ForeignKey(column, ondelete="CASCADE")


# One row. Updating it is the tenant's write lock, and it numbers the events.
head = sa.Table(
    "head",
    TENANT,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("last_event", sa.BigInteger, nullable=False),
)

events = sa.Table(
    "events",
    TENANT,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("at", Moment, nullable=False),
    sa.Column("data", Json, nullable=False),
    sa.Index(None, "subject", "id"),
)
