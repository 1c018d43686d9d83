-- The z below which a standard normal variable falls with probability p, to a relative 2e-10; NULL
-- unless 0 < p < 1. For a far upper tail, negate the quantile of the tail's own probability.
CREATE OR REPLACE MACRO normal_quantile(p) AS
-- The rational function is a fit to z / (2p - 1). The list of one gives its variable a name.
CASE WHEN p > 0 AND p < 1 THEN (2 * p::DOUBLE - 1) * list_transform(
    [sqrt(25 - ln(4 * p::DOUBLE * (1 - p::DOUBLE))) - 5],
    lambda s: (
        1.2533141372456278 + s * (4.762466588844338 + s * (11.187218527136936
        + s * (19.130575544010423 + s * (24.802375025264155 + s * (24.998859265521737
        + s * (20.240698194114763 + s * (14.233845192693114 + s * (8.493441941282919
        + s * (2.36417958274313 + s * (0.24290135468107438 + s * 0.00745811942497969))))))))))
    ) / (
        1 + s * (1.181904661256734 + s * (4.266888278454308 + s * (4.617816471676179
        + s * (6.051260409866688 + s * (5.027237009935044 + s * (3.7252379531045787
        + s * (2.516866250280979 + s * (1.0214864251068756 + s * (0.14542655487107492
        + s * 0.005273536156390834)))))))))
    )
)[1] END;
