"""The web service: a page for readers and an HTTP API, both thin over the Python API."""
