"""Drafts Alembic revisions from the declared tables: `python -m tests.compatibility.revisions`."""

import argparse
import subprocess
import sys

import sqlalchemy as sa
from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy.dialects import postgresql

from unswayed.instance import schema
from unswayed.store.tables import Moment

KEY = 'KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")'
TEMPLATE = '''"""{title}."""

import sqlalchemy as sa
from alembic import op

revision = {revision!r}
down_revision = {down!r}

{constants}

def upgrade() -> None:
{body}
'''


def draft(shape, name):
    """Writes what leads from the last revision to the declared tables."""
    known = shape.revisions
    with sa.create_engine("sqlite://").begin() as connection:
        shape.upgrade(connection)
        steps = produce_migrations(MigrationContext.configure(connection), shape.metadata)
    if steps.upgrade_ops.is_empty():
        return
    code = render_python_code(steps.upgrade_ops, render_as_batch=True, render_item=_plain_type)
    revision = f"{len(known) + 1:04}"
    path = shape.folder / f"{revision}_{name}.py"
    path.write_text(
        TEMPLATE.format(
            title=name.replace("_", " ").capitalize(),
            revision=revision,
            down=known[-1],
            constants=KEY if "KEY" in code else "",
            body="\n".join(line for line in code.splitlines() if "# ###" not in line),
        )
    )
    tight = ["--config", "format.skip-magic-trailing-comma=true"]
    for options in (tight, []):
        subprocess.run([sys.executable, "-m", "ruff", "format", "-q", *options, path], check=True)
    print(path)


def _plain_type(kind, item, context):
    """A revision imports nothing of ours, which may change after it is frozen."""
    if kind != "type":
        return False
    if isinstance(item, Moment):
        return "sa.DateTime()"
    if isinstance(item, sa.JSON):
        return "sa.JSON()"
    return "KEY" if "COLLATE" in item.compile(postgresql.dialect()) else False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="for the next revision, such as add_labels")
    given = parser.parse_args()
    for shape in (schema.INSTANCE, schema.TENANT):
        draft(shape, given.name)
