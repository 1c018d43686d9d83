"""`--clean`: takes out of the input what is no part of the text."""
