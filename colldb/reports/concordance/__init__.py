"""The steps from a query's hits to the spans that a concordance shows."""
