-- The rows of the view `stop_lists`. Macros are made before views, and so read this.
CREATE OR REPLACE MACRO _internal.function_words() AS TABLE
SELECT lang, unnest(string_split(listed, ' ')) AS word
FROM (VALUES /* a row for each stop list */) AS languages(lang, listed);
