"""The database file: connections, its tables, its stored SQL. Only this package imports DuckDB."""
