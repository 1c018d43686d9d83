-- One row for each word of each built-in stop list, as the option stopwords has them.
CREATE OR REPLACE VIEW stop_lists AS
SELECT lang, unnest(string_split(listed, ' ')) AS word
FROM (VALUES /* a row for each stop list */) AS languages(lang, listed);
