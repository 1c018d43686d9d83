"""Tables for papers and pages: Markdown, LaTeX and HTML."""

import html
import re
from collections.abc import Iterator

import pyarrow as pa

from colldb.export import Listing, stamps
from colldb.export.cells import delimited, highlighted, is_number, readable_column, without_controls

_LATEX = str.maketrans(
    {
        **{special: "\\" + special for special in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # after a row's \\, these two would be read as its options
        "*": "{*}",
        "\n": " ",
        "\r": " ",
    }
)
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>colldb</title>
<style>
html { color-scheme: light dark }
body { font: 15px system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { text-align: left; padding: .6em .7em; opacity: .7 }
th, td { padding: .25em .7em; text-align: right; unicode-bidi: plaintext }
th { border-bottom: 1px solid }
tbody tr:nth-child(even) { background: #8881 }
footer pre { margin-top: 2em; font-size: .8em; white-space: pre-wrap; opacity: .7 }
%s
</style>
"""


def markdown_cell(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", re.sub(r"[\r\n]", " ", without_controls(text)))
    return highlighted(text, "**", "**")


def _latex_cell(text: str) -> str:
    return without_controls(text).translate(_LATEX)


def html_cell(text: str) -> str:
    return highlighted(html.escape(without_controls(text)), "<mark>", "</mark>")


def markdown(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        # An underscore inside a name is no emphasis.
        names = [re.sub(r"(?<=\w)\\_(?=\w)", "_", markdown_cell(name)) for name in schema.names]
        rules = ["---:" if is_number(field.type) else ":---" for field in schema]
        return f"| {' | '.join(names)} |\n| {' | '.join(rules)} |\n"

    yield from delimited(listing, header, markdown_cell, ("| ", " | ", " |\n"))
    yield stamps.in_markdown(listing.stamp)


def latex(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        sides = "".join("r" if is_number(field.type) else "l" for field in schema)
        names = " & ".join(map(_latex_cell, schema.names))
        return f"\\begin{{tabular}}{{{sides}}}\n\\hline\n{names} \\\\\n\\hline\n"

    yield from delimited(listing, header, _latex_cell, ("", " & ", " \\\\\n"))
    yield "\\hline\n\\end{tabular}\n"
    yield stamps.in_latex(listing.stamp)


def html_opening(style: str) -> str:
    return _PAGE % style


def _table_head(caption: str, names: list[str]) -> str:
    cells = "".join(f"<th>{html_cell(name)}</th>" for name in names)
    title = f"<caption>{html_cell(caption)}</caption>\n" if caption else ""
    return f"<table>\n{title}<thead><tr>{cells}</tr></thead>\n<tbody>\n"


def html_page(listing: Listing) -> Iterator[str]:
    def header(schema: pa.Schema) -> str:
        style = "\n".join(
            f"tr > :nth-child({place}) {{ text-align: start }}"
            for place, field in enumerate(schema, 1)
            if not is_number(field.type)
        )
        return html_opening(style) + _table_head(listing.caption, schema.names)

    yield from delimited(listing, header, html_cell, ("<tr><td>", "</td><td>", "</td></tr>\n"))
    yield f"</tbody>\n</table>\n{stamps.in_html(listing.stamp)}</html>\n"


def html_preview(listing: Listing) -> str:
    """A short table for reading, as a notebook shows it."""
    table = pa.Table.from_batches(list(listing.batches))
    shown = [i for i, name in enumerate(table.column_names) if name not in listing.hidden]
    names = [table.column_names[i] for i in shown]
    columns = [readable_column(listing, table.column_names[i], table[i].to_pylist()) for i in shown]
    rows = "".join(
        "<tr>" + "".join(f"<td>{html_cell(cell)}</td>" for cell in row) + "</tr>\n"
        for row in zip(*columns, strict=True)
    )
    return f"{_table_head(listing.caption, names)}{rows}</tbody>\n</table>"
