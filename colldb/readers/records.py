from colldb.readers.decoding import well_formed  # noqa: F401
from colldb.readers.tables.records import FORMATS, batches  # noqa: F401
