-- ln of the probability that a standard normal variable exceeds z, to 2e-9, for any z above -0.05.
CREATE OR REPLACE MACRO _internal.ln_normal_tail(z) AS
-- The rational function is a fit to the tail over exp(-z^2 / 2).
list_transform([z], lambda x: -x * x / 2 + ln(
    (
        0.4999999994717531 + x * (0.5490061861057915 + x * (0.2890810948111837
        + x * (0.08820738562562849 + x * (0.015617190118353401 + x * 0.001330175286824515))))
    ) / (
        1 + x * (1.8958968454477583 + x * (1.5908701678945727 + x * (0.7637526657979716
        + x * (0.2244376748971389 + x * (0.03914648774793474 + x * 0.003334254987712447)))))
    )
))[1];
