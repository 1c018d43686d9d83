"""The tiers of ELAN and Praat: which hold speech, and whose. Neither format says so, and their
names, types, parents and times have to tell."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

import regex

from colldb.errors import DataError, flag
from colldb.readers.files import InputFile
from colldb.readers.settings import Settings

# What the words in a tier's name or type say that it holds. They may have a plural's s.
_UTTERANCES = set(
    "utterance utt speech spch transcription transcript text txt tx trs orth ortho orthography "
    "orthographic phrase sentence ipu turn äußerung transkription satz énoncé parole "
    "transcripción transcrição trascrizione texto".split()
)
_WORDS = set("word wd wrd token ort wort wörter mot palabra palavra woord".split())
_NUMBERING = set("ref reference id segnum".split())
_OTHER = set(
    "gloss glosse glossing translation transl tns free literal übersetzung traduction traducción "
    "tradução traduzione vertaling glose glosa morph morpheme morphem morphology lemma pos syntax "
    "phone phon phoneme phonetic phonemic phonology ipa sampa segment syllable syll silbe vowel "
    "consonant pron pronunciation vot pitch tone tobi break accent stress prosody intonation "
    "gesture gest geste gaze head hand nod posture face action event noise sound laughter pause "
    "silence nonverbal comment commentaire kommentar comentario note remark misc marker label tag "
    "code coding topic style language error annotation".split()
)
# Toolbox's, FLEx's and MAUS's short names. In other letter case they are a speaker's initials.
_OTHER_SHORT = set(
    "ft fte fe fn ge gl gn gls mb mph ps ph nt lit cf hn msa KAN KAS MAU MAS".split()
)
_NAME_PART = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})")
_FLEX = re.compile(r"(?:(.+)_)?(?:phrase|word)-txt-.+")
_NUMBERED = re.compile(r"\S*\d[a-z]?")
_MOSTLY = 0.9
_LONGEST_PHONE = 0.15  # seconds


class Annotation(NamedTuple):
    start: float  # in seconds
    end: float
    text: str


@dataclass(eq=False)
class Tier:
    annotations: list[Annotation]
    name: str
    type: str = ""
    participant: str = ""
    parent: str = ""
    is_labels: bool = False  # it has points, or values from a fixed list

    @property
    def named_speaker(self) -> str:
        """Of "Ada - words", "tx@Ada" or "Ada (speech)". A name such as "words" has none."""
        if self.participant or "@" in self.name:
            return self.participant or self.name.partition("@")[2]
        if flex := _FLEX.fullmatch(self.name):
            return flex[1] or ""
        rest = _NAME_PART.sub(
            lambda part: "" if _among([part[0]], _UTTERANCES | _WORDS) else part[0], self.name
        )
        return rest.strip(' -_.:"()[]') if rest != self.name else rest

    @property
    def speaker(self) -> str:
        return self.named_speaker or self.name

    def is_named(self, words: set[str]) -> bool:
        return _among(self.name_parts(), words)

    def says(self, words: set[str]) -> bool:
        return self.is_named(words) or _among(_NAME_PART.findall(self.type), words)

    def name_parts(self) -> list[str]:
        name = self.name.partition("@")[0]
        if self.participant:
            name = re.sub(rf"(?<![^\W_]){re.escape(self.participant)}(?![^\W_])", " ", name)
        return _NAME_PART.findall(name)


def _among(parts: Sequence[str], words: set[str]) -> bool:
    return any({part.lower(), part.lower().removesuffix("s")} & words for part in parts)


def of_speech(file: InputFile, tiers: Sequence[Tier], settings: Settings) -> list[Tier]:
    by_name = {tier.name: tier for tier in tiers}
    above = {tier: list(_ancestors(tier, by_name)) for tier in tiers}
    for tier in tiers:
        inherited = (one.participant for one in above[tier] if one.participant)
        tier.participant = tier.participant or next(inherited, "")
    if settings.tiers is not None:
        return _asked_for(file, tiers, settings.tiers, settings)
    filled = [tier for tier in tiers if tier.annotations]
    # What hangs from speech or from a gesture describes it. Speech may hang from its numbering.
    possible = [
        tier
        for tier in filled
        if not (_is_numbering(tier) or _is_other(tier)) and all(map(_is_numbering, above[tier]))
    ]
    chosen = _clearly_speech(possible)
    if filled and not chosen:
        raise DataError(
            f"{file} does not show which of its tiers hold speech: {_listed(filled)}. Name them, "
            f"as in {flag('tiers', (possible or filled)[0].name)}."
        )
    if left := [tier for tier in filled if tier not in chosen]:
        settings.hint(
            "tiers",
            f"Of the tiers in {file}, read {_listed(chosen)}, and not {_listed(left)}. "
            f"{flag('tiers')} chooses others.",
        )
    return chosen


def _listed(tiers: Sequence[Tier]) -> str:
    return ", ".join(repr(tier.name) for tier in tiers[:40]) + ("..." if tiers[40:] else "")


def _asked_for(
    file: InputFile, tiers: Sequence[Tier], wanted: str, settings: Settings
) -> list[Tier]:
    def has(tier: Tier, name: str) -> bool:
        return tier.name == name or fnmatchcase(tier.name.lower(), name.lower())

    is_one = any(tier.name == wanted for tier in tiers)  # whose name may hold a comma
    names = [wanted] if is_one else [name.strip() for name in wanted.split(",") if name.strip()]
    chosen = [tier for tier in tiers if any(has(tier, name) for name in names)]
    if not chosen:
        raise DataError(f"{file} has no tier of {flag('tiers', wanted)}, but {_listed(tiers)}.")
    for name in names:
        if not any(has(tier, name) for tier in chosen):
            settings.hint(f"tier {name}", f"{file} has no tier {name!r}, but {_listed(tiers)}.")
    return chosen


def _ancestors(tier: Tier, by_name: dict[str, Tier]) -> Iterator[Tier]:
    seen = {"", tier.name}
    while tier.parent in by_name and tier.parent not in seen:
        tier = by_name[tier.parent]
        seen.add(tier.name)
        yield tier


def _mostly(truths: Sequence[object]) -> bool:
    return sum(map(bool, truths)) >= _MOSTLY * len(truths)


def _is_numbering(tier: Tier) -> bool:
    """It cuts the recording into parts, and leaves them empty or numbers them."""
    if not tier.annotations or tier.is_named(_NUMBERING) or tier.name.startswith("interlinear-"):
        return True
    return _mostly([_NUMBERED.fullmatch(one.text) for one in tier.annotations]) and not (
        tier.is_named(_UTTERANCES | _WORDS)
    )


def _is_other(tier: Tier) -> bool:
    if tier.is_labels or tier.is_named(_OTHER) or _OTHER_SHORT & {*tier.name_parts(), tier.type}:
        return True
    if tier.is_named(_UTTERANCES | _WORDS):
        return False
    lengths = sorted(one.end - one.start for one in tier.annotations)
    are_short = _mostly([len(one.text) <= 3 for one in tier.annotations])
    is_phones = are_short and len(lengths) >= 5 and lengths[len(lengths) // 2] < _LONGEST_PHONE
    return is_phones or tier.says(_OTHER - {"annotation", "segment"})


def _rank(tier: Tier) -> int:
    """Of a speaker's tiers, the highest is read."""
    if tier.is_named(_WORDS):
        return 2
    if tier.is_named(_UTTERANCES) or tier.name == tier.participant:
        return 3
    return int(tier.says(_UTTERANCES | _WORDS))


