"""The words of a main line in CHAT, without its codes."""

import re

from colldb.text import marks

_BULLET = re.compile(r"\x15[^\x15]*\x15|[•·]\d+_\d+[•·]")
_ITEM = re.compile(r"\[[^\[\]]*\]|\+<|[<>\[\]]|[^\s<>\[\]]+")
_RETRACINGS = ("[/]", "[//]", "[///]", "[/-]", "[/?]")
# Events, fillers and fragments, omitted words, pauses, and speech that is not transcribed.
_NO_WORD = re.compile(r"&.*|0(?!\d).*|\([\d:.]+\)|#.*|(?:xxx?|yyy?|www)")
_FORM_MARKER = re.compile(r"@[\w:+&$-]*|\$\w[\w:]*")  # doggy@c, hao@s:zho, run$v
# Repeated sounds, numbered overlaps, and marks of shortening, length, stress, pitch and voice.
_WITHIN_WORDS = re.compile(
    r"↫[^↫]*↫|[⌈⌉⌊⌋]\d?|[():^~ˈˌ↑↓↻≠∙∾⁑⤇⤆∆∇⁎°▁▔☺♋⁇∬∮§◉‹›〔〕≈≋≡∞⇗↗→↘⇘\x00-\x1f]"
    r"|(?<![\u0370-\u03ff\u1f00-\u1fff])[ἩΫ](?![\u0370-\u03ff\u1f00-\u1fff])"
)


class CodeError(ValueError):
    """A code that is not closed, so that words cannot be told from remarks."""


def spoken(line: str) -> str:
    """Words that the speaker takes back or says again are in a region of the kind `retraced`."""
    said: list[str] = []
    groups: list[int] = []  # where each open <group> starts
    scope = 0  # where the word or group starts to which a [code] applies
    for item in _ITEM.findall(_BULLET.sub(" ", line)):
        if item in ("[", "]"):
            raise CodeError(f"a {item} lacks its other half. Write a code as in [= remark].")
        if item == "<":
            groups.append(len(said))
        elif item == ">":
            scope = groups.pop() if groups else scope
        elif not item.startswith("["):
            scope = len(said)
            said.append(_word(item))
        elif item.startswith("[: "):
            said[scope:] = [" ".join(map(_word, item[2:-1].split()))]
        elif item == "[e]":
            said[scope:] = [""]
        elif item in _RETRACINGS and (words := _joined(said[scope:])):
            # Of nested retracings, only the outermost is kept.
            inner = marks.without_marks(words)
            said[scope:] = [marks.opening("retraced") + inner + marks.closing("retraced")]
    text = _joined(said)
    return text if any(map(str.isalnum, text)) else ""


def _joined(words: list[str]) -> str:
    return re.sub(r" (?=[,;.?!…](?: |$))", "", " ".join(filter(None, words)))


def _word(item: str) -> str:
    if item.startswith("+"):  # links an utterance to another, or ends one that is broken off
        return "?" if item.endswith("?") else "…" if item.endswith(".") else ""
    if item in ("„", "‡"):  # before a tag question, and after a name that is called
        return ","
    if _NO_WORD.fullmatch(item):
        return ""
    text = _WITHIN_WORDS.sub("", _FORM_MARKER.sub("", item))
    word = text.lstrip('“"').rstrip('”",;.?!')
    return text.replace(word, "") if _NO_WORD.fullmatch(word) else text.replace("+", "-")
