-- What a term may look like in a language: a regular expression over a letter for each word, as
-- `term_kinds` gives them. N noun, A adjective, P participle, W untagged content word, L link, D article.
CREATE OR REPLACE MACRO _internal.term_shapes(language) AS
CASE
    WHEN language IN ('en', 'nl') THEN '[NAP]?[NA]{0,3}N|NLA?N|W{1,5}|WLW?W'
    WHEN language = 'de' THEN '[AP]{0,2}N|NLA?N|W{1,3}|WLW?W'
    WHEN language IN ('fr', 'it', 'es', 'pt') THEN 'A?N|N[NAP]{1,2}|NA?LD?N[AP]?|NLNLN|W{1,4}|WW?LD?WW?'
    ELSE '[NA]{0,3}N|NA{1,2}|W{1,4}'
END;
