"""`terms`: a field's terms. The matcher finds candidates; sql/internal/terms counts and scores."""

from colldb.reports.terms.listing import terms

__all__ = ["terms"]
