"""Format 5: named subcorpora, and keyed rows."""

from pathlib import Path

from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
