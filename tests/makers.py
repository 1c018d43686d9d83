"""Writes Word, OpenDocument, EPUB and PDF files, by their specifications and with no library."""

import io
import zipfile
import zlib

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _links(**targets):
    links = (
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(links)}</Relationships>'


def docx(body, notes="", space=WORD, prolog="", styles=""):
    spaces = (
        f'xmlns:w="{space}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    return zipped(
        {
            "_rels/.rels": _links(officeDocument="word/main.xml"),
            "word/_rels/main.xml.rels": _links(
                footnotes="/word/notes.xml", image="../NULL", styles="styles.xml"
            ),
            "word/main.xml": f"{prolog}<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/notes.xml": f"<w:footnotes {spaces}>{notes}</w:footnotes>",
            **({"word/styles.xml": f"<w:styles {spaces}>{styles}</w:styles>"} if styles else {}),
        }
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


ODT_TYPE = "application/vnd.oasis.opendocument.text"


def odt_xml(body, styles="", root="document"):
    names = {name: name for name in ("office", "text", "table", "style")} | {"draw": "drawing"}
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in names.items()
    )
    return (
        f'<?xml version="1.0"?><office:{root} {spaces} office:mimetype="{ODT_TYPE}">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:{root}>"
    )


def odt(body, styles="", manifest="<manifest/>", named_styles=""):
    content = odt_xml(body, styles, "document-content")
    parts = {"mimetype": ODT_TYPE, "content.xml": content, "META-INF/manifest.xml": manifest}
    if named_styles:
        parts["styles.xml"] = odt_xml("", named_styles, "document-styles").replace("automatic-", "")
    return zipped(parts)


def epub(chapters, spine=None, others=None):
    """`chapters` maps a name to the HTML of its body."""
    items = "".join(
        f'<item id="{name}" href="text/{name}%20.xhtml" media-type="application/xhtml+xml" '
        f'properties="{"nav" if name == "contents" else ""}"/>'
        for name in chapters
    )
    order = "".join(f'<itemref idref="{name}"/>' for name in spine or chapters)
    page = '<?xml version="1.0"?><html><head><title/><script src="a"/></head><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tea</dc:title>'
            "<dc:creator>Ann</dc:creator><dc:creator>Bo</dc:creator><dc:language>en</dc:language>"
            f"</metadata><manifest>{items}</manifest><spine>{order}</spine></package>",
            **{f"book/text/{name} .xhtml": page.format(body) for name, body in chapters.items()},
            **(others or {}),
        }
    )


def line(text, down, size=11, across=72):
    """A line of a PDF page that is 842 points high."""
    return f"BT /F {size} Tf {across} {842 - down} Td ({text}) Tj ET\n"


def block(texts, down=100):
    return "".join(line(text, down + 14 * number) for number, text in enumerate(texts))


HELVETICA = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
# As dvips writes a bitmap font: a glyph's name is only its number. Each is drawn by the last object.
TYPE_3 = (
    "<</Type/Font/Subtype/Type3/FontBBox[0 0 500 700]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 0"
    f"/LastChar 255/Widths[{'500 ' * 256}]"
    f"/Encoding<</Differences[0{''.join(f'/a{n}' for n in range(256))}]>>"
    f"/CharProcs<<{''.join(f'/a{n} LAST 0 R' for n in range(256))}>>>>"
).encode()


def pdf(pages, trailer="", font=HELVETICA):
    """A page is its drawing commands: as text, or as bytes that are deflated already."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]>>".encode(),
        font.replace(b"LAST", b"%d" % (4 + 2 * len(pages))),
    ]
    for page in pages:
        packed = page if isinstance(page, bytes) else zlib.compress(page.encode("cp1252"))
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(packed), packed),
        ]
    glyph = b"500 0 0 0 450 700 d1 0 0 450 700 re f"
    objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(glyph), glyph))
    content, table = bytearray(b"%PDF-1.4\n"), ["0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        table.append(f"{len(content):010} 00000 n \n")
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = f"trailer\n<</Size {len(table)}/Root 1 0 R{trailer}>>\nstartxref\n{len(content)}\n%%EOF\n"
    return bytes(content) + f"xref\n0 {len(table)}\n{''.join(table)}{end}".encode()
