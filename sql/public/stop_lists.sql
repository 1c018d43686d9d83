-- One row for each word of each built-in stop list, as the option stopwords has them.
CREATE OR REPLACE VIEW stop_lists AS
FROM _internal.function_words();
