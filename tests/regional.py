"""Random documents with nested and overlapping regions, and what a brute force needs of them."""

from typing import NamedTuple

import numpy as np

from colldb.text import marks

SPEAKERS = {"ann": "70", "bob": "9", "cy": "NA"}


class Region(NamedTuple):
    kind: str
    start: int
    stop: int
    attributes: dict


class Document(NamedTuple):
    words: list
    regions: list  # in the order in which they open

    @property
    def text(self):
        parts = [marks.OWN_PARAGRAPHS]
        for at, word in enumerate([*self.words, ""]):
            numbered = list(enumerate(self.regions))
            parts += [marks.closing(r.kind, str(n)) for n, r in numbered if r.stop == at]
            parts += [
                marks.opening(r.kind, r.attributes, str(n)) for n, r in numbered if r.start == at
            ]
            parts.append(f"{word} ")
        return "".join(parts)

    def value(self, at, kind, name):
        holding = [r for r in self.regions if r.kind == kind and r.start <= at < r.stop]
        return next((r.attributes[name] for r in holding[::-1] if name in r.attributes), None)

    def pieces(self, kinds, passes):
        """The runs of tokens that pass, cut at each region of some kinds."""
        edges = {at for r in self.regions if r.kind in kinds for at in (r.start, r.stop)}
        edges = sorted({0, len(self.words), *edges})
        return [self.words[a:b] for a, b in zip(edges, edges[1:], strict=False) if passes(self, a)]  # noqa: RUF007


def documents(seed, sizes=(700, 3, 128, 41), words="abcdef"):
    """Turns follow one another, some with text between. Regions of the kind x lie anywhere."""
    random, made = np.random.default_rng(seed), []
    for size in sizes:
        cuts = sorted(
            {0, size, *random.integers(0, size, 6).tolist(), *([128] if size > 128 else [])}
        )
        regions = []
        for start, stop in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
            if random.random() < 0.85:
                speaker = str(random.choice(list(SPEAKERS)))
                regions.append(
                    Region("turn", start, stop, {"speaker": speaker, "age": SPEAKERS[speaker]})
                )
        for start in random.integers(0, size, 2 + size // 8).tolist():
            stop = min(size, start + int(random.choice([1, 2, 3, 8, 30])))
            regions.append(Region("x", start, stop, {"type": "pq"[start % 2]} if start % 3 else {}))
        regions.sort(key=lambda region: (region.start, -region.stop))
        made.append(Document([str(word) for word in random.choice(list(words), size)], regions))
    return made
