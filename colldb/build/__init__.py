"""Changes a corpus: takes documents from the readers into the store, and removes them."""
