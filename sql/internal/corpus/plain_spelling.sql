-- A word in NFC, without soft hyphens and byte-order marks, with plain apostrophes and hyphens.
CREATE OR REPLACE MACRO _internal.plain_spelling(written, rules) AS
nfc_normalize(regexp_replace(
    regexp_replace(
        regexp_replace(_internal.without_stand_ins(written, rules), '[\x{AD}\x{FEFF}]', '', 'g'),
        '\x{2019}', '''', 'g'
    ),
    '[\x{2010}\x{2011}]', '-', 'g'
));
