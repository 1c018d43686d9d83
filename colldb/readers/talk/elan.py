"""ELAN's annotation files, as tiers."""

from collections.abc import Iterator

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.talk.tiers import Annotation, Tier
from colldb.readers.talk.timeline import in_order_of_time
from colldb.readers.tei.markup import END, START, events

Attributes = dict[str, str]


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return in_order_of_time(file, _tiers(file, settings), settings)


def _tiers(file: InputFile, settings: Settings) -> list[Tier]:
    def refuse(value: str, problem: str) -> DataError:
        numbered = enumerate(lines(file.uncounted(), settings.encoding), 1)
        line = next((number for number, text in numbered if f'"{value}"' in text), 1)
        return bad_line(file, line, f"{problem} Save the file again in ELAN.")

    tiers: list[Tier] = []
    seconds: dict[str, float] = {}
    annotations: list[tuple[Tier, Attributes, list[str]]] = []
    with_vocabulary: set[str] = set()
    time, is_elan, is_value = 0.0, False, False
    for kind, content, given in events(file, settings.encoding):
        if kind == END:
            is_value = False
        elif kind != START:
            if is_value:
                annotations[-1][2].append(content)
        elif not (is_elan := is_elan or content == "ANNOTATION_DOCUMENT"):
            raise bad_line(file, 1, "an ELAN file starts with <ANNOTATION_DOCUMENT>.")
        elif content == "TIME_SLOT":
            try:  # Slots are listed in order, and one with no time follows the one before.
                time = float(given["TIME_VALUE"]) / 1000 if "TIME_VALUE" in given else time
            except ValueError:
                raise refuse(given["TIME_VALUE"], "a time must be a number.") from None
            seconds[given.get("TIME_SLOT_ID", "")] = time
        elif content == "TIER":
            names = ("TIER_ID", "LINGUISTIC_TYPE_REF", "PARTICIPANT", "PARENT_REF")
            name, own_type, participant, parent = (given.get(one, "").strip() for one in names)
            tiers.append(Tier([], name, own_type, participant, parent))
        elif content in ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION") and tiers:
            annotations.append((tiers[-1], given, []))
        elif content == "ANNOTATION_VALUE":
            is_value = bool(annotations)
        elif content == "LINGUISTIC_TYPE" and given.get("CONTROLLED_VOCABULARY_REF"):
            with_vocabulary.add(given.get("LINGUISTIC_TYPE_ID", ""))

    by_id = {given.get("ANNOTATION_ID"): given for _, given, _ in annotations}
    for tier, given, parts in annotations:
        for _ in tiers:  # An annotation that refers to another has its times.
            if reference := given.get("ANNOTATION_REF"):
                if reference not in by_id:
                    raise refuse(reference, f"there is no annotation {reference!r}.")
                given = by_id[reference]
            else:
                break
        slots = given.get("TIME_SLOT_REF1", ""), given.get("TIME_SLOT_REF2", "")
        for slot in slots:
            if slot not in seconds:
                place = slot or given.get("ANNOTATION_ID", "")
                raise refuse(place, f"there is no time slot {slot!r}.")
        if text := " ".join("".join(parts).split()):
            tier.annotations.append(Annotation(seconds[slots[0]], seconds[slots[1]], text))
    for tier in tiers:
        tier.is_labels = tier.type in with_vocabulary
    return tiers
