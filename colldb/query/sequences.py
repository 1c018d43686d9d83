"""Compiles a sequence of items to steps that find its matches.

One token is found first, through the index if its item names words. Each further step grows the
match by a token, within the stretch of text that came with the first.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import and_, or_

from colldb.query.annotations import relations
from colldb.query.items import Item, parse_sequence
from colldb.query.terms import has_tag, is_among, terms_of
from colldb.query.view import CorpusView
from colldb.store.steps import STAR, Expression, Step, Steps, call, column, macro, rows_of, sql


class _Slot(NamedTuple):
    item: int
    is_optional: bool


def is_variable(items: Sequence[Item]) -> bool:
    return any(item.least < item.most for item in items)


def trimmed(items: Sequence[Item]) -> list[Item]:
    """A pattern that finds the same pairs: what it may have at its ends, it need not look for."""
    required = [place for place, item in enumerate(items) if item.least]
    kept = list(items[required[0] : required[-1] + 1])
    for end in (0, -1):
        kept[end] = replace(kept[end], most=kept[end].least)
    return kept


def fits(steps: Steps, item: Item, layer: str, token: Expression) -> list[Expression]:
    """The conditions on a token's id, which may be tagged."""
    conditions = [has_tag(item.tags, token)] if item.tags else []
    if item.words:
        conditions.append(_is_term(token, terms_of(steps, [item], layer)))
    return conditions


def _is_term(token: Expression, terms: Step) -> Expression:
    return is_among(call("word_of", token), rows_of(terms, "term_id"))


def _rarity(item: Item) -> tuple[bool, bool, int]:
    """A guess: a word is rarer than a part of speech, and a long word than a short one."""
    shortest = min((len("".join(word.parts)) for word in item.words), default=0)
    return bool(item.words), bool(item.tags) and not item.words, shortest


def matches(
    steps: Steps,
    view: CorpusView,
    items: Sequence[Item],
    *,
    margins: tuple[int, int] = (0, 0),
    blocks: Callable[[Step | None], Step | None] | None = None,
) -> Step:
    """One row for each way to match: `document_id, origin, ids, opening, closing`, and a place for
    each mark: `x, y, z`. `ids` holds `margins` more tokens around the match. `blocks` chooses
    the blocks to read, given the terms of the token that is found first."""
    slots = [
        _Slot(place, repeat >= item.least)
        for place, item in enumerate(items)
        for repeat in range(item.most)
    ]
    required = [at for at, slot in enumerate(slots) if not slot.is_optional]
    anchor = max(required, key=lambda at: _rarity(items[slots[at].item]))
    behind, ahead = anchor + margins[0], len(slots) - 1 - anchor + margins[1]
    first = items[slots[anchor].item]
    nodes = terms_of(steps, [first], view.base) if first.words else None
    wanted = blocks(nodes) if blocks else view.blocks_holding(steps, nodes)
    found = steps.add("seed", macro("seeds", _hits(steps, view, nodes, wanted, behind, ahead)))
    found = _checked(steps, found, replace(first, words=()), view.base, is_optional=False)
    for step, onward in ((-1, slots[:anchor][::-1]), (1, slots[anchor + 1 :])):
        for slot, before in zip(onward, [None, *onward], strict=False):
            choice = sql("unnest([0, 1])" if slot.is_optional else "1")
            is_repeat = slot.is_optional and slot == before
            found = steps.add("longer", macro("grown", found, sql(f"{step}"), choice, is_repeat))
            found = _checked(steps, found, items[slot.item], view.base, slot.is_optional)
    return found


def _hits(
    steps: Steps, view: CorpusView, nodes: Step | None, wanted: Step | None, behind: int, ahead: int
) -> Step:
    if wanted is None:
        hits = macro("every_token", view.whole_stream(steps), behind, ahead)
    else:
        stretches = macro("stretches_at", view.stream, wanted, behind, ahead)
        hits = macro("own_tokens", steps.add("stretched", stretches))
    is_node = [_is_term(column("word_id"), nodes)] if nodes is not None else []
    return steps.add("hits", rows_of(hits).where(*is_node))


def _checked(steps: Steps, found: Step, item: Item, layer: str, is_optional: bool) -> Step:
    conditions = fits(steps, item, layer, column("id"))
    if conditions and is_optional:
        conditions = [or_(sql("taken = 0"), and_(*conditions))]
    if not item.mark:
        return steps.where("fitting", found, conditions)
    marked = rows_of(found, STAR, column("place").label(item.mark.lower()))
    return steps.add(f"with_{item.mark.lower()}", marked.where(*conditions))


def placed_pairs(steps: Steps, view: CorpusView, pattern: str | None, relation: str | None) -> Step:
    """`address, distance, word_id, collocate_id` for a pattern's or a relation's pairs."""
    if pattern is not None:
        items = trimmed(parse_sequence(pattern, "--pattern", marks="XY"))
        view = view.tagged(steps, any(item.tags for item in items))
        found = rows_of(macro("match_pairs", matches(steps, view, items)))
        return steps.add("placed_pairs", found.distinct() if is_variable(items) else found)
    labels = macro("matching_labels", [label.like for label in relations(None, str(relation))])
    parsed = steps.add("parsed", view.annotated, materialized=True)
    return steps.add("placed_pairs", macro("dependencies", parsed, steps.add("labels_of", labels)))
