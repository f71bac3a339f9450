"""Users' files, in and out."""

from lexkit.files._columns import Hints
from lexkit.files._file import MAX_WORD, folder_or_zip, read_json, read_text
from lexkit.files._formats._wn_lmf import WnLmf, read_wn_lmf
from lexkit.files._table import (
    Skipped,
    column_of,
    read_dictionary,
    read_table,
    read_whole_table,
    read_words,
    words_of,
)
from lexkit.files._vectors import read_vectors
from lexkit.files._writers import check_table_ending, write_table

__all__ = [
    "MAX_WORD",
    "Hints",
    "Skipped",
    "WnLmf",
    "check_table_ending",
    "column_of",
    "folder_or_zip",
    "read_dictionary",
    "read_json",
    "read_table",
    "read_text",
    "read_vectors",
    "read_whole_table",
    "read_wn_lmf",
    "read_words",
    "words_of",
    "write_table",
]
