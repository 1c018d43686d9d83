-- How good an example a sentence is, from 0 to 1: its `rough_score`, less for each fault of its text.
CREATE OR REPLACE MACRO _internal.example_score(rough, written, lang) AS
rough
-- It opens with a capital, in a script that has them, and closes with a sentence's mark.
* CASE WHEN regexp_matches(written, '^[\p{Ps}\p{Pi}"''»”¿¡—–\pZ-]*[\p{Lu}\p{Lt}\p{Lo}]') THEN 1 ELSE 0.1 END
* CASE WHEN regexp_matches(written, '[^.][.!?。！？؟।۔։።][\p{Pe}\p{Pi}\p{Pf}"''\pZ]*$') THEN 1 ELSE 0.1 END
* CASE WHEN _internal.is_balanced(written) THEN 1 ELSE 0.2 END
-- A statement is better than a question or a cry.
* CASE WHEN regexp_matches(written, '[!?！？؟]') THEN 0.7 ELSE 1 END
-- Numbers, symbols, words in capitals, and names. German gives every noun a capital.
* pow(0.6, _internal.times_found(written, '\pN+|[\pS*_#@/\\&%§{}\[\]]|\p{Lu}{2,}'))
* CASE WHEN lang = 'de' THEN 1 ELSE pow(0.8, _internal.times_found(written, '[\pL,;] \p{Lu}[\p{Ll}.]')) END
-- Pronouns and connectives may lean on the text before it, wherever they stand.
* pow(0.9, len(list_intersect(
    regexp_extract_all(lower(written), '\pL+'), coalesce(_internal.pointing_words(lang), [])
)))
-- An item of a list, or a turn in a dialogue.
* CASE WHEN regexp_matches(written, '^\p{Pd}') THEN 0.6 ELSE 1 END
-- Marks that break the sentence up.
* pow(0.85, _internal.times_found(written, '[;:(—–…"“«]|--|^-|\.\.\.'))
* pow(0.96, _internal.times_found(written, ','));
