"""Give each organisation a default panel, and rules for single sign-on."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("orgs", sa.Column("default_models", sa.JSON()))
    op.add_column("orgs", sa.Column("sign_on", sa.JSON()))
