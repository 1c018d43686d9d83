-- The sum of the weights of a list of distances.
CREATE OR REPLACE MACRO weight_of_slots(distances) AS
coalesce(list_sum(list_transform(distances, lambda d: distance_weight(d))), 0);
