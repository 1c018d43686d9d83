"""Each format's paragraphs are regions."""

from helpers import write
from makers import docx, epub, line, odt, paragraph, pdf, run

import colldb

FULL = "It went on and on in much the same way until the line was"
NEXIS = (
    "1 of 1 DOCUMENTS\n\nThe Post\n\nMay 1, 2001\n\nTea\n\nLENGTH: 4 words\n\n"
    "One. Two\nthree.\n\nFour.\n\nLOAD-DATE: May 2, 2001\n"
)


def page(*lines):
    """A line that starts with a space is indented."""
    return "".join(
        line(text.strip(), 200 + 14 * n, across=90 if text[0] == " " else 72)
        for n, text in enumerate(lines)
    )


def test_paragraphs_in_every_format():
    broken = f"<w:p>{run('One. Two')}<w:r><w:br/></w:r>{run('three')}</w:p>"
    html = "<p>One.\n\nTwo<br>\n<b>three</b></p><p> </p><div><p>four</div>"
    files = {
        "a.docx": (docx(f"{broken}<w:p/>{paragraph('four')}"), [3, 1]),
        "a.odt": (
            odt("<text:p>One. Two<text:line-break/>three</text:p><text:h>4th</text:h>"),
            [3, 1],
        ),
        "a.html": (html, [3, 1]),
        "a.epub": (epub({"a.xhtml": html, "b.xhtml": "five"}), [3, 1, 1]),
        "a.csv": ('text\n"One. Two\r\nthree\r\n\r\nfour"\n', [3, 1]),
        "nexis.txt": (NEXIS, [1, 3, 1]),
        "iramuteq.txt": ("**** *a_1\n-*x_tea\nOne. Two\nthree\n\nfour\n-*x_rum\nfive\n", [3, 1, 1]),
        "indents.pdf": (
            pdf([page(f" {FULL}", f"{FULL} full.", "So.", ' "Yes."', f" {FULL}", "full.")]),
            [30, 1, 15],
        ),
        "hanging.pdf": (pdf([page(f"{FULL} full.", f" {FULL} full.", " So.")]), [31]),
    }
    corpus = colldb.open([write(name, content) for name, (content, _) in files.items()])
    found = corpus.sql("""
        SELECT split_part(document, '#', 1), list(length ORDER BY position) FROM regions
        WHERE kind = 'p' GROUP BY 1
    """)
    assert dict(found) == {name: lengths for name, (_, lengths) in files.items()}
    assert dict(
        corpus.sql("SELECT attributes['name'], length FROM regions WHERE kind = 'theme'")
    ) == {
        "x_tea": 4,
        "x_rum": 1,
    }
