-- For each of a block's tokens, how many of its sentences have started by then.
CREATE OR REPLACE MACRO _internal.sentence_numbers(starts, size) AS
flatten(list_transform(
    range(len(starts) + 1),
    lambda s: repeat([s], coalesce(starts[s + 1], size + 1) - coalesce(starts[s], 1))
));
