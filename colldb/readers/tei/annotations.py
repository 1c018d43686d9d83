"""What the attributes of <w> mean, as TEI, ParlaMint, TXM, the BNC and OPUS spell them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from colldb.readers.annotated.columns import head_offsets
from colldb.text.stream import ATTRIBUTE

# Each column's names, the best first. TXM puts a language or a tool before one: frpos, ud-lemma.
_NAMES = {
    "lemma": ("lemma", "lem", "hw", "*lemma"),
    "upos": ("upos", "*-upos"),
    "xpos": ("xpos", "c5", "*-xpos"),
    "pos": ("pos", "tree", "hun", "*pos", "ctag", "tag", "type"),
    "feats": ("msd", "feats", "*-feats"),
    "relation": ("deprel", "*-deprel"),
}
_NO_VALUE = (None, "", "_", "__UNDEF__")

Values = list[str | None]


@lru_cache(maxsize=256)
def _sources(keys: frozenset[str]) -> dict[str, list[str]]:
    """For each column that these attributes can fill, those that do, the best first."""
    found: dict[str, list[str]] = {}
    free = sorted(keys)
    for column, names in _NAMES.items():
        for name in names:
            for key in [key for key in free if _fits(key.lower(), name)][:5]:
                found.setdefault(column, []).append(key)
                free.remove(key)
    return found


def _fits(key: str, name: str) -> bool:
    return key.endswith(name[1:]) if name[0] == "*" else key == name


@lru_cache(maxsize=1 << 12)
def _parts(msd: str | None) -> tuple[str | None, str | None, str | None]:
    """UPOS, XPOS and the features, from ParlaMint's UPosTag=NOUN|Number=Sing."""
    if not msd or "PosTag=" not in msd:
        return None, None, msd
    parts = msd.split("|")
    tags = {part[:8]: part[8:] for part in parts if part[1:8] == "PosTag="}
    features = "|".join(part for part in parts if part[1:8] != "PosTag=")
    return tags.get("UPosTag="), tags.get("XPosTag="), features or None


def _first(*columns: Sequence[str | None] | None) -> Any:
    """Each token's value in the first column that has one."""
    best: Sequence[str | None] | None = None
    for column in columns:
        if column and any(column):
            if best is None:
                best = column
            elif None in best:
                best = [one or other for one, other in zip(best, column, strict=True)]
    return best


def as_columns(tokens: Sequence[dict[str, str]]) -> dict[str, Any]:
    """The columns for `Tokens.add`, from each token's attributes."""

    def values(key: str) -> Values:
        return [None if (value := token.get(key)) in _NO_VALUE else value for token in tokens]

    keys = frozenset().union(*tokens)
    found = {column: _first(*map(values, names)) for column, names in _sources(keys).items()}
    upos, xpos, pos, feats = map(found.get, ("upos", "xpos", "pos", "feats"))
    if feats:
        in_upos, in_xpos, feats = zip(*map(_parts, feats), strict=True)
        upos, xpos = _first(upos, in_upos), _first(xpos, in_xpos)
    columns = {
        "lemma": found.get("lemma"),
        "pos": _first(upos, pos, xpos),
        "relation": found.get("relation"),
        ATTRIBUTE + "upos": upos,
        ATTRIBUTE + "xpos": _first(xpos, pos) if upos else xpos,
        ATTRIBUTE + "feats": feats,
    }
    if "head" in keys:
        columns["head"] = _head_offsets(ids(tokens), values("head"))
    return columns


def _head_offsets(own_ids: Values, heads: Values) -> list[int]:
    """A head is given by its id, with or without a #, or else by its number in the sentence."""
    heads = [head and head.removeprefix("#") for head in heads]
    if set(filter(None, heads)) & set(own_ids):
        return head_offsets(own_ids, heads)
    return head_offsets([str(number) for number in range(1, len(heads) + 1)], heads)


def ids(tokens: Sequence[dict[str, str]]) -> Values:
    return [token.get("xml:id") or token.get("id") for token in tokens]
