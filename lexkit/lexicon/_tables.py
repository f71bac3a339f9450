"""A dataset's tables in memory. Each is read and indexed once, when a question first needs it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexkit._errors import InputError
from lexkit.dataset._dataset import load, read_arrow, stored_schema
from lexkit.dataset._schema import PREDICTED
from lexkit.language import Language
from lexkit.language._cleaning import Cleaner
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath

# Hashing every key would take longer than reading the table. So a search goes through every so many keys,
# and then through those that lie between two of them.
_STRIDE = 8


class Index:
    """The rows of a table by the values of one column. Rows that share a key keep their order.

    >>> forms = pa.table({"form": ["saw", "mice", "saw"], "lemma": ["see", "mouse", "saw"]})
    >>> Index(forms, "form").rows("saw")
    [{'lemma': 'see'}, {'lemma': 'saw'}]
    """

    def __init__(self, table: pa.Table, key: str) -> None:
        if pc.any(pc.less(table[key][1:], table[key][:-1])).as_py():
            table = table.sort_by(key)
        self._columns = {name: _whole(table[name]) for name in table.column_names}
        self._keys = self._columns.pop(key)
        self._samples = self._keys.take(np.arange(0, len(table), _STRIDE)).to_pylist()

    def rows(self, key: str | int) -> list[Json]:
        """Return the rows that have a key, without the key's column."""
        start, count = self._span(key)
        if not count:
            return []
        columns = [column.slice(start, count).to_pylist() for column in self._columns.values()]
        return [dict(zip(self._columns, row, strict=True)) for row in zip(*columns, strict=True)]

    def values(self, key: str | int, column: str) -> list[Any]:
        """Return one column of the rows that have a key."""
        values: list[Any] = self._columns[column].slice(*self._span(key)).to_pylist()
        return values

    def _span(self, key: str | int) -> tuple[int, int]:
        start = max(bisect_left(self._samples, key) - 1, 0) * _STRIDE
        stop = bisect_right(self._samples, key) * _STRIDE
        keys = self._keys.slice(start, stop - start).to_pylist()
        first = bisect_left(keys, key)
        return start + first, bisect_right(keys, key) - first


