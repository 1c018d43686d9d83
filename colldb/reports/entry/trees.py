"""Links from a dependency tree, with the labels of Universal Dependencies, or those of spaCy's
English (ClearNLP) or German (TIGER) models. No label means different things in two of them."""

from collections import defaultdict
from collections.abc import Iterator

from colldb.reports.entry.words import NOMINAL, PARTICLES, Link, Sentence

_SUBJECTS = ("nsubj", "sb", "nsubjpass", "nsubj:pass")
_OBJECTS = ("obj", "dobj", "oa")
_PASSIVE_SIGNS = ("auxpass", "aux:pass", "expl:pass")
_PREDICATES = ("acomp", "oprd", "xcomp", "pd")
_RELATIVE_CLAUSES = ("relcl", "acl:relcl", "rc")
# Where a preposition heads its noun: its own labels, and the noun's.
_PREPOSITIONS = ("prep", "agent", "dative", "mo", "mnr", "op", "cvc", "pg", "sbp")
_AGENTS = ("agent", "sbp", "obl:agent", "nmod:agent")
_GOVERNED = ("pobj", "nk")
_OWN_SUBTYPES = frozenset({*_SUBJECTS, *PARTICLES, *_PASSIVE_SIGNS, *_RELATIVE_CLAUSES})
_NOT_BEFORE_OBJECTS = ("con", "contra", "de", "del", "en", "para", "por", "sobre")
_RELATIVES = frozenset(
    "which that who whom que qu' qui che cui quien der die das den welcher welche welches".split()
)


