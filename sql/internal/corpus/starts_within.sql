-- The places in a block where a document, a sentence or a phrase starts.
CREATE OR REPLACE MACRO _internal.starts_within(within, first_position, sentences, phrases) AS
CASE
    WHEN within = 'document' THEN CASE WHEN first_position = 1 THEN [1] ELSE [] END::UTINYINT[]
    WHEN within = 'sentence' THEN sentences
    WHEN within = 'phrase' THEN phrases
END;
