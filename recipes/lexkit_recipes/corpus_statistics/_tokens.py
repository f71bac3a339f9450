"""A corpus as a stream of token tables, of which only one is in memory at a time."""

import pickle
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lexkit import Dataset, InputError, load
from lexkit.dataset._dataset import as_dataset
from lexkit.progress import warn
from lexkit.store._places import StrPath
from lexkit_recipes.annotation._labels import CATEGORY_NAMES

Tokens: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]

# The columns that `TokenStream` adds. A serial number tells apart documents that two tables number alike.
SERIAL, IS_WORD = "lexkit serial", "lexkit is word"
_NEEDED = ["document", "sentence", "start", "end", "text", "lemma"]
_OURS = {
    *_NEEDED,
    "tag",
    "zipf",
    "sense_id",
    "sense_confidence",
    "sememes_from",
    CATEGORY_NAMES,
    SERIAL,
    IS_WORD,
}
_LABEL_TABLES = ("lexnames", "categories", "sememes", "pos", "morphemes")
_SAMPLE = 10_000  # rows
_MAX_CHOICES = 60


class TokenStream:
    """Yields its tables once. A document with no tokens has one row, whose `text` is ""."""

    def __init__(self, tokens: Tokens, dataset: Dataset | StrPath | None) -> None:
        is_stream = isinstance(tokens, Iterable) and not isinstance(tokens, pd.DataFrame)
        tables = map(_checked, tokens if is_stream else [tokens])
        if (first := next(tables, None)) is None:
            raise InputError("There is no token table. An iterator of them can be read only once.")
        self.dataset = _dataset_of(first) if dataset is None else as_dataset(dataset)
        self.columns = [str(name) for name in first.columns]
        self._tables = chain([first], tables)
        names = self.dataset.label_tables if self.dataset else _LABEL_TABLES
        # A label table's column has a prefix where another column took its name.
        columns = {name: f"lexkit_{name}" if f"lexkit_{name}" in first else name for name in names}
        self.label_columns = {name: column for name, column in columns.items() if column in first}
        ours = {*_OURS, *self.label_columns.values(), *(f"{name}_confidence" for name in names)}
        self.metadata = [name for name in self.columns if name not in ours and _is_metadata(first, name)]
        foreign = [name for name in _LABEL_TABLES if name in first and name not in {*names, *self.metadata}]
        if self.dataset and foreign:
            raise InputError(
                f"The tokens have {choices(foreign)}, which {self.dataset.path} lacks. "
                "Give the dataset that labelled them."
            )

    def __iter__(self) -> Iterator[pd.DataFrame]:
        serial, last = 0, None
        for whole in self._tables:
            self._check_columns(whole)
            for table in _ordered_parts(_with_empty_documents(whole)):
                documents = table["document"].to_numpy()
                continues = last is not None and _follows(table.iloc[0], last)
                serials = serial + np.append(not continues, documents[1:] != documents[:-1]).cumsum()
                is_word = table["text"].astype("str").str.contains(r"[\pL\pN]")
                yield table.assign(**{SERIAL: serials, IS_WORD: is_word})
                serial, last = serials[-1], table.iloc[-1]

    def column(self, name: str) -> str:
        """Return the column that a user means by `--by NAME`."""
        # The user's own `tag` or `document` has a prefix in the token table.
        name = name.strip()
        is_ours = name.lower() in {*_OURS, *self.label_columns.values()}
        for meant in (f"meta_{name}", name) if is_ours else (name,):
            found = [own for own in self.columns if own.casefold() == meant.casefold()]
            if found:
                return meant if meant in found else found[0]
        known = choices([*self.metadata, "document"])
        raise InputError(f"The corpus has no column {name!r}. Its documents have: {known}.")

    def _check_columns(self, table: pd.DataFrame) -> None:
        if missing := [name for name in self.label_columns.values() if name not in table]:
            raise InputError(f"Some token tables lack {choices(missing)}. Annotate all with one dataset.")


