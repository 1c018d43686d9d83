"""From hits and tokens to pair counts, their margins and their scores."""
