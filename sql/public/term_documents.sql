-- One row a seen cell of the term-document matrix of the `word` layer.
CREATE OR REPLACE VIEW term_documents AS
WITH word_stream AS (FROM _internal.layer_blocks()),
cells AS (SELECT word_id, unit_id AS document_id, count(*) AS count FROM _internal.stream_tokens('word_stream') GROUP BY ALL)
SELECT
    t.term AS word, d.document, c.count,
    _internal.share(c.count, d.tokens) AS relative,
    _internal.share(c.count, (SELECT sum(tokens) FROM catalogue)) AS probability,
    _internal.tfidf(
        c.count, count(*) OVER (PARTITION BY t.term), (SELECT count(*) FROM catalogue WHERE tokens > 0)
    ) AS tfidf
FROM cells AS c JOIN terms AS t ON t.term_id = c.word_id JOIN catalogue AS d USING (document_id);
