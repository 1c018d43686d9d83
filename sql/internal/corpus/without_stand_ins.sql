-- A word with letters for its ligatures, and apostrophes for its loose accents. Version 1 of the word
-- `rules` keeps both.
CREATE OR REPLACE MACRO _internal.without_stand_ins(written, rules) AS
CASE
    WHEN rules = '1' OR NOT regexp_matches(written, '[´`ĲĳĿŀﬀ-ﬗ]') THEN written
    WHEN NOT regexp_matches(written, '[A-Za-zÀ-\x{10FFFF}]') THEN written  -- `` is a quotation mark
    ELSE list_reduce(
        string_split('´'' `'' ĲIJ ĳij ĿL· ŀl· ﬀff ﬁfi ﬂfl ﬃffi ﬄffl ﬅst ﬆst ﬓմն ﬔմե ﬕմի ﬖվն ﬗմխ', ' '),
        lambda so_far, change: replace(so_far, change[1], change[2:]),
        written
    )
END;
