-- One row for each dependency that a sketch shows. In a relation's name, {} stands for the word
-- `link_id`, a preposition: a `case` below a nominal, or spaCy's `prep` above a `pobj`.
-- spaCy's English makes "be" the head of "tea is strong". As in Universal Dependencies, the subject
-- goes to the complement instead.
CREATE OR REPLACE MACRO _internal.dependency_triples(annotated) AS TABLE
WITH every_label AS (SELECT label_id FROM main.labels),
arcs AS (
    SELECT d.*, d.address + d.distance AS dependent, l.label
    FROM _internal.dependencies(annotated, 'every_label') AS d JOIN main.labels AS l ON l.label_id = d.relation_id
),
predicates AS (
    SELECT address, min(distance) AS distance, min_by(collocate_id, distance) AS word_id
    FROM arcs
    WHERE label IN ('acomp', 'attr') AND _internal.word_of(word_id) IN (
        SELECT term_id FROM main.terms
        WHERE lower(term) IN ('be', 'am', 'is', 'are', 'was', 'were', 'been', 'being', '''m', '''s', '''re')
    )
    GROUP BY address
),
content_arcs AS (
    SELECT
        a.document_id, a.collocate_id, a.relation_id, a.dependent, a.label,
        a.address + coalesce(p.distance, 0) AS address,
        a.distance - coalesce(p.distance, 0) AS distance,
        coalesce(p.word_id, a.word_id) AS word_id
    FROM arcs AS a
    LEFT JOIN (SELECT *, unnest(['nsubj', 'acomp', 'attr']) AS label FROM predicates) AS p
        ON p.address = a.address AND p.label = a.label
    WHERE p.address IS NULL OR a.label = 'nsubj'
),
prepositions AS (
    SELECT address AS dependent, max_by(collocate_id, distance) AS link_id
    FROM arcs
    WHERE label = 'case'
    GROUP BY address
),
marked AS (
    SELECT a.*, p.link_id
    FROM content_arcs AS a
    LEFT JOIN prepositions AS p
        ON p.dependent = a.dependent AND regexp_matches(a.label, '^(nmod|obl)') AND a.label <> 'nmod:poss'
),
linked AS (
    SELECT document_id, address, distance, word_id, collocate_id, link_id FROM marked WHERE link_id IS NOT NULL
    UNION ALL
    SELECT p.document_id, p.address, p.distance + o.distance, p.word_id, o.collocate_id, p.collocate_id
    FROM arcs AS p JOIN arcs AS o ON o.address = p.dependent
    WHERE p.label IN ('prep', 'agent', 'dative') AND o.label = 'pobj'
)
SELECT r.relation, r.inverse, m.link_id, m.document_id, m.address, m.distance, m.word_id, m.collocate_id
FROM marked AS m JOIN _internal.sketch_relations() AS r ON r.label_id = m.relation_id
WHERE m.link_id IS NULL
UNION ALL BY NAME
SELECT '~ {} …' AS relation, '… {} ~' AS inverse, * FROM linked;