def _clearly_speech(possible: Sequence[Tier]) -> list[Tier]:
    """A tier for each speaker, or none at all if there is doubt."""
    chosen = []
    for speaker in dict.fromkeys(tier.named_speaker for tier in possible):
        own = [tier for tier in possible if tier.named_speaker == speaker]
        best = [tier for tier in own if _rank(tier) == max(map(_rank, own))]
        if len(best) > 1:
            return []
        chosen += best
    # A tier that has only a name may be a speaker's, or say something about another tier.
    bare = [tier for tier in chosen if not (_rank(tier) or tier.participant)]
    named = [tier for tier in chosen if tier.says(_UTTERANCES | _WORDS)]
    if not named:
        doubtful = bare
    elif len(named) == 1 and not named[0].named_speaker:
        chosen = [tier for tier in chosen if not (tier in bare and _lies_within(tier, named[0]))]
        return [] if set(bare) & set(chosen) else chosen
    elif bare:
        return []
    else:
        doubtful = [tier for tier in named if not tier.named_speaker]
    has_doubt = any(_follows(one, other) for one in doubtful for other in chosen if one != other)
    return [] if has_doubt else chosen


def _lies_within(tier: Tier, other: Tier) -> bool:
    """Whether it says next to nothing while the other is silent."""
    spans = sorted(other.annotations)
    middles = ((one.start + one.end) / 2 for one in tier.annotations)
    places = ((bisect_right(spans, at, key=lambda one: one.start), at) for at in middles)
    return _mostly([place and at <= spans[place - 1].end for place, at in places])


def _follows(tier: Tier, other: Tier) -> bool:
    """Whether it has the other's name and more, as "Ada-en" has, or the other's times."""
    times = {one[:2] for one in other.annotations}
    extends = re.match(rf"{re.escape(other.name)}[\W_]+[^\W\d_]", tier.name)
    return bool(extends) or _mostly([one[:2] in times for one in tier.annotations])
