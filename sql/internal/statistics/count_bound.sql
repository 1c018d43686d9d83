-- An end of the score interval for a count whose variance is `burstiness` times its mean: the mean
-- from which the count lies `reach` errors away. A negative reach gives the lower end.
CREATE OR REPLACE MACRO _internal.count_bound(observed, burstiness, reach) AS
observed + burstiness * reach * reach / 2
+ sign(reach) * sqrt(burstiness * reach * reach * observed + pow(burstiness * reach * reach / 2, 2));
