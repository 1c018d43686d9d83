-- Whether a text closes each quote and bracket that it opens. An apostrophe is no quote.
CREATE OR REPLACE MACRO _internal.is_balanced(written) AS
NOT regexp_matches(
    regexp_replace(
        written,
        '\([^()]*\)|\[[^\[\]]*\]|"[^\s"][^"]*"|„[^„“”]*[“”]|“[^“”]*”|”[^\s”][^”]*”|«[^«»]*»|»[^\s«»][^«»]*«|「[^「」]*」'
        || '|‘[^‘]*’|(?:^|\s)''.*''',
        '', 'g'
    ),
    '[()\[\]"„“”«»「」‘]|(?:^|\s)''\pL|[.,!?][''’]'
);
