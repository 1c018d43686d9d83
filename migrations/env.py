"""Alembic's entry point. colldb hands it a connection that is already in a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="colldb_format")
context.run_migrations()
