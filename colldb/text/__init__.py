"""Turns running text and ready-made tokens into the one token stream."""
