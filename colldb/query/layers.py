"""The layers and token attributes that a corpus has."""

import json

from colldb.errors import UsageError, flag, unknown
from colldb.store import attributes
from colldb.store.executor import SqlExecutor

BASE_LAYERS = ("word", "form", "lemma")
SPELT_LAYERS = (*BASE_LAYERS, "cased_lemma")  # whose terms are words, and not tags
ATTRIBUTES = ("cased_lemma", "pos", "upos", "xpos", "tag", "feats", "deprel")
# The column of `blocks` that holds an attribute, or that a document must have to have it.
_ANNOTATIONS = {
    "lemma": "lemmas",
    "lemma_lc": "lemmas",
    "pos": "tags",
    "deprel": "relations",
    "head": "heads",
}


def has_annotation(executor: SqlExecutor, name: str) -> bool:
    """Whether any document has `lemmas`, `tags` or `heads`."""
    return bool(executor.facts(f"SELECT 1 FROM blocks WHERE {name} IS NOT NULL LIMIT 1"))


def merged_layers(executor: SqlExecutor) -> dict[str, str]:
    """Each one's base."""
    return dict(executor.facts("SELECT layer, base FROM merged_layers ORDER BY layer"))


def base_of(executor: SqlExecutor, layer: str) -> str:
    """The layer whose spelling a layer has: itself, unless it is merged."""
    if layer in BASE_LAYERS:
        return layer
    merged = merged_layers(executor)
    if layer in merged:
        return merged[layer]
    if layer in ATTRIBUTES or layer in attributes.stored(executor.settings()):
        return layer
    # What was made from an attribute outlives the last document that had it.
    counts = executor.facts("SELECT options FROM stored_counts")
    if layer in merged.values() or any(json.loads(how).get("layer") == layer for (how,) in counts):
        return layer
    raise unknown("layer", layer, layers(executor))


def stream_macro(base: str) -> str:
    """The macro that gives the blocks of a layer that is not merged."""
    return "word_blocks" if base in BASE_LAYERS else "attribute_blocks"


def word_layers(executor: SqlExecutor) -> list[str]:
    """The layers whose tokens are words, or units of words."""
    found = ["word", "form"]
    if has_annotation(executor, "lemmas"):
        found.append("lemma")
    return [*found, *merged_layers(executor)]


def token_attributes(executor: SqlExecutor) -> list[str]:
    """The attributes that can be asked for, besides the word layers."""
    known = [*ATTRIBUTES, *attributes.further(executor.settings())]
    return [name for name in known if _has(executor, name)]


def layers(executor: SqlExecutor) -> list[str]:
    return list(dict.fromkeys([*word_layers(executor), *token_attributes(executor)]))


def _has(executor: SqlExecutor, name: str) -> bool:
    if name == "tag":
        return _has(executor, "xpos") or _has(executor, "pos")
    if name in _ANNOTATIONS:
        return has_annotation(executor, _ANNOTATIONS[name])
    return name in ("word", "form", "lc", *attributes.stored(executor.settings()))


def is_attribute(executor: SqlExecutor, name: str) -> bool:
    """Whether this corpus has it, or any might."""
    return name in (*BASE_LAYERS, *ATTRIBUTES) or _has(executor, name)


def check_attribute(executor: SqlExecutor, name: str) -> None:
    """Refuse an attribute that the corpus lacks. `lemma` is the layer here, in lower case."""
    if _has(executor, name):
        return
    if name in ("lemma", "lemma_lc", "cased_lemma"):
        raise UsageError(
            "This corpus has no lemmas. Load annotated text, or load with "
            f"{flag('tagger', 'simplemma')} {flag('lang', example='LANG')}."
        )
    if name in (*ATTRIBUTES, "head"):
        column = "" if name == "head" else f", a vertical file with {name} in {flag('vrt_columns')}"
        raise UsageError(
            f"This corpus has no {name}. Load CoNLL-U{column}, or load with "
            f"{flag('tagger', 'spacy:MODEL')}."
        )
    known = ", ".join(token_attributes(executor)) or "none but its words"
    raise UsageError(
        f"This corpus has no attribute {name!r}; it has {known}. A vertical file's further columns "
        f"are named by {flag('vrt_columns')}."
    )


def check_has_text(executor: SqlExecutor) -> None:
    if executor.facts("FROM stored_counts WHERE is_imported AND NOT EXISTS (FROM catalogue)"):
        raise UsageError(
            "This needs running text, and here are only imported counts. `pairs`, `collocates`, "
            "`matrix`, `similar` and `vectors` work on those."
        )
