"""From files to a database: readers, word rules, loading and merging."""
