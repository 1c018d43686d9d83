-- A word or a pair as one value. No word holds U+001F.
CREATE OR REPLACE MACRO _internal.key_item(word, collocate) AS word || chr(31) || collocate;
