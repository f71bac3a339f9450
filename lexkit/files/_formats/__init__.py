"""One reader for each format. The content tells the format, since people give any ending to a file."""

from lexkit.files._formats._binary_tables import is_parquet, is_workbook, parquet_rows, workbook_rows
from lexkit.files._formats._chinese import bracketed_rows, cedict_rows, is_bracketed, is_cedict
from lexkit.files._formats._dictd import dictd_rows, is_dictd
from lexkit.files._formats._flashcards import anki_rows, is_anki, is_tabfile, tabfile_rows
from lexkit.files._formats._json import is_json, is_wiktextract, json_rows, wiktextract_rows
from lexkit.files._formats._stardict import is_stardict, stardict_rows
from lexkit.files._formats._tables import delimited_rows, is_delimited, is_markdown, markdown_rows
from lexkit.files._formats._wn_lmf import is_wn_lmf, wn_lmf_rows
from lexkit.files._formats._word_list import is_word_list, word_list_rows

# Each pair tests for a format and yields its rows. The first that fits reads the file, so those that are told
# by their bytes come before those that need its text.
READERS = (
    (is_workbook, workbook_rows),
    (is_parquet, parquet_rows),
    (is_stardict, stardict_rows),
    (is_dictd, dictd_rows),
    (is_wn_lmf, wn_lmf_rows),
    (is_wiktextract, wiktextract_rows),
    (is_json, json_rows),
    (is_anki, anki_rows),
    (is_cedict, cedict_rows),
    (is_markdown, markdown_rows),
    (is_tabfile, tabfile_rows),
    (is_bracketed, bracketed_rows),
    (is_word_list, word_list_rows),
    (is_delimited, delimited_rows),
)
