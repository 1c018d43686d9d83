"""The commands that set one part of a corpus against another."""
