"""Alembic's entry point. The caller brings a connection, inside a transaction that holds the lock."""

from alembic import context

context.configure(transactional_ddl=True, **context.config.attributes)
context.run_migrations()
