"""What the samples that are counted from running text have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import and_, or_, true

from colldb.analysis.items import Item, Spelling
from colldb.analysis.matching import has_tag, terms_of
from colldb.analysis.samples.base import Sample
from colldb.analysis.scope import Text
from colldb.analysis.steps import Expression, Step, Steps, call, column, macro, rows_of, sql


class TextSample(Sample):
    def __init__(self, steps: Steps, text: Text, is_tagged: bool) -> None:
        """`is_tagged` says whether the counts are to tell a word's parts of speech apart."""
        super().__init__(steps)
        self.text, self.is_tagged = text, is_tagged
        self.layer, self.base = text.layer, text.base
        self._members: dict[tuple[Item, ...], Step] = {}

    @cached_property
    def frequencies(self) -> Step:
        return self.text.frequencies(self.steps, by_tag=self.is_tagged)

    def members(self, items: Sequence[Item], *, are_words: bool) -> Step:
        if (key := tuple(items)) not in self._members:
            tagged = self.frequencies if self.is_tagged else None
            self._members[key] = tagged_members(self.steps, self.text, items, tagged)
        return self._members[key]


class PairSample(TextSample):
    """Tokens that meet."""

    @abstractmethod
    def meetings(self, nodes: Step | None = None) -> Step:
        """`document_id, word_id, collocate_id` for each meeting, or for those of some words. Those
        of some words have the word's `address` and the `distance` too, and come in both orders."""

    @abstractmethod
    def document_margins(self) -> Step:
        """`document_id` and each document's part of the margins."""

    def document_frequencies(self) -> Step:
        stream = self.text.stream if self.is_tagged else self.text.untagged
        whole = self.steps.add("whole_stream", stream, keep=True)
        return self.steps.add("document_freqs", macro("document_frequencies", whole))


def tagged_members(steps: Steps, text: Text, items: Sequence[Item], tagged: Step | None) -> Step:
    """Like `terms_of`, but among the `tagged` ids, if there is a step of them."""
    words = terms_of(steps, items, text.base)
    if tagged is None:
        return words
    joined = tagged.alias("t").join(
        words.alias("w"), call("word_of", sql("t.term_id")) == sql("w.term_id")
    )
    pools_by_tags: dict[tuple[Spelling, ...], list[Expression]] = {}
    for pool, item in enumerate(items, 1):
        pools_by_tags.setdefault(item.tags, []).append(sql(f"{pool}"))
    fitting = (
        and_(column("pool").in_(pools), has_tag(tags, sql("t.term_id")) if tags else true())
        for tags, pools in pools_by_tags.items()
    )
    members = rows_of(joined, "pool", "label", sql("t.term_id")).where(or_(*fitting))
    return steps.add("tagged_members", members, keep=True)
