"""Format 3: regions, and tables of metadata that join on a key."""

from pathlib import Path

from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
