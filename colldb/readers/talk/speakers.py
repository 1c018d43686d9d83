"""Speakers' names in captions, where no tag marks them: "Ada Lund: Strong tea."

A colon also stands in speech, so a label is judged by the whole file. A meeting's captions start
with a name, or have one in most cues. A film's have them in capitals.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex

_LABEL = regex.compile(
    r"(?:</?[biu]>|<font[^<>]*>|\{\\[^{}]*\})*(?:(?:[-–—]|>>+|&gt;&gt;)\s*)?"
    r"(?:(?P<name>[^:：<>!?\"“”]{1,60}?)(?::(?:\s+|$)|：)"
    r"|\((?P<name>[^()<>]{1,60})\)$"  # Google Meet
    r"|\[(?P<name>[^\[\]<>]{1,60})\]\s+)"
)
_REMARK = regex.compile(r"\([^()]*\)|\[|\]")  # as in "Ada (she/her)"
_PARTICLES = set("al bin da de del della den der di do dos du el la le ten ter van von y".split())
# Words that announce what follows, and that look like a name at the start of a sentence.
_NO_NAMES = set(
    "note nb ps warning caution attention important remember reminder tip hint example question "
    "answer step part chapter rule fact problem solution result summary conclusion update first "
    "second third next finally one two three look listen again so well okay ok yes no also "
    "music applause laughter hinweis achtung beispiel frage antwort fazit tipp merke remarque "
    "exemple réponse nota ojo atención ejemplo pregunta attenzione esempio 注意 例".split()
)


def with_voices(cues: Sequence[list[str]]) -> Iterator[str]:
    """The cues' lines, with WebVTT's tag for a voice in place of each speaker's label. An empty
    line comes before each cue, unless a meeting's speaker goes on until the next is named."""
    speakers = _speakers(cues)
    for cue in cues:
        if not speakers:
            yield ""
        for line in cue:
            label = _LABEL.match(line)
            if label and (label["name"] in speakers or _is_in_capitals(label)):
                yield f"<v {label['name']}>{line[label.end() :]}"
            else:
                yield line


def _speakers(cues: Sequence[list[str]]) -> set[str]:
    labels = list(map(_opening_label, cues))
    found = [label for label in labels if label and not _announces(label["name"])]
    uses = Counter(label["name"] for label in found)
    names = {label["name"] for label in found if _looks_like_a_name(label)}
    # A meeting shows whatever its members typed for their names: "ada", "iPhone de Bo".
    recurring = {name for name in uses if uses[name] > 1}
    short = {name for name in uses if len(_REMARK.sub("", name).split()) <= 2}
    members = names | recurring | short
    labelled = sum(uses[name] for name in members)
    if 2 * labelled > len(cues) and (names or labelled > 1):
        return members
    opens = labels and labels[0] and labels[0]["name"] in names
    return names if opens and len(names) > 1 and names & recurring else set()


def _opening_label(cue: list[str]) -> regex.Match[str] | None:
    """One that speech follows."""
    label = _LABEL.match(cue[0])
    return label if label and (len(cue) > 1 or label.end() < len(cue[0])) else None


def _announces(name: str) -> bool:
    words = regex.findall(r"\p{L}+", name.lower())
    return _NO_NAMES.issuperset(words)


def _looks_like_a_name(label: regex.Match[str]) -> bool:
    words = [word for word in _REMARK.sub(" ", label["name"]).split() if word not in _PARTICLES]
    if len(words) == 1 and label.string[label.end() :][:1].islower():
        return False
    return 0 < len(words) <= 6 and not any(word.islower() for word in words)


def _is_in_capitals(label: regex.Match[str]) -> bool:
    name = _REMARK.sub("", label["name"])
    is_shouted = label.string[label.end() :].isupper()  # some captions are all in capitals
    has_colon = label[0].rstrip().endswith(":")
    is_name = name.isupper() and len(name.split()) <= 3 and not _announces(name)
    return is_name and has_colon and not is_shouted