def _whole(column: pa.ChunkedArray) -> pa.Array:
    """Arrow would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


class Tables:
    """A table that the dataset lacks has no rows here."""

    def __init__(self, path: StrPath) -> None:
        self.dataset = load(path)
        self.language = Language.of(self.dataset.language)
        self.label_tables = self.dataset.label_tables
        self._built_in = set(filter(self.dataset.has, self.dataset.tables))
        self._cleaner = Cleaner(self.language, self._knows)
        self._indexes: dict[tuple[str, str], Index] = {}

    def has(self, name: str) -> bool:
        """Say whether lexkit's own table of this name is here."""
        return name in self._built_in

    def read(self, name: str, columns: Sequence[str]) -> pa.Table:
        self._check_unchanged(name)
        return read_arrow(self.dataset, name, columns)

    def predictions(self, min_confidence: float) -> pd.DataFrame:
        self._check_unchanged(PREDICTED)
        return self.dataset.predictions(min_confidence)

    def _check_unchanged(self, name: str) -> None:
        """A new build numbers its words anew, so its tables must not meet those that are in memory."""
        if load(self.dataset.path).manifest["tables"].get(name) != self.dataset.manifest["tables"].get(name):
            raise InputError(f"{self.dataset.path} was built again after it was opened; load it again.")

    def rows(self, name: str, key: str, value: str | int) -> list[Json]:
        """Return the rows of one of lexkit's tables whose column `key` has a value."""
        return self.index(name, key).rows(value) if name in self._built_in else []

    def values(self, name: str, key: str, value: str | int, column: str) -> list[Any]:
        """Return one column of those rows."""
        return self.index(name, key).values(value, column) if name in self._built_in else []

    def index(self, name: str, key: str) -> Index:
        if (name, key) not in self._indexes:
            columns = stored_schema(self.dataset, name).columns.names
            # Whoever asks by `word_id` knows the word.
            wanted = [column for column in columns if (key, column) != ("word_id", "word")]
            self._indexes[name, key] = Index(self.read(name, wanted), key)
        return self._indexes[name, key]

    def spell(self, text: str) -> str:
        """Spell typed text as the tables do."""
        return self.language.normalize_word(_decodable(text))

    def headword(self, text: str) -> str:
        """Spell a typed word. One that the tables have only with accents, such as `ΟΔΟΣ`, gets them."""
        word = self.spell(self._cleaner.word(_decodable(text)))
        if "ss" in word and self.word_id(word) is None and "ß" in (sharp := self._accented.get(word, "")):
            # "Busse" is a plural and not "Buße", but "Strasse" is "Straße" and not from the rare "Strass".
            lemmas = (self._zipf_of(row["lemma"]) for row in self.lemmas(word))
            return word if any(zipf + 1 > self._zipf_of(sharp) for zipf in lemmas) else sharp
        if not self.language.separator or self._knows(word):
            return word
        return self._accented.get(word, word)

    def _zipf_of(self, word: str) -> float:
        return float(self.values("words", "word", word, "zipf")[0])

    def _knows(self, word: str) -> bool:
        return self.word_id(word) is not None or bool(self._listed_lemmas(word))

    @cached_property
    def _accented(self) -> dict[str, str]:
        rarest_first = self.words.sort_by("zipf")["word"].to_pylist()
        return {self.language.without_accents(word): word for word in rarest_first if not word.isascii()}

    def word_id(self, word: str) -> int | None:
        return next(iter(self.values("words", "word", word, "word_id")), None)

    @cached_property
    def words(self) -> pa.Table:
        """The spelling and the frequency of every word, by `word_id`."""
        return self.read("words", ["word_id", "word", "zipf"]).combine_chunks()

    @cached_property
    def zipf(self) -> list[float]:
        return list(self.read("words", ["zipf"])["zipf"].to_numpy().tolist())

    def commonest_first(self, word_ids: NDArray[np.intp]) -> pa.Table:
        """Return these rows of `words`. Those of one frequency stay in their order."""
        return self.words.take(word_ids).sort_by([("zipf", "descending")])

    def lemmas(self, form: str) -> list[Json]:
        """Return the `pos` and `lemma` of each word that has this inflected form, the commonest first.

        This asks the indexes, since `lexkit.text.Lemmatizer` reads whole tables before its first answer. It
        also gives every listed lemma, where running text needs the likeliest.
        """
        listed = self._listed_lemmas(form) or self._guessed(form)
        rows = [row for row in listed if row["lemma"] != form]
        zipf = {row["lemma"]: self.values("words", "word", row["lemma"], "zipf") for row in rows}
        known = [row for row in rows if zipf[row["lemma"]]]
        return sorted(known, key=lambda row: zipf[row["lemma"]], reverse=True)

    def _listed_lemmas(self, form: str) -> list[Json]:
        return self.rows("inflections", "form", form) or self._term_lemmas(form)

    def _guessed(self, form: str) -> list[Json]:
        """No table lists every form of a Finnish or a Japanese word."""
        if self.word_id(form) is not None:
            return []
        lemmas = dict.fromkeys(self.language.lemma(form, is_noun=is_noun) for is_noun in (False, True))
        return [
            {"pos": tag, "lemma": lemma}
            for lemma in lemmas
            if (word_id := self.word_id(lemma)) is not None
            for tag in self.values("pos", "word_id", word_id, "label") or [""]
        ]

    def _term_lemmas(self, term: str) -> list[Json]:
        """A term inflects its first word or its last: "gave up", "interest rates"."""
        words, found = term.split(), []
        for place in (0, len(words) - 1) if len(words) > 1 else ():
            for row in self.rows("inflections", "form", words[place]):
                lemma = " ".join([*words[:place], row["lemma"], *words[place + 1 :]])
                word_id = self.word_id(lemma)
                if word_id is not None and row["pos"] in self.values("pos", "word_id", word_id, "label"):
                    found.append(row | {"lemma": lemma})
        return found

    def readings(self, text: str) -> list[tuple[int, str]]:
        """Return the id and spelling of the word that is typed, and then those of its lemmas."""
        word = self.headword(text)
        words = dict.fromkeys([word, *(row["lemma"] for row in self.lemmas(word))])
        return [(word_id, word) for word in words if (word_id := self.word_id(word)) is not None]

    def near_words(self, word: str) -> list[str]:
        return self.language.near_spellings(word, self.words["word"].to_pylist(), self.zipf, 5)


def _decodable(text: str) -> str:
    """Bytes that a terminal could not decode match nothing."""
    return text.encode(errors="backslashreplace").decode()


def did_you_mean(suggestions: Sequence[str]) -> str:
    return f" Did you mean: {', '.join(suggestions)}?" if suggestions else ""
