"""What TEI's lists say of speakers: <person>, and the <org> of an affiliation."""

import re
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from xml.etree.ElementTree import Element, TreeBuilder

from colldb.readers.annotated.elements import own_attributes
from colldb.readers.tei.markup import START, TEXT, Event

_PERSONS = ("person", "personGrp", "role", "speaker")  # the last two: a cast list's, BNC2014's
DESCRIPTIONS = frozenset((*_PERSONS, "org", "setting", "sourceDesc"))
_NO_DETAILS = (*_PERSONS, "affiliation", "idno", "figure", "bibl", "ptr", "listRelation")
_NAMED_BY_TYPE = ("trait", "state", "note")
# Any element may have these, so a person's would be taken for a turn's.
_GENERAL = ("n", "ana", "corresp", "sameAs", "lang", "type", "resp", "source")
_PARTY, _GROUP = "politicalParty", "parliamentaryGroup"
_PREFIX = re.compile(rf"(?:party|{_PARTY}|(group|{_GROUP}))[._-]")  # of ParlaMint's ids


def tree_of(name: str, attributes: dict[str, str], rest: Iterator[Event]) -> Element:
    """The element that has just started."""
    builder, depth = TreeBuilder(), 1
    builder.start(name, attributes)
    for kind, content, inner in rest:
        if kind == TEXT:
            builder.data(content)
        elif kind == START:
            depth += 1
            builder.start(content, inner)
        else:
            builder.end(content)
            if not (depth := depth - 1):
                break
    return builder.close()


class People:
    """The persons and organisations of one file, by their ids, and the date of its open text."""

    def __init__(self) -> None:
        self.persons: MutableMapping[str, Element] = {}
        self.organisations: MutableMapping[str, Element] = {}
        self.date = ""

    def read(self, tree: Element) -> None:
        for element in tree.iter():
            if own_id := element.get("xml:id") or element.get("id"):
                if element.tag in _PERSONS:
                    self.persons[own_id] = element
                elif element.tag == "org":
                    self.organisations[own_id] = element
        if tree.tag == "setting" or (tree.tag == "sourceDesc" and not self.date):
            dates = (date.get("when") or date.get("from") for date in tree.iter("date"))
            self.date = next(filter(None, dates), self.date)


def details(person: Element, organisations: Mapping[str, Element], date: str) -> dict[str, str]:
    """What held of a person on a date."""
    own = own_attributes(person.attrib)
    found = {f"speaker_{k}" if k in _GENERAL else k: v for k, v in own.items() if k != "id"}
    if person.tag == "role":
        return found | {"name": _text(person)}
    children = [child for child in person if _holds(child, date)]
    for child in children:
        name = child.get("type", child.tag) if child.tag in _NAMED_BY_TYPE else child.tag
        if child.tag not in _NO_DETAILS and (value := _value(child)):
            found.setdefault("name" if name == "persName" else name, value)
    held = [child for child in children if child.tag == "affiliation"]
    return _affiliations(held, organisations, date) | found


def _text(element: Element) -> str:
    return " ".join(" ".join(element.itertext()).split())


def _value(element: Element) -> str:
    if element.tag == "persName" and element.find("forename") is not None:
        names = [part for part in element if part.tag in ("forename", "nameLink", "surname")]
        if not (element.text or "").strip():
            return " ".join(map(_text, sorted(names, key=lambda part: part.tag != "forename")))
    if element.tag in ("birth", "death"):
        dates = [each.get("when") or each.get("date") for each in element.iter()]
        return next(filter(None, dates), _text(element))
    codes = (element.get(key, "").lstrip("#") for key in ("key", "code", "tags", "n", "ana"))
    return element.get("value") or _text(element) or next(filter(None, codes), "")


def _start(element: Element) -> str:
    return (element.get("from") or element.get("notBefore") or "")[:10]


def _holds(element: Element, date: str) -> bool:
    """Both ends count, and any of the dates may be only a year or a month."""
    if element.tag in ("birth", "death"):
        return True
    start, end = _start(element), (element.get("to") or element.get("notAfter") or "")[:10]
    return start[: len(date)] <= date[: len(start)] and date[: len(end)] <= end[: len(date)]


def _affiliations(
    held: list[Element], organisations: Mapping[str, Element], date: str
) -> dict[str, str]:
    names: dict[str, list[str]] = {_PARTY: [], _GROUP: []}  # by the kind, the latest joined last
    for affiliation in sorted(held, key=_start):
        if not affiliation.get("role", "").startswith("candidate"):
            kind, name = _organisation(affiliation, organisations)
            names.setdefault(kind, []).append(name)

    def one(of: list[str]) -> str:
        """On the day of a change, the new one. Without a day, there is no telling."""
        return of[-1] if of and (len(date) >= len("2020-01-31") or len(set(of)) == 1) else ""

    roles = {affiliation.get("role", "") for affiliation in held} - {""}
    return {
        "party": one(names[_PARTY] or names[_GROUP]),
        "group": one(names[_GROUP]),
        "role": _listed(roles - {"member"} or roles),
        "affiliation": _listed(name for of in names.values() for name in of),
    }


def _listed(values: Iterable[str]) -> str:
    return "; ".join(sorted(set(filter(None, values))))


def _organisation(affiliation: Element, known: Mapping[str, Element]) -> tuple[str, str]:
    """Its kind, and its short name."""
    own_id = affiliation.get("ref", "").rpartition("#")[2]
    organisation = known.get(own_id, Element("org"))
    kind = organisation.get("role") or organisation.get("type") or affiliation.get("type", "")
    if prefix := _PREFIX.match(own_id):
        kind, own_id = kind or (_GROUP if prefix[1] else _PARTY), own_id[prefix.end() :]
    names = organisation.findall("orgName") or affiliation.findall("orgName")
    names.sort(key=lambda name: name.get("full") not in ("abb", "init"))
    name = next(filter(None, map(_text, names)), own_id or _text(affiliation))
    return _PARTY if kind in ("party", "political_party") else kind, name
