"""What a user brings to a build: a vocabulary, dictionaries and label tables."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from os import PathLike
from pathlib import Path

import pandas as pd

from lexkit._cache import digest
from lexkit._columns import is_in
from lexkit._console import stage, warn
from lexkit._dataset import StrPath
from lexkit._errors import InputError
from lexkit._schema import SCHEMAS
from lexkit._text import normalize_script
from lexkit._user_columns import Hints, Row, Wanted
from lexkit._user_rows import rows_of
from lexkit._user_table import Skipped, read_table
from lexkit_recipes._gather import Gatherer
from lexkit_recipes._stages import words_with_frequencies
from lexkit_recipes._user_dictionary import dictionary_rows, tags_of, unusual_tags, word_rows

# The names of tables, and those that `--channels`, `lookup --explain` and `annotate` use.
_TAKEN = {*SCHEMAS, "lexnames", "pos", "none", "word", "zipf", "dictionary"}
_TAKEN |= {"vector", "dense", "lexical", "prior", "spelling", "speller"}


def check_table_name(name: str) -> None:
    if name in _TAKEN or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise InputError(
            f"A label table cannot be called {name!r}. Choose a name that lexkit does not use itself, of "
            "up to 40 lower-case letters, digits, _ and -."
        )


class OwnFiles:
    """`words` is the user's vocabulary, if they gave one. `definitions` and `pos` may have no rows."""

    def __init__(
        self,
        sources: Gatherer,
        language: str,
        words: StrPath | None,
        dictionary: StrPath | Iterable[StrPath],
        labels: Mapping[str, StrPath],
        hints: Hints,
    ) -> None:
        self._sources, self._language, self._hints = sources, language, hints
        self.words: set[str] | None = None
        if words is not None:
            wanted = Wanted(Path(words).expanduser(), language, ("word",), (), hints)
            self.words = set(self._read("user-words", word_rows(wanted), wanted)["word"].tolist())
            sources.options["words"] = True
            sources.note(
                "The words are those of the builder's own list, and the seen and unseen sets were drawn "
                "from them, so the scores cannot be compared with the paper's."
            )
        files = [dictionary] if isinstance(dictionary, str | PathLike) else list(dictionary)
        empty = pd.DataFrame(columns=["word", "definition", "pos", "source"], dtype="str")
        rows = pd.concat(
            [empty, *(self._dictionary(Path(it).expanduser(), n) for n, it in enumerate(files, 1))],
            ignore_index=True,
        )
        tags = rows["pos"].map(cache(lambda cell: tags_of(cell, language)))
        self.definitions = rows.assign(
            pos=pd.Series([own[0] if len(own) == 1 else None for own in tags], dtype="str")
        )
        tagged = rows[["word", "pos", "source"]].drop_duplicates()
        self.pos = tagged.assign(pos=tags).explode("pos").dropna().astype("str")
        self._labels = {
            name: self._label_table(name, Path(file).expanduser()) for name, file in sorted(labels.items())
        }

    def vocabulary(self, words: pd.DataFrame) -> pd.DataFrame:
        """Return a recipe's `words` with those of the dictionaries, or the user's list as the benchmark."""
        wanted = set(self.definitions["word"].tolist()) if self.words is None else self.words
        if new := wanted.difference(words["word"].tolist()):
            added = words_with_frequencies(new, self._language).assign(benchmark=False)
            words = pd.concat([words, added], ignore_index=True)
        return words if self.words is None else self.listed(words).assign(benchmark=True)

    def listed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the rows whose word is in the user's list, or all if there is none."""
        return rows if self.words is None else rows[is_in(rows["word"], list(self.words))]

    def label_tables(self, words: pd.DataFrame) -> dict[str, pd.DataFrame]:
        tables = {}
        for name, (path, rows) in self._labels.items():
            known = is_in(rows["word"], words["word"])
            if not known.any():
                raise InputError(
                    f"The dataset has none of the words in {path}. Add them with --words or --dictionary."
                )
            self._skip(path, "its word is not in the dataset", rows[~known])
            tables[name] = rows[known].assign(source=f"user-{name}")
        return tables

    def _dictionary(self, path: Path, number: int) -> pd.DataFrame:
        name = "user-dictionary" + f"-{number}" * (number > 1)
        wanted = Wanted(path, self._language, ("word", "definition"), ("pos",), self._hints)
        rows = self._read(name, dictionary_rows(wanted), wanted)
        self._sources.records[name]["shareable"] = False
        if unusual := unusual_tags(rows["pos"].unique(), self._language):
            warn(f"{path}: these parts of speech are not lexkit's, and stay as they are: {unusual[:10]}.")
        rows["definition"] = [normalize_script(text, self._language) for text in rows["definition"].tolist()]
        self._skip(
            path,
            "it repeats an earlier row",
            rows[repeated := rows.duplicated(["word", "definition", "pos"])],
        )
        self._skip(path, "its word is not in --words", rows.drop((kept := self.listed(rows)).index))
        return kept[~repeated[kept.index]].drop(columns="line").assign(source=name)

    def _label_table(self, name: str, path: Path) -> tuple[Path, pd.DataFrame]:
        check_table_name(name)
        wanted = Wanted(path, self._language, ("word", "label"), (), self._hints, also=name)
        return path, self._read(f"user-{name}", rows_of(wanted), wanted)

    def _read(self, name: str, rows: Iterable[Row], wanted: Wanted) -> pd.DataFrame:
        with stage(f"Reading {wanted.path}"):
            table, skipped = read_table(rows, wanted)
        cells = table.drop(columns="line")
        self._sources.records[name] = {
            "version": "own file",
            "digest": digest(
                [digest(cells[at : at + 50_000].to_numpy().tolist()) for at in range(0, len(cells), 50_000)]
            ),
            "terms": "not known; supplied by the builder",
            "rows": len(table),
            "skipped": dict(skipped.counts),
        }
        return table

    @staticmethod
    def _skip(path: Path, reason: str, rows: pd.DataFrame) -> None:
        skipped = Skipped(path)
        skipped.add(reason, rows["line"].tolist())
        skipped.warn()
