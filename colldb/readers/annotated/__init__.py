"""Ready-made tokens in lines of text, and what `verticals` and `tei` share with them."""
