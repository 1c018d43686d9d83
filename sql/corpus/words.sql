-- One row a word of the `word` layer.
CREATE OR REPLACE VIEW words AS
WITH word_stream AS (FROM layer_blocks())
SELECT word, freq, per_million, docs FROM word_list('word_stream');
