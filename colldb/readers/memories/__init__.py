"""Translation memories and other parallel text, whose documents are translation units."""
