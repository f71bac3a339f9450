"""`annotate` and `annotate_text`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lexkit import Dataset, InputError, Language
from lexkit.dataset._dataset import as_dataset
from lexkit.files import Hints, write_table
from lexkit.files._table import column_of, read_whole_table, words_of
from lexkit.files._writers import check_table_ending
from lexkit.progress import warn
from lexkit.store._places import StrPath
from lexkit.text._models import SenseChooser
from lexkit_recipes.annotation._annotator import Annotator, joined
from lexkit_recipes.annotation._columns import without_ours
from lexkit_recipes.annotation._corpus import token_tables, without_empty_documents
from lexkit_recipes.annotation._inputs import CONLLU
from lexkit_recipes.annotation._loaded import loaded
from lexkit_recipes.annotation._table import labelled_table

_FILE_NAME = re.compile(r"(?i)[^\n]*\.(?:[ct]sv|txt|xlsx?|(?:nd)?jsonl?|parquet|conllu|gz)|\.{,2}[/\\]\S*")
# Six words, three with a sentence's last mark, or the like in a script that has no spaces.
_SENTENCE = re.compile(r"(?: \S+){5}| \S+ \S+[.!?]$|[\u0e00-\u0e7f\u3040-\u9fff，]{15}|\w{3}[。！？]")
_SAMPLE = 1000  # rows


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
    senses: SenseChooser | StrPath | None = None,
    all_senses: bool = False,
    terms: bool = True,
    min_confidence: float | None = None,
) -> pd.DataFrame:
    """Label a table of words or running text, and return a DataFrame with a column for each label table.

    `file` is a table's file, a DataFrame or a list of words, whose rows and columns stay as they are. A `pos`
    column narrows each row to that part of speech. With `text=True`, `file` is a file or a folder of running
    text, and the result has a row for each token. A string that is not a file's name is itself taken as
    running text. If `out` is given, the result is also written to that file.

    With `min_confidence`, predicted labels fill the empty cells. A table's `definition` column then chooses
    among a word's senses, and is what a new word or sense is predicted from.

    `Annotator` explains `senses`, `all_senses` and `terms`. `columns`, `encoding`, `delimiter` and `sheet`
    say how to read the file, if lexkit cannot detect it.
    """
    dataset, hints = as_dataset(dataset), Hints(columns or {}, encoding, delimiter, sheet)
    if isinstance(file, str) and (_names_file(file) or (text and os.path.isdir(file))):  # noqa: PTH112
        file = Path(file)
    if out is not None:
        check_out(out, file if isinstance(file, os.PathLike) else None)
    options: dict[str, Any] = {"senses": senses, "all_senses": all_senses, "terms": terms}
    options["min_confidence"] = min_confidence
    if text and isinstance(file, os.PathLike):
        table = joined(token_tables(dataset, file, exclude=[out] if out else [], **vars(hints), **options))
    elif isinstance(file, str):
        table = Annotator(dataset, **options)(file)
    elif text or senses:
        raise InputError(
            "`text` and `senses` need running text: give a string, or a file with text=True. "
            "For many texts, use lexkit.Annotator."
        )
    else:
        table = _annotated_words(dataset, file, hints, min_confidence)
    if out is not None:
        write_table(without_empty_documents(table), out)
    return table


def annotate_text(dataset: Dataset | StrPath, text: str, **options: Any) -> Iterator[pd.DataFrame]:
    """Yield a table for each passage of a text. The keywords and the rows are those of `Annotator`."""
    return Annotator(dataset, **options).parts([text])


def check_out(out: StrPath, file: StrPath | None) -> None:
    check_table_ending(out)
    if file and Path(out).exists() and Path(file).exists() and Path(out).samefile(file):
        raise InputError(f"{out} is the file to be read. Choose another --out.")


def _annotated_words(dataset: Dataset, file: Any, hints: Hints, min_confidence: float | None) -> pd.DataFrame:
    language = Language.of(dataset.language)
    rows, words = _read_words(file, language, hints)
    definitions = None if min_confidence is None else column_of(rows, "definition", language, hints)
    pos = column_of(without_ours(rows, ["pos"]), "pos", language, hints)
    tools = loaded(dataset)
    tools.check_min_confidence(min_confidence)
    confident = tools.confident(min_confidence)
    return labelled_table(rows, words, definitions, pos, tools.analyzer, tools.labels, confident)


def _names_file(string: str) -> bool:
    """A mistyped name is refused, and not taken for a text."""
    return os.path.isfile(string) or bool(_FILE_NAME.fullmatch(string))  # noqa: PTH113, since a Path raises on a long text


def _read_words(
    file: os.PathLike[str] | pd.DataFrame | Iterable[str], language: Language, hints: Hints
) -> tuple[pd.DataFrame, pd.Series]:
    if not isinstance(file, os.PathLike):
        rows = _as_table(file)
        words = words_of(rows, language, hints)
        if _are_sentences(words):
            warn("These look like sentences, and each is looked up as one word. Use lexkit.Annotator.")
        return rows, words
    if CONLLU.search(os.fspath(file)):
        raise InputError(f"{file} is CoNLL-U, and not a table of words. Add --text.")
    try:
        rows, words = read_whole_table(file, language, hints)
    except InputError as error:
        if Path(file).exists():
            raise InputError(f"{error} If it is running text, add --text.") from None
        raise
    if _are_sentences(words):
        problem = f"{file} holds sentences, and not words. To label them as running text, add --text."
        if rows.shape[1] == 1 and "word" not in hints.columns:
            raise InputError(f"{problem} If each is one term, such as a proverb, give --columns word=1.")
        warn(problem)
    return rows, words


def _are_sentences(cells: pd.Series) -> bool:
    filled = [cell for cell in cells.head(_SAMPLE).tolist() if cell]
    return 2 * sum(bool(_SENTENCE.search(cell)) for cell in filled) > len(filled)


def _as_table(words: pd.DataFrame | Iterable[str]) -> pd.DataFrame:
    if isinstance(words, pd.DataFrame):
        return words
    if not isinstance(words, Iterable):
        raise InputError(f"Give a file, a text, a list of words or a DataFrame, and not {words!r:.60}.")
    return pd.DataFrame({"word": words if isinstance(words, pd.Series) else list(words)})
