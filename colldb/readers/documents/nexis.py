"""Exports from the Nexis news archive: a document an article, with its headers as metadata.

LexisNexis puts "1 of 200 DOCUMENTS" before each article, and Nexis Uni "End of Document" after it.
An article is a masthead (publication, date and headline), some fields, the body, and more fields.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from colldb.errors import DataError, flag
from colldb.readers.decoding import lines
from colldb.readers.documents.whole import BREAK, document
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings

# A column's name, and the other labels that its field has.
_BEFORE_BODY = {
    "headline": "überschrift titre",
    "byline": "author autor auteur",
    "section": "rubrik rubrique",
    "length": "länge longueur",
    "dateline": "origine-depeche",
    "highlight": "encart",
    **dict.fromkeys(("source", "series", "name"), ""),
}
_AFTER_BODY = {
    "load-date": "update date-chargement",
    "language": "sprache langue",
    "publication-type": "pub-type type-publication",
    "graphic": "grafik graphique",
    "journal-code": "zeitungs-code code-revue",
    "subject": "sujet",
    "geographic": "localisation-geo",
    "company": "societe",
    "organization": "organisation",
    "industry": "secteur-activite",
    "ticker": "symbole-boursier",
    "person": "personne",
    **dict.fromkeys(
        "url notes pub-subject type document-type distribution correction correction-date".split(),
        "",
    ),
}
_LONG_FIELDS = ("headline", "highlight", "graphic", "correction")  # may have several paragraphs
_NAMES = {
    label: name
    for name, others in (_BEFORE_BODY | _AFTER_BODY).items()
    for label in (name, *others.split())
}
_MONTHS = (  # how their names start in English, German, Dutch, French, Spanish, Italian and Portuguese
    *("j[aä]n|ene|gen", "f[eé][bv]", "m[aä]r|maa", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[cktu]t", "nov", "d[eéi][cz]"),
)
_DATE = re.compile(
    r"(?:[^\W\d]+,? (?=\d+\D+ \d{4}))?"  # a weekday
    r"(?:(?P<day>\d\d?)(?:\.|er)? (?:de )?)?(?P<month>[^\W\d]+)\.?(?: (?P<late_day>\d\d?))?"
    r"(?:,| de)? (?P<year>[12]\d{3})\b"
)
_COUNTER = r"(?:FOCUS - )?\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van) \d+"
_START = rf"^[ \t\xa0]*(?:{_COUNTER})[ \t\xa0]*$"
_END = r"^[ \t\xa0]*End of Document[ \t\xa0]*$"
_BODY = ("Body", "Text", "BODY:", "TEXT:", "TEXTE-ARTICLE:")
_HEADINGS = ("Graphic", "Classification")  # in Nexis Uni, of parts that follow the body
_LABEL = re.compile(r"([^\W\d]+(?:[- ][^\W\d]+)?):(?:\s+|$)")
_COPYRIGHT = re.compile(r"Copyright\b|©|\(c\) ", re.IGNORECASE)
_OLD_SIGN = re.compile(
    rf"{_START}(?s:.*?)^(?:LENGTH|LÄNGE|LONGUEUR|BYLINE|SECTION|LOAD-DATE):", re.MULTILINE
)
_UNI_SIGN = re.compile(
    r"^(?:Length|Länge|Longueur|Byline|Section):.*\n(?s:.{0,2000}?)^(?:Body|Text)\s*$"
    r"|^Job Number:.*\s+Documents? \(\d+\)",
    re.MULTILINE,
)
_SIGN_WITHIN = 8000  # characters


def is_export(start: str) -> bool:
    start = start[:_SIGN_WITHIN].replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    # Every text file is asked, and the signs are slow.
    if not any(part in start for part in (" DOCUMENT", "ument", "\nBody", "\nText")):
        return False
    return bool(_OLD_SIGN.search(start) or _UNI_SIGN.search(start))


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    text = "\n".join(lines(file, settings.encoding)).replace("\ufeff", "")
    if not is_export(text) and not re.search(f"{_START}|{_END}", text, re.MULTILINE):
        raise DataError(
            f'{file} is no export from Nexis: it has no line like "1 of 200 DOCUMENTS" or "End of '
            f'Document". Leave out {flag("input_format")}.'
        )
    return _articles(file, text)


def document_or_articles(file: InputFile, text: str) -> Iterator[Piece]:
    """For the text of a Word file, a web page or the like, as which Nexis also exports."""
    ends_as_uni = text.rstrip().endswith("End of Document") and _UNI_SIGN.search(text)
    if ends_as_uni or _OLD_SIGN.search(text, 0, _SIGN_WITHIN):
        return _articles(file, text)
    return document(file, text)


def _articles(file: InputFile, text: str) -> Iterator[Piece]:
    _cover, *articles = re.split(_START, text, flags=re.MULTILINE)
    if is_uni := not articles:
        articles = [part for part in re.split(_END, text, flags=re.MULTILINE) if part.strip()]
    for number, written in enumerate(articles, 1):
        # Where exports were joined into one file, the next one's cover follows an article.
        article = _Article(written.partition("\nDownload Request:")[0], is_uni=is_uni)
        name = f"{file.name}#{number}" if len(articles) > 1 else file.name
        yield from document(file, article.text, article.metadata(), name)


class _Article:
    def __init__(self, written: str, *, is_uni: bool) -> None:
        self._is_uni = is_uni
        self._fields: dict[str, str] = {}
        paragraphs = self._paragraphs(written)
        body = self._before_closing_fields(self._after_head(paragraphs))
        headline, highlight = (self._fields.get(name, "") for name in ("headline", "highlight"))
        if _one_line(highlight) in _one_line(" ".join(body)):
            highlight = ""
        self.text = BREAK.join([headline, highlight, *body])

    def metadata(self) -> dict[str, str]:
        found = {name.replace("-", "_"): _one_line(value) for name, value in self._fields.items()}
        if "length" in found:
            found["length"] = re.sub(r"\D", "", found["length"])
        if "load_date" in found:
            found["load_date"] = _day(found["load_date"])
        return found

    def _paragraphs(self, written: str) -> list[str]:
        """A field starts one and a heading is one, also where no empty line says so."""
        parts = []
        for line in map(str.strip, written.split("\n")):
            if line in (*_BODY, *_HEADINGS):
                parts.append(f"\n{line}\n")
            else:
                parts.append(f"\n{line}" if self._name(line) else line)
        return [part.strip() for part in re.split(r"\n{2,}", "\n".join(parts)) if part.strip()]

    def _label(self, paragraph: str) -> str:
        found = _LABEL.match(paragraph)
        if not found or not (self._is_uni or found[1].isupper()):
            return ""
        return found[1].lower().replace(" ", "-")

    def _name(self, paragraph: str) -> str:
        """That of a known field. Speakers in an interview have labels too."""
        name = _NAMES.get(self._label(paragraph), "")
        is_news = name == "load-date" and not _day(_value(paragraph))  # "UPDATE: He has left."
        is_on_cover = self._is_uni and name == "source"
        return "" if is_news or is_on_cover else name

    def _add(self, name: str, value: str) -> None:
        self._fields[name] = f"{self._fields.get(name, '')}{BREAK}{value}".strip()

    def _add_fields(self, paragraphs: list[str]) -> None:
        name = "notes"
        for paragraph in paragraphs:
            label = self._label(paragraph)
            if paragraph in _HEADINGS:
                name = "graphic" if paragraph == "Graphic" else "notes"
            elif _COPYRIGHT.match(paragraph):
                self._add(name := "copyright", paragraph)
            elif self._name(paragraph) or (label and name not in _LONG_FIELDS):
                self._add(name := self._name(paragraph) or label, _value(paragraph))
            else:
                self._add(name if name in _LONG_FIELDS else "notes", paragraph)

    def _after_head(self, paragraphs: list[str]) -> list[str]:
        """Takes the masthead and the fields that follow it, and returns the rest."""
        is_field = [self._name(paragraph) in _BEFORE_BODY for paragraph in paragraphs]
        marked = next((n for n, each in enumerate(paragraphs) if each in _BODY), None)
        start = is_field.index(True) if any(is_field) else marked or 0
        if marked is not None and marked < start:
            start = marked
        end = start
        while end < len(paragraphs) and is_field[end]:
            end += 1
        if marked is not None and (self._is_uni or paragraphs[marked].endswith(":")):
            end = marked
        rest = paragraphs[end + (end == marked) :]
        if start:
            self._masthead(paragraphs[:start])
        else:  # with no fields, the publication, the date and the headline have a paragraph each
            self._masthead(rest[:3])
            rest = rest[3:]
        self._add_fields(paragraphs[start:end])
        return rest

    def _masthead(self, paragraphs: list[str]) -> None:
        """The publication is the line above the date. The headline is above that in Nexis Uni,
        where a cover may come first, and else below the date."""
        written = BREAK.join(paragraphs)
        rows = [row for row in re.finditer(".+", written) if not _COPYRIGHT.match(row[0])]
        dated = [row for row in rows if _day(row[0])]
        dated = dated or [row for row in rows if _DATE.match(_one_line(row[0]))]  # "Spring 2015"
        if not dated:
            self._add("headline", written)
            return
        line = dated[-1 if self._is_uni else 0]
        above, _, publication = written[: line.start()].rstrip().rpartition("\n")
        edition, _, below = written[line.start() :].partition(BREAK)
        if self._is_uni:
            more, *rights = re.split(r"(?m)^(?=Copyright\b)", f"{edition}\n{below}", maxsplit=1)
            headline, edition, notice = above.strip().rpartition(BREAK)[2], more, "".join(rights)
            if "Client/Matter:" in headline:  # no empty line ends the cover
                headline = headline.rpartition("\n")[2]
        else:
            headline, notice = below, above
        self._add("headline", headline)
        self._add("publication", publication)
        self._add("date", _day(line[0]))
        self._add("year", re.findall(r"[12]\d{3}", line[0])[0])
        self._add("edition", edition)
        self._add("copyright", notice)

    def _before_closing_fields(self, paragraphs: list[str]) -> list[str]:
        """Takes the fields that follow the body, and returns the body."""
        last = {
            each if each in _HEADINGS else self._name(each): n for n, each in enumerate(paragraphs)
        }
        sure = _HEADINGS if self._is_uni else ("language", "publication-type", "graphic")
        end = min(last.get(name, len(paragraphs)) for name in (*sure, "load-date"))
        if end == len(paragraphs) > 0 and _COPYRIGHT.match(paragraphs[-1]):
            end -= 1
        # Nexis Uni's labels are not in capitals, and so look like the body's own.
        while end and not self._is_uni and self._name(paragraphs[end - 1]) in _AFTER_BODY:
            end -= 1
        self._add_fields(paragraphs[end:])
        return paragraphs[:end]


def _value(field: str) -> str:
    return field.partition(":")[2].strip()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _day(text: str) -> str:
    """The date that starts a text, in ISO's form, or nothing. A monthly's is the month's first."""
    if found := _DATE.match(_one_line(text)):
        day = int(found["day"] or found["late_day"] or 1)
        for month, start in enumerate(_MONTHS, 1):
            if re.match(start, found["month"], re.IGNORECASE):
                with suppress(ValueError):
                    return date(int(found["year"]), month, day).isoformat()
    return ""
