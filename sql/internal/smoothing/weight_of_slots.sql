-- The sum of the weights of a list of distances.
CREATE OR REPLACE MACRO _internal.weight_of_slots(distances) AS
coalesce(list_sum(list_transform(distances, lambda d: _internal.distance_weight(d))), 0);
