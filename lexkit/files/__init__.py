"""Users' files, in and out."""

from lexkit.files._columns import Hints
from lexkit.files._formats.multird import MULTIRD
from lexkit.files._formats.wn_lmf import WnLmf, read_wn_lmf
from lexkit.files._limits import MAX_WORD
from lexkit.files._table import Skipped, read_dictionary, read_table, read_words
from lexkit.files._vectors import read_vectors
from lexkit.files._whole import folder_or_zip, read_json, read_text
from lexkit.files._whole_table import column_of, read_whole_table, words_of
from lexkit.files._writers import check_table_ending, write_table

__all__ = [
    "MAX_WORD",
    "MULTIRD",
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
