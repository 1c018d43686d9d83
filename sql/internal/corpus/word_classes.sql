-- The word class of each tag, under its name in Universal Dependencies. It knows those tags, Penn's,
-- CLAWS5's and CLAWS7's, the BNC's word classes, STTS, and TreeTagger's for English, French, Italian
-- and Spanish. Where two sets spell different things alike, the corpus's other tags tell which it has.
CREATE OR REPLACE MACRO _internal.word_classes() AS TABLE
WITH class_tags AS (
    -- Of the BNC's NN1-VVB, the first is the likelier. Brown's NN-TL is a noun in a title.
    SELECT label_id, split_part(upper(label), '-', 1) AS tag FROM _labels
),
class_signs AS (
    SELECT
        bool_or(regexp_full_match(tag, '[A-Z]{2}0|NN[12]|PNP|PRF|NOM|VER:.*')) AS has_preposition_prp,
        bool_or(regexp_full_match(tag, 'VV[0BDGINPZ]?|V[HD][0BDGINPZ]|[A-Z]{2}0|N[NP][12]')) AS has_vb_for_be
    FROM class_tags
)
SELECT t.label_id, c.word_class
FROM class_tags AS t, class_signs AS s, (
    VALUES
        ('NOUN', 'NOUN|SUBST|NOM|NC|ND1|NN|NN[^P].*'),
        ('PROPN', 'PROPN|NE|NAM|NNPS?|NP[SDM]?[012$]?'),
        ('VERB', 'VERB|VER:.*|VV.*|VL.*|V[BHD][0BDGIMNPRZ]?|VBD[RZ]'),
        ('AUX', 'AUX(:.*)?|MD|VM[0K]?|V[AM](FIN|INF|IMP|PP)|V[BHD][0BDGIMNPRZ]?|VBD[RZ]'),
        ('ADJ', 'ADJ.*|JJ.*|JK|AJ[0CS]'),
        ('ADV', 'ADV|RB[RST]?|AV0|R[GR][QRTV]{0,2}\d*|R[ALT]\d*'),
        ('DET', 'DET(:.*)?|DT0?|ART|AT[01]?|DPS|D[AD][12]?|APPGE|PRP\$|PP[$Z]|PPOSAT'),
        ('ADP', 'ADP|IN|PREP?|PRP(:.*)?|PRF|APPR.*|I[FIOW]\d*'),
        ('CCONJ', 'CCONJ|CONJ|CON|CCB?|CJC|KON'),
        ('PRON', 'PRON|PRO:.*|PRP|PP|PN[1IPQX]?|PPER|PP[HIXY].*')
) AS c(word_class, tags)
WHERE regexp_full_match(t.tag, c.tags) AND CASE
    -- Penn's PRP is a pronoun. That of CLAWS5 and of the French TreeTagger is a preposition.
    WHEN t.tag = 'PRP' THEN (c.word_class = 'ADP') = s.has_preposition_prp
    -- Penn's VB is any verb. That of CLAWS and of the English TreeTagger is "be".
    WHEN t.tag LIKE 'VB%' THEN (c.word_class = 'AUX') = s.has_vb_for_be
    ELSE true
END;
