"""`evaluate`: which measure finds a list of true collocations best."""
