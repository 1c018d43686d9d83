"""Format 4: parallel corpora."""

from pathlib import Path

from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
