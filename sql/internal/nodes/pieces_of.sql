-- The items of a stored macro's query. White space stands between them, unless it follows a backslash.
CREATE OR REPLACE MACRO _internal.pieces_of(written) AS regexp_extract_all(written, '(?s)(?:\\.|\S)+');
