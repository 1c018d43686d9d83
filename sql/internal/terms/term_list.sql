-- The terms of a stream, each with `freq, docs, score, spelling` and its `places`. `general` has the
-- rates of general language, as `word, per_million`. No term holds a word of the list `stopped`, but
-- as a link.
CREATE OR REPLACE MACRO _internal.term_list(stream, general, language, stopped) AS TABLE
WITH written_words AS (FROM _internal.term_tokens(stream)),
described_words AS (FROM _internal.term_words('written_words', general, language, stopped)),
classed_words AS (FROM _internal.term_kinds('written_words', 'described_words')),
candidate_uses AS (FROM _internal.term_uses('classed_words', language)),
named_uses AS (FROM _internal.term_variants('candidate_uses')),
counted_terms AS (FROM _internal.term_counts('named_uses', 'described_words')),
free_terms AS (FROM _internal.whole_terms('counted_terms', 'named_uses')),
scored_terms AS (FROM _internal.term_scores('free_terms'))
FROM _internal.term_spellings('scored_terms', 'written_words', language);
