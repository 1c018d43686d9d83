"""A query as an automaton, whose states are the tokens of its tree with the repeats written out."""

from typing import NamedTuple

from colldb.errors import UsageError
from colldb.query.tree import (
    Choice,
    Cuts,
    Edge,
    Gap,
    InWhole,
    Node,
    RegionEdge,
    Repeat,
    SentenceEdge,
    Series,
    Token,
    Whole,
    WholeEnds,
)

MAX_TOKENS = 2_000  # in a query, with its repeats written out
START, END = -1, -2
_FARTHEST_ANCHOR = 30  # tokens by which its place in a match may vary


class Move(NamedTuple):
    target: int  # a state, or END
    edges: frozenset[Edge]  # those that must lie before the target


class Anchor(NamedTuple):
    """A token that every match has, this many tokens after its start."""

    token: Token
    offsets: range


class Automaton:
    def __init__(self, root: Node) -> None:
        self.tokens: list[Token] = []
        self.own_labels: list[str] = []  # each holds where a whole ends. No query can write one
        self._links: list[list[tuple[int, Edge | None]]] = []  # among junctions, for free
        self._leaving: dict[int, int] = {}  # the state whose token follows a junction
        self._after: dict[int, int] = {START: self._junction()}  # the junction after each state
        self._last = self._add(root, self._after[START])
        self._moves: dict[int, list[Move]] = {}
        self.anchors = _anchors(root)
        least, most = lengths(root)
        self.has_one_length = least == most

    def moves(self, state: int) -> list[Move]:
        if state not in self._moves:
            self._moves[state] = self._reachable(self._after[state])
        return self._moves[state]

    def _reachable(self, junction: int) -> list[Move]:
        waiting: list[tuple[int, frozenset[Edge]]] = [(junction, frozenset())]
        seen, moves = set(waiting), []
        for here, edges in waiting:
            if here in self._leaving:
                moves.append(Move(self._leaving[here], edges))
            if here == self._last:
                moves.append(Move(END, edges))
            for there, edge in self._links[here]:
                step = there, edges | {edge} if edge else edges
                if step not in seen:
                    seen.add(step)
                    waiting.append(step)
        return moves

    def _junction(self, *sources: int, edge: Edge | None = None) -> int:
        if len(self.tokens) > MAX_TOKENS or len(self._links) > 10 * MAX_TOKENS:
            raise UsageError(
                f"With its repeats written out, a query has at most {MAX_TOKENS:,} tokens. Lower "
                "the numbers in {m,n}."
            )
        self._links.append([])
        for source in sources:
            self._links[source].append((len(self._links) - 1, edge))
        return len(self._links) - 1

    def _add(self, node: Node, entry: int) -> int:
        """Returns the junction at which the node is matched."""
        match node:
            case Token():
                state = len(self.tokens)
                self.tokens.append(node)
                self._leaving[self._junction(entry)] = state
                self._after[state] = self._junction()
                return self._after[state]
            case SentenceEdge() | RegionEdge() | WholeEnds() | Gap():
                return self._junction(entry, edge=node)
            case Whole(source):
                self.own_labels.append(label := f"#{len(self.own_labels)}")
                rest = Repeat(Token(InWhole(label)), 0, None)
                return self._add(
                    Series((Token(InWhole(label, source)), rest, WholeEnds(label))), entry
                )
            case Series(parts):
                for part in parts:
                    entry = self._add(part, entry)
                return entry
            case Choice(parts):
                return self._junction(*(self._add(part, entry) for part in parts))
            case Repeat():
                return self._add_repeat(node, entry)
            case Cuts(pieces, length):
                places = [entry, *(self._junction() for _ in range(length))]
                for start, end, token in pieces:
                    reached = self._add(token, places[start]) if token else places[start]
                    self._links[reached].append((places[end], None))
                return places[-1]

    def _add_repeat(self, node: Repeat, entry: int) -> int:
        for _ in range(node.least):
            entry = self._add(node.part, self._junction(entry))
        if node.most is None:
            loop = self._junction(entry)
            self._links[self._add(node.part, loop)].append((loop, None))
            return self._junction(loop)
        exits = [entry]
        for _ in range(node.most - node.least):
            exits.append(self._add(node.part, self._junction(exits[-1])))
        return self._junction(*exits)


def lengths(node: Node) -> tuple[int, float]:
    """Bounds on the number of tokens that a node matches."""
    match node:
        case Token():
            return 1, 1
        case SentenceEdge() | RegionEdge() | WholeEnds() | Gap():
            return 0, 0
        case Whole():
            return 1, float("inf")
        case Series(parts):
            each = [lengths(part) for part in parts]
            return sum(least for least, _ in each), sum(most for _, most in each)
        case Choice(parts):
            each = [lengths(part) for part in parts]
            return min(least for least, _ in each), max(most for _, most in each)
        case Repeat(part, fewest, times):
            least, most = lengths(part)
            if times == 0 or most == 0:
                return 0, 0
            return least * fewest, float("inf") if times is None else most * times
        case Cuts(_, length):
            return 0, length


def _anchors(node: Node, least: int = 0, most: float = 0) -> list[Anchor]:
    """`least` and `most` tokens come before the node."""
    if most - least > _FARTHEST_ANCHOR:
        return []
    match node:
        case Token(condition) if condition is not None:
            return [Anchor(node, range(least, int(most) + 1))]
        case Repeat(part, fewest) if fewest:
            return _anchors(part, least, most)
        case Series(parts):
            found = []
            for part in parts:
                found += _anchors(part, least, most)
                shortest, longest = lengths(part)
                least, most = least + shortest, most + longest
            return found
    return []
