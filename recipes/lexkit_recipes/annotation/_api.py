"""`annotate` and `annotate_text`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from lexkit import Dataset, InputError, Language, files
from lexkit.dataset._dataset import as_dataset
from lexkit.files import Hints, check_table_ending, read_text, write_table
from lexkit.store import StrPath
from lexkit.text._models import SenseChooser
from lexkit_recipes.annotation._columns import without_ours
from lexkit_recipes.annotation._loaded import loaded
from lexkit_recipes.annotation._table import labelled_table
from lexkit_recipes.annotation._text import Annotator

_FILE_NAME = re.compile(r"(?i)[^\n]*\.(?:[ct]sv|txt|xlsx?|(?:nd)?jsonl?|parquet|gz)|\.{,2}[/\\]\S*")
_PROSE_ENDINGS = ("", ".txt", ".text", ".md")


def annotate(
    dataset: Dataset | StrPath,
    file: StrPath | pd.DataFrame | Iterable[str],
    out: StrPath | None = None,
    *,
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    text: bool = False,
    senses: SenseChooser | None = None,
    all_senses: bool = False,
    min_confidence: float | None = None,
) -> pd.DataFrame:
    """Return words or running text with a column for each label table, and write that to any `out`.

    `file` is a table's file, a DataFrame or a list of words, whose rows and columns stay as they are. A
    `pos` column narrows each row to that part of speech. With `text`, `file` is a file of running text. A
    string that is no file's name is itself running text. `annotate_text` explains `senses` and `all_senses`.

    With `min_confidence`, predicted labels fill the empty cells. A table's `definition` column then chooses
    among a word's senses, and is what a new word or sense is predicted from.
    """
    dataset = as_dataset(dataset)
    language, hints = Language.of(dataset.language), Hints(columns or {}, encoding, delimiter, sheet)
    if isinstance(file, str) and _names_file(file):
        file = Path(file)
    if out is not None:
        check_out(out, file if isinstance(file, os.PathLike) else None)
    if text and isinstance(file, os.PathLike):
        file = read_text(file, language, encoding=encoding)
    if isinstance(file, str):
        table = Annotator(dataset, senses=senses, all_senses=all_senses, min_confidence=min_confidence)(file)
    elif text or senses:
        raise InputError("`text` and `senses` need running text: give a string, or a file with text=True.")
    else:
        rows, words = _read_words(file, language, hints)
        definitions = None if min_confidence is None else files.column_of(rows, "definition", language, hints)
        pos = files.column_of(without_ours(rows, ["pos"]), "pos", language, hints)
        tools = loaded(dataset)
        wanted = tools.wanted(min_confidence)
        table = labelled_table(rows, words, definitions, pos, tools.analyzer, tools.labels, wanted)
    if out is not None:
        write_table(table, out)
    return table


def annotate_text(
    dataset: Dataset | StrPath,
    text: str,
    *,
    senses: SenseChooser | None = None,
    all_senses: bool = False,
    min_confidence: float | None = None,
) -> Iterator[pd.DataFrame]:
    """Yield a table for each passage of a text, with a row for each token or multiword term.

    A row has the labels of the sense that the dataset's own model chooses, or that `senses` does. With
    `all_senses` it has those of every sense with its part of speech, commonest first. With `min_confidence`,
    predicted labels fill the empty cells.
    """
    annotator = Annotator(dataset, senses=senses, all_senses=all_senses, min_confidence=min_confidence)
    return annotator.parts([text])


def check_out(out: StrPath, file: StrPath | None) -> None:
    check_table_ending(out)
    if file and Path(out).exists() and Path(file).exists() and Path(out).samefile(file):
        raise InputError(f"{out} is the file to be read. Choose another --out.")


def _names_file(string: str) -> bool:
    """A mistyped name is refused, and not taken for a text."""
    return os.path.isfile(string) or bool(_FILE_NAME.fullmatch(string))  # noqa: PTH113, since a Path raises on a long text


def _read_words(
    file: os.PathLike[str] | pd.DataFrame | Iterable[str], language: Language, hints: Hints
) -> tuple[pd.DataFrame, pd.Series]:
    if not isinstance(file, os.PathLike):
        rows = _as_table(file)
        return rows, files.words_of(rows, language, hints)
    try:
        return files.read_whole_table(file, language, hints)
    except InputError as error:
        if Path(file).suffix.lower() in _PROSE_ENDINGS and Path(file).is_file():
            raise InputError(f"{error} If it is running text, add --text.") from None
        raise


def _as_table(words: pd.DataFrame | Iterable[str]) -> pd.DataFrame:
    if isinstance(words, pd.DataFrame):
        return words
    return pd.DataFrame({"word": words if isinstance(words, pd.Series) else list(words)})