class Tree:
    def __init__(self, words: Sentence) -> None:
        self._words = words
        self._labels = [
            word.label if word.label in _OWN_SUBTYPES else word.label.partition(":")[0]
            for word in words
        ]
        self._children: defaultdict[int, list[int]] = defaultdict(list)
        for place, word in enumerate(words):
            self._children[word.head].append(place)

    def links(self) -> Iterator[Link]:
        for place, word in enumerate(self._words):
            if word.head >= 0:
                yield from self._to_head(place, word.head)

    def _below(self, place: int, *labels: str) -> list[int]:
        return [child for child in self._children[place] if self._labels[child] in labels]

    def _to_head(self, place: int, head: int) -> Iterator[Link]:
        word, label, above = self._words[place], self._labels[place], self._words[head]
        if label in _SUBJECTS:
            yield from self._of_subject(self._antecedent(place, head), head, "pass" in label)
        elif label in _OBJECTS and not self._has_preposition(place):
            for noun in self._with_conjuncts(self._antecedent(place, head)):
                yield Link(head, "object", noun, self._particles(head))
        elif label in PARTICLES:
            yield Link(head, "particle", place)
        elif label == "amod" or (label == "nk" and word.pos == "ADJ"):
            for adjective in self._with_conjuncts(place):
                yield Link(head, "attribute", adjective)
        elif label in _PREPOSITIONS and word.pos == "ADP":
            yield from self._of_phrase(head, place, self._below(place, *_GOVERNED))
        elif label in ("obl", "nmod", "obj") and (cases := self._below(place, "case")):
            if self._words[cases[0]].pos == "ADP":
                yield from self._of_phrase(head, cases[0], [place])
        elif label == "compound" and above.pos == "VERB" and place > head:
            # Spanish marks its set phrases so: dar lugar, tener en cuenta.
            if word.pos == "ADP":
                yield from self._of_phrase(head, place, self._below(place, "fixed"))
            elif cases := self._below(place, "case"):
                yield from self._of_phrase(head, cases[0], [place])
            else:
                yield Link(head, "object", place)
        elif label in ("compound", "nmod") and word.label != "nmod:poss":
            yield Link(head, "compound", place)
        elif label == "ag":
            yield Link(head, "phrase", place)
        elif label in ("advmod", "mo"):
            yield Link(head, "adverb", place)
        elif label in _PREDICATES:
            yield Link(head, "predicate", place)
        elif label in ("conj", "cj"):
            first = above.head if self._labels[head] == "cd" else head
            if first >= 0 and (first != head or self._is_joined(first, place)):
                yield Link(first, "conjunct", place)
        elif self._lacks_object(place):
            yield Link(place, "object", head, self._particles(place))

    def _of_subject(self, noun: int, head: int, is_passive: bool) -> Iterator[Link]:
        chain = [head]  # in TIGER, the subject is the auxiliary's
        while self._words[chain[-1]].pos == "AUX" and (below := self._below(chain[-1], "oc")):
            chain.append(below[0])
        verb = chain[-1]
        if self._words[verb].is_participle and not self._below(verb, *_OBJECTS):
            is_passive |= any(self._words[each].lemma == "werden" for each in chain)
        # Spanish treebanks do not mark the passive.
        is_passive |= any(self._words[each].lemma == "ser" for each in self._below(verb, "aux"))
        if self._words[verb].pos == "ADJ":
            yield Link(noun, "attribute", verb)
        elif self._words[verb].pos == "AUX" or self._words[verb].lemma == "be":
            for adjective in self._below(verb, *_PREDICATES):
                if self._words[adjective].pos == "ADJ":
                    yield Link(noun, "attribute", adjective)
        else:
            is_bare = self._words[verb].is_participle and not self._below(verb, "aux", *_OBJECTS)
            is_passive |= (is_bare and verb == head) or bool(self._below(verb, *_PASSIVE_SIGNS))
            yield Link(verb, "object" if is_passive else "subject", noun, self._particles(verb))

    def _of_phrase(self, head: int, preposition: int, nouns: list[int]) -> Iterator[Link]:
        if any(self._words[each].label in _AGENTS for each in (preposition, *nouns)):
            yield from (Link(head, "subject", noun) for noun in nouns)  # any passive takes "by"
            return
        yield Link(head, "preposition", preposition)
        for noun in nouns:
            yield Link(noun, "governor", preposition)
            yield Link(head, "phrase", noun, (preposition, *self._particles(head)))

    def _has_preposition(self, noun: int) -> bool:
        """Spanish calls such a noun an object too. Only the one after "a" is."""
        return any(
            self._words[case].lemma in _NOT_BEFORE_OBJECTS for case in self._below(noun, "case")
        )

    def _particles(self, verb: int) -> tuple[int, ...]:
        return tuple(self._below(verb, *PARTICLES))

    def _with_conjuncts(self, place: int) -> list[int]:
        alike = (c for c in self._below(place, "conj") if not self._below(c, "case", *_SUBJECTS))
        return [place, *(c for c in alike if self._words[c].pos == self._words[place].pos)]

    def _is_joined(self, first: int, second: int) -> bool:
        """Whether a conjunction or comma joins two words, and not their clauses."""
        return abs(second - first) <= 4 and not self._below(second, *_SUBJECTS)

    def _antecedent(self, place: int, verb: int) -> int:
        """The noun that a relative pronoun stands for. Any other word stands for itself."""
        is_relative = self._words[place].form.lower() in _RELATIVES
        if is_relative and self._labels[verb] in _RELATIVE_CLAUSES:
            return self._words[verb].head if self._words[verb].head >= 0 else place
        return place

    def _lacks_object(self, verb: int) -> bool:
        """Whether that is the noun which its clause modifies: the decision made, or she made."""
        if self._labels[verb] == "acl":
            return self._words[verb].is_participle and not self._below(verb, *_OBJECTS)
        if self._labels[verb] not in _RELATIVE_CLAUSES:
            return False
        subjects = self._below(verb, "nsubj")
        if not subjects or self._below(verb, *_OBJECTS, *_PREDICATES, "ccomp", "attr"):
            return False
        first = min(self._children[verb])
        opener = self._words[first]
        is_bare = first in subjects and opener.form.lower() not in _RELATIVES
        return is_bare and opener.pos in NOMINAL
