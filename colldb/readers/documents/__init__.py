"""Files that were made to be read by people. The libraries come from the `documents` extra."""
