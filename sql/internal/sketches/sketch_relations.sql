-- The dependency labels, of Universal Dependencies and of spaCy's English models, that a sketch
-- shows: what the dependents are to their head, and what the head is to them.
CREATE OR REPLACE MACRO _internal.sketch_relations() AS TABLE
SELECT l.label_id, r.relation, r.inverse
FROM (
    VALUES
        ('d?obj(:.*)?', 'objects', 'object of'),
        ('iobj(:.*)?', 'indirect objects', 'indirect object of'),
        ('nsubj(:outer|:cop|:caus)?', 'subjects', 'subject of'),
        ('nsubj:?pass', 'passive subjects', 'passive subject of'),
        ('amod(:.*)?|compound(:nn)?|nmod', 'modifiers', 'modifies'),
        ('advmod(:.*)?', 'adverbs', 'adverb of'),
        ('(nmod:|det:)?poss', 'possessors', 'possessor of'),
        ('(compound:)?prt', 'particles', 'particle of'),
        ('xcomp|acomp|attr|oprd', 'complements', 'complement of'),
        ('flat(:name)?', 'name goes on with', 'name starts with'),
        ('conj|conj:.*', 'and/or', 'and/or')
) AS r(shape, relation, inverse)
JOIN main.labels AS l ON regexp_full_match(l.label, r.shape);
