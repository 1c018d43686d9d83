"""The regions that CoNLL-U's comments give: turns, paragraphs and described sentences."""

import re
from collections.abc import Sequence

from colldb.text import marks
from colldb.text.given import Tokens

_PAIR = re.compile(r"#\s*+([^\s=]++)\s*+=\s*+(.*)")
_PARAGRAPH = re.compile(r"#\s*+newpar(?:[\s_]++([^\s=]++)\s*+=\s*+(.*)|\s*+(?:=.*)?$)", re.I)
_NOT_OF_A_SENTENCE = ("global.", "meta::", "newdoc")
_SPEAKERS = ("speaker", "speaker_id", "who")
_DETAIL = re.compile(r"speaker[_.:-]++(?!id$)(.+)")


class Regions:
    """Those of one document."""

    def __init__(self) -> None:
        self._turn: dict[str, str] = {}  # what the open one's first sentence says
        self._details: dict[str, dict[str, str]] = {}  # which a file may give only once a speaker

    def open_sentence(self, tokens: Tokens, comments: Sequence[str]) -> None:
        own: dict[str, str] = {}
        paragraph: dict[str, str] | None = None
        for comment in comments:
            if found := _PARAGRAPH.match(comment):
                paragraph = (paragraph or {}) | ({found[1]: found[2]} if found[1] else {})
            elif (found := _PAIR.match(comment)) and found[2] not in ("", "_"):
                own[found[1]] = found[2]
        own = {k: v for k, v in own.items() if k != "text" and not k.startswith(_NOT_OF_A_SENTENCE)}
        self._follow_speaker(tokens, {name.lower(): value for name, value in own.items()})
        if paragraph is not None:
            tokens.mark(new_paragraph(paragraph))
        tokens.mark(marks.closing("s") + (marks.opening("s", own) if own else ""))

    def _follow_speaker(self, tokens: Tokens, said: dict[str, str]) -> None:
        turn = {found[1]: value for key, value in said.items() if (found := _DETAIL.match(key))}
        if name := next((said[key] for key in _SPEAKERS if key in said), "").replace("#", ""):
            turn = self._details[name] = self._details.get(name, {}) | turn | {"speaker": name}
            if name == self._turn.get("speaker"):
                return
        elif "role" in turn:  # all that UD's CHILDES calls a speaker
            turn["speaker"] = turn["role"]
        if turn != self._turn:
            tokens.mark(marks.closing("turn") + (marks.opening("turn", turn) if turn else ""))
            self._turn = turn


def new_paragraph(attributes: dict[str, str]) -> str:
    return marks.closing("p") + marks.opening("p", attributes)
