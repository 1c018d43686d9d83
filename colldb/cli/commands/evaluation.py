"""The command that judges the measures."""
