"""The one path by which every table is read: text, spreadsheets, Parquet and frames.

A `Source` shows its column names and first rows, so that a reader can work out the layout. It then
gives a `Table` of the columns asked for, each as its distinct texts and a code for each row.
Trimming, parsing and checking run in Python on the few distinct texts, never on the many rows.
"""

from sygno_fast.io.tables.columns import Column, Table, concatenate
from sygno_fast.io.tables.opening import open_table, open_tables
from sygno_fast.io.tables.source import Source

__all__ = ["Column", "Source", "Table", "concatenate", "open_table", "open_tables"]
