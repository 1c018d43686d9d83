"""`translate`: how a query is translated in a parallel corpus."""

from colldb.reports.translate.explaining import explain_translation
from colldb.reports.translate.finding import Translator, other_side
from colldb.reports.translate.listing import translate

__all__ = ["Translator", "explain_translation", "other_side", "translate"]