class Tally:
    """How often each key occurs, and in how many documents."""

    def __init__(self) -> None:
        self.frequency: Counter[Any] = Counter()
        self.documents: Counter[Any] = Counter()
        self._last_serial: dict[Any, int] = {}

    def add(self, serials: pd.Series, keys: pd.Series | list[pd.Series]) -> None:
        figures = serials.groupby(keys, sort=False).agg(["size", "nunique", "min", "max"])
        for key, size, documents, first, last in figures.itertuples():
            self.frequency[key] += size
            self.documents[key] += documents - (self._last_serial.get(key) == first)
            self._last_serial[key] = last


class Spool:
    """Tables kept in a nameless temporary file for a second pass, so that they take no memory."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115, since `__exit__` closes it
        self._sizes: list[int] = []

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def append(self, tables: object) -> None:
        self._sizes.append(self._file.write(zlib.compress(pickle.dumps(tables), level=1)))

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        for size in self._sizes:
            yield pickle.loads(zlib.decompress(self._file.read(size)))


def values_of(table: pd.DataFrame, column: str) -> pd.Series:
    """Return a column in a form that can be grouped: a list becomes text, and a missing value ""."""
    if column not in table:
        return pd.Series("", table.index, object)
    values = table[column].astype("str") if table[column].dtype == object else table[column]
    return values.astype(object).where(values.notna(), "")


def choices(options: Iterable[object]) -> str:
    listed = list(map(str, options))
    return ", ".join(listed[:_MAX_CHOICES]) + (" and more" if len(listed) > _MAX_CHOICES else "")


def _checked(table: object) -> pd.DataFrame:
    advice = "Give the table that lexkit.Annotator returns, or an iterator of such tables."
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"A {type(table).__name__} is no token table. {advice}")
    if missing := [name for name in _NEEDED if name not in table]:
        raise InputError(f"This is no token table, since it lacks {choices(missing)}. {advice}")
    return table


def _dataset_of(table: pd.DataFrame) -> Dataset | None:
    try:
        return load(table.attrs["dataset"])
    except (KeyError, InputError):
        warn("The token table leads to no dataset, so labels have no names. Pass dataset=FOLDER.")
        return None


def _follows(token: pd.Series, before: pd.Series) -> bool:
    """Tell whether a token goes on with the same document. The words of French "du" share their span."""
    if token["document"] != before["document"] or not token["start"]:
        return False
    shares_span = token["start"] == before["start"] and token["text"] != before["text"]
    return bool(token["start"] >= before["end"] or shares_span)


def _is_metadata(table: pd.DataFrame, column: str) -> bool:
    sample = table.head(_SAMPLE)
    return bool(values_of(sample, column).groupby(sample["document"].to_numpy()).nunique().le(1).all())


def _with_empty_documents(table: pd.DataFrame) -> pd.DataFrame:
    empty, table = table.attrs.get("empty_documents"), table.reset_index(drop=True)
    table.attrs = {}  # pandas would copy them at every step
    if not empty:
        return table
    rows = pd.DataFrame(empty).assign(sentence=0, start=0, end=0, text="", lemma="")
    rows = rows[rows.columns.intersection(table.columns)]
    joined = pd.concat([table, rows[~rows["document"].isin(table["document"])]], ignore_index=True)
    return joined.sort_values("document", kind="stable", ignore_index=True)


def _ordered_parts(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Sort a table that was shuffled, and split one that joins tables whose documents share numbers."""
    documents, starts = table["document"].to_numpy(), table["start"].to_numpy()
    in_same_document = documents[1:] == documents[:-1]
    goes_back = np.where(in_same_document, starts[1:] < starts[:-1], documents[1:] < documents[:-1])
    cuts = (np.flatnonzero(goes_back) + 1).tolist()
    if cuts and not table.duplicated(["document", "start"]).any():
        table, cuts = table.sort_values(["document", "start"]), []
    for start, stop in pairwise([0, *cuts, len(table)]):
        if start < stop:
            yield table.iloc[start:stop].reset_index(drop=True)
