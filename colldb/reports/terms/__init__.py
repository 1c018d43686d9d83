"""`terms`: a field's terms. The rules that find, count and score them are in sql/internal/terms."""

from colldb.reports.terms.listing import terms

__all__ = ["terms"]
