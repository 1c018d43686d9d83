"""Files that were made to be read by people. Most need the `documents` extra."""
