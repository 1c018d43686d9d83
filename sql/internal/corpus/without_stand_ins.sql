-- A word with letters for its ligatures, and apostrophes for its loose accents and U+02BC. A query is
-- spelt as its database is, so older word `rules` keep some: version 1 all, and version 2 U+02BC.
CREATE OR REPLACE MACRO _internal.without_stand_ins(written, rules) AS
CASE
    WHEN rules = '1' OR NOT regexp_matches(written, '[´`ʼĲĳĿŀﬀ-ﬗ]') THEN written
    WHEN NOT regexp_matches(written, '[A-Za-zÀ-\x{10FFFF}]') THEN written  -- `` is a quotation mark
    ELSE list_reduce(
        string_split(CASE WHEN rules = '2' THEN '' ELSE 'ʼ'' ' END || '´'' `'' ĲIJ ĳij ĿL· ŀl· ﬀff ﬁfi ﬂfl ﬃffi ﬄffl ﬅst ﬆst ﬓմն ﬔմե ﬕմի ﬖվն ﬗմխ', ' '),
        lambda so_far, change: replace(so_far, change[1], change[2:]),
        written
    )
END;
