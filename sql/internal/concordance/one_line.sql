-- Text on one line, with single spaces. One that is single already is not matched, which is quicker.
CREATE OR REPLACE MACRO _internal.one_line(written) AS
trim(regexp_replace(coalesce(written, ''), '[\s\v\x{85}\x{2028}\x{2029}]{2,}|[\t-\r\x{85}\x{2028}\x{2029}]', ' ', 'g'), ' ');
