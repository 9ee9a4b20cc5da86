"""Reading a table as people save it. `reader.py` shows the steps in order."""

from labkit.tables.notes import GuessWarning
from labkit.tables.reader import read_table

__all__ = ["GuessWarning", "read_table"]
