-- What a co-occurrence at a distance counts for, as in GloVe.
CREATE OR REPLACE MACRO _internal.distance_weight(distance) AS 1 / abs(distance);
