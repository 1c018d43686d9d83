-- One row: what a term may look like in a language.
-- `shapes` is a regular expression over a letter for each word, as `term_kinds` gives them: N noun,
-- A adjective, P participle, W untagged content word, L one of the `links`, D one of the `articles`.
-- A noun phrase is likely to start after one of the `determiners`. `never` finds words that are no
-- part of a term, and `not_nouns` those that seldom are nouns.
CREATE OR REPLACE MACRO _internal.term_rules(language) AS TABLE
WITH term_families(family, shapes) AS (
    VALUES
        ('germanic', '[NAP]?[NA]{0,3}N|NLA?N|W{1,5}|WLW?W'),
        ('german', '[AP]{0,2}N|NLA?N|W{1,3}|WLW?W'),
        ('romance', 'A?N|N[NAP]{1,2}|NA?LD?N[AP]?|NLNLN|W{1,4}|WW?LD?WW?'),
        ('other', '[NA]{0,3}N|NA{1,2}|W{1,4}')
),
term_languages(code, family, links, articles, determiners, participles, never, not_nouns) AS (
    VALUES
        ('en', 'germanic', 'of', '', 'the a an this these its their his her our your my each of',
            '(ing|ed|en)$', '''s$|^(etc|et|al)$', '..[^e]ed$|...[^bp]ly$'),
        ('nl', 'germanic', 'van', '', 'de het een deze dit', 'ende?$|^ge', '^enz$', '(lijk|isch|ig)e?$'),
        ('de', 'german', 'der des', '', 'der die das des dem den ein eine einer eines einem einen im am zum zur vom beim',
            '(end|t)e[mnrs]?$', '^(usw|bzw)$', '(lich|isch|ig|bar)(e[mnrs]?)?$|iert$'),
        ('fr', 'romance', 'de d'' du des à au aux en', 'le la l'' les',
            'le la les l'' un une des du de d'' au aux ce cet cette ces son sa ses leur leurs',
            '[éiu]e?s?$', '-(je|tu|ils?|elles?|on|nous|ce|moi|toi|là|ci|mêmes?)$|[^z]-vous$|^etc$',
            '(ai(t|ent)|èrent|ez|[^i]er|ant)$'),
        ('it', 'romance', 'di d'' a da del dello della dell'' dei degli delle', 'il lo la l'' i gli le',
            'il lo la i gli le l'' un uno una un'' di del dello della dei degli delle dell'' al alla nel nella',
            '[aiu]t[oaie]$', '^ecc$', '(mente|[ai]re|[ae]ndo|[ae]va(no)?|ò)$'),
        ('es', 'romance', 'de del a en', 'el la los las',
            'el la los las un una unos unas de del al este esta estos estas su sus',
            '[ai]d[oa]s?$', '^etc$', '(mente|[aei]r|[ae]ndo|aban?|ó)$'),
        ('pt', 'romance', 'de do da dos das a em', 'o a os as', 'o a os as um uma de do da dos das no na este esta seu sua',
            '[ai]d[oa]s?$', '^etc$', '(mente|[aei]r|[aei]ndo|avam?|ou)$'),
        (NULL, 'other', '', '', '', '^$', '^$', '^$')
)
SELECT
    shapes, participles, never, not_nouns, string_split(links, ' ') AS links,
    string_split(articles, ' ') AS articles, string_split(determiners, ' ') AS determiners
FROM term_languages JOIN term_families USING (family)
WHERE code = language OR code IS NULL
ORDER BY code NULLS LAST
LIMIT 1;
