-- A language's regular expressions for whole words. `links` and `articles` may stand inside a term. A
-- noun phrase is likely to start after one of the `determiners`, and a verb after `before_verbs`.
-- `never` are no part of a term, `vague` words seldom are, and `not_nouns` seldom are nouns.
-- They are constants, which DuckDB compiles once and not for each row.
CREATE OR REPLACE MACRO _internal.term_rules(language) AS
CASE language
    WHEN 'en' THEN {
        links: 'of', articles: '', determiners: 'the|an?|this|these|its|their|his|her|our|your|my|each|of',
        before_verbs: 'i|he|she|we|they|will|shall|would|should|must|may|can|could|not|be|been',
        participles: '.*(ing|ed|en)', not_nouns: '.{2,}[^e]ed|.{3,}[^bp]ly',
        vague: 'last|next|past|present|preceding|previous|ensuing|following|existing|various|certain|said|aforesaid',
        never: '.*''s|etc|et|al|one|two|three|four|five|six|seven|eight|nine|ten|twenty|(hundred|thousand|[mb]illion)s?'
    }
    WHEN 'nl' THEN {
        links: 'van', articles: '', determiners: 'de|het|een|deze|dit',
        before_verbs: 'ik|hij|zij|wij|we|ze|te',
        participles: '.*ende?|ge.*', not_nouns: '.*(lijk|isch|ig)e?',
        vague: 'vorige?|volgende?|laatste|bepaalde',
        never: 'enz|twee|drie|vier|vijf|zes|zeven|acht|negen|tien|twintig|honderd|duizend'
    }
    WHEN 'de' THEN {
        links: 'der|des', articles: '', determiners: 'de[rsmn]|die|das|ein(e[rsmn]?)?|im|am|zu[mr]|vom|beim',
        before_verbs: 'ich|er|wir|man',
        participles: '.*(end|t)e[mnrs]?', not_nouns: '',  -- capitals tell
        vague: '(letzt|nächst|vorig|folgend|verschieden|bestimmt)e[mnrs]?',
        never: 'usw|bzw|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwanzig|hundert|tausend'
    }
    WHEN 'fr' THEN {
        links: 'de|d''|du|des|à|aux?|en', articles: 'le|la|l''|les',
        determiners: 'les?|la|[ld]''|une?|des?|du|aux?|ce|cet|cette|ces|son|sa|ses|leurs?',
        before_verbs: 'je|tu|ils?|elles?|on|[msn]e|[jmsn]''|lui|qui',
        participles: '.*[éiu]e?s?', not_nouns: '.*(ai(t|ent)|èrent|ez|[^i]er|ant)',
        vague: 'derni(er|ère)s?|(prochain|présent|précédent|suivant|certain|différent)e?s?|divers(es)?',
        never: '.*-(je|tu|ils?|elles?|on|nous|ce|moi|toi|là|ci|mêmes?)|.*[^z]-vous|(au|là|par|ci)-de.*|là-.*|peut-être|etc'
            || '|((deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|quinze|vingts?|trente|quarante|cinquante|soixante|cents?|mille)-?)+'
    }
    WHEN 'it' THEN {
        links: 'di|d''|a|da|del|dell[oae'']|dei|degli', articles: 'il|l[oae'']|i|gli',
        determiners: 'il|l[oae'']|i|gli|un[oa'']?|di|del|dell[oae'']|dei|degli|al|alla|nel|nella',
        before_verbs: 'si|mi|ci|non|che|egli|lui|lei',
        participles: '.*[aiu]t[oaie]', not_nouns: '.*(mente|[ai]re|[ae]ndo|[ae]va(no)?|ò)',
        vague: '(ultim|prossim|scors|divers)[oaie]|(present|seguent|precedent)[ei]',
        never: 'ecc|due|tre|quattro|cinque|sette|otto|nove|dieci|cento|mille'
    }
    WHEN 'es' THEN {
        links: 'del?|a|en', articles: 'el|las?|los', determiners: 'el|las?|los|un(as?|os)?|del?|al|est(e|as?|os)|sus?',
        before_verbs: 'se|me|le|no|él|ella|yo',
        participles: '.*[ai]d[oa]s?', not_nouns: '.*(mente|[aei]r|[ae]ndo|aban?|ó)',
        vague: '(últim|próxim|pasad|ciert|divers)[oa]s?|(presente|siguiente)s?',
        never: 'etc|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|veinte|cien|mil'
    }
    WHEN 'pt' THEN {
        links: 'de|d[oa]s?|a|em', articles: '[oa]s?', determiners: '[oa]s?|uma?|de|d[oa]s?|n[oa]|est[ea]|seu|sua',
        before_verbs: 'se|me|não|ele|ela|eu',
        participles: '.*[ai]d[oa]s?', not_nouns: '.*(mente|[aei]r|[aei]ndo|avam?|ou)',
        vague: '(últim|próxim|passad|cert|divers)[oa]s?|(presente|seguinte)s?',
        never: 'etc|dois|duas|três|quatro|cinco|seis|sete|oito|nove|dez|vinte|cem|mil'
    }
    ELSE {links: '', articles: '', determiners: '', before_verbs: '', participles: '', not_nouns: '', vague: '', never: ''}
END;
