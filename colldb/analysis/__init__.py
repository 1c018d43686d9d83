"""One module a command. Each composes a query from the macros in sql/, and binds its values."""
