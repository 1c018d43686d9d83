-- The x below which a Beta(a, b) variable falls with probability p, or ln(x / (1 - x)). It comes from
-- SciPy, so it answers only on colldb's own connections, where a temporary macro hides this one.
CREATE OR REPLACE MACRO beta_quantile(p, a, b, as_log_odds := false) AS
error(
    'lrc and beta_quantile need colldb''s Python, with SciPy. In other clients, use lrc_normal.'
)::DOUBLE;
