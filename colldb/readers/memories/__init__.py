"""Translation memories and other parallel text, whose documents are translation units.

`tmx`, `xliff`, `po` and `aligned` are the formats. `units` makes pieces of what they find, less
`inline` codes and `placeholders`. `choosing` tells which files of a folder are the corpus.
"""

FORMATS = ("tmx", "xliff", "po", "aligned")
