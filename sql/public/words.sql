-- One row a word of the `word` layer.
CREATE OR REPLACE VIEW words AS
WITH word_stream AS (FROM _internal.layer_blocks())
SELECT word, freq, per_million, docs FROM _internal.word_list('word_stream');
