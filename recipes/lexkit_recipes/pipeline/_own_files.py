"""What a user brings to a build: a vocabulary, dictionaries and label tables."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from os import PathLike
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language, check_table_name
from lexkit.dataset._columns import is_in
from lexkit.files import Hints, Skipped, read_dictionary, read_table, read_words
from lexkit.progress import say, stage, warn
from lexkit.store import StrPath, digest
from lexkit_recipes.cleaning._definitions import as_written, cleaned
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.pipeline._vocabulary import words_with_frequencies

_AS_IT_IS = "--no-clean keeps the text as it is."


class OwnFiles:
    """`words` is the user's vocabulary, if they gave one. `definitions` and `pos` may have no rows."""

    def __init__(
        self,
        sources: Sources,
        language: Language,
        hints: Hints,
        *,
        words: StrPath | None,
        dictionary: StrPath | Iterable[StrPath],
        labels: Mapping[str, StrPath],
        clean: bool,
    ) -> None:
        self._sources, self._language, self._hints = sources, language, hints
        self.words = None if words is None else self._word_list(Path(words).expanduser())
        files = [dictionary] if isinstance(dictionary, str | PathLike) else dictionary
        empty = pd.DataFrame(
            columns=["word", "definition", "pos", "language", "usage", "source"], dtype="str"
        )
        dictionaries = [
            self._dictionary(Path(file).expanduser(), number, clean) for number, file in enumerate(files, 1)
        ]
        rows = pd.concat([empty, *dictionaries], ignore_index=True).astype("str")
        tags = rows["pos"].map(cache(language.tags_in))
        self.definitions = rows.assign(
            pos=pd.Series([names[0] if len(names) == 1 else None for names in tags], dtype="str")
        )
        tagged = rows[["word", "pos", "source"]].drop_duplicates()
        self.pos = tagged.assign(pos=tags).explode("pos").dropna().astype("str")
        self._label_tables: dict[str, pd.DataFrame] = {}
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
        return rows if self.words is None else rows[is_in(rows["word"], self.words)]

    def label_tables(self, words: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Return the user's label tables, limited to `words`. A recipe may ask early, to refuse early."""
        tables = self._label_tables
        for name, (path, rows) in self._labels.items():
            if name in tables:
                continue
            known = is_in(rows["word"], words["word"])
            if not known.any():
                raise InputError(
                    f"The dataset has none of the words in {path}. Add them with --words or --dictionary."
                )
            self._skip(path, "its word is not in the dataset", rows[~known])
            tables[name] = rows[known].assign(source=f"user-{name}")
        return tables

    def tied_to_senses(self, name: str, senses: pd.DataFrame | None) -> pd.DataFrame:
        """Return one of the `label_tables`. It keeps `sense_id` only if that names known senses."""
        path, rows = self._labels[name][0], self._label_tables[name]
        is_given, is_known = rows["sense_id"] != "", pd.Series(False, rows.index)
        if senses is not None and is_given.any():
            words = senses.drop_duplicates("sense_id").set_index("sense_id")["word"]
            is_known = rows["sense_id"].map(words) == rows["word"]
        if not is_known.any():
            if is_given.any():
                warn(f"{path}: no sense_id is a sense of its word, so each label holds in all senses.")
            return rows.drop(columns="sense_id")
        self._skip(path, "its sense_id is not a sense of its word", rows[is_given & ~is_known])
        return rows.assign(sense_id=rows["sense_id"].where(is_given))[is_known | ~is_given]

    def _word_list(self, path: Path) -> set[str]:
        rows = self._read("user-words", path, partial(read_words, path, self._language, self._hints))
        self._sources.options["words"] = True
        self._sources.note(
            "The words are those of the builder's own list, and the seen and unseen sets were drawn "
            "from them, so the scores cannot be compared with the paper's."
        )
        return set(rows["word"].tolist())

    def _dictionary(self, path: Path, number: int, clean: bool) -> pd.DataFrame:
        name, language = "user-dictionary" + f"-{number}" * (number > 1), self._language
        rows = self._read(
            name, path, partial(read_dictionary, path, language, self._hints, line_breaks=clean)
        )
        rows["pos"] = rows["pos"].str.replace(r":\d+", "", regex=True)  # ECDICT's, such as n:46/v:54
        if clean:
            rows = self._cleaned(name, path, rows)
        else:
            rows, self._sources.options["clean"] = as_written(rows, language), False
        for code, count in rows.loc[rows["language"] != language.code, "language"].value_counts().items():
            self._sources.note(
                f"{count:,} of the definitions of {name} are not in {language.name}, and are recorded with "
                f"the language {code}."
            )
        tags = {tag for cell in rows["pos"].unique() for tag in language.tags_in(cell)}
        if unusual := sorted(tag for tag in tags if not language.tag(tag)):
            warn(f"{path}: these parts of speech are not lexkit's, and stay as they are: {unusual[:10]}.")
        repeated, kept = rows.duplicated(["word", "definition", "pos"]), self.listed(rows)
        self._skip(path, "it repeats an earlier row", rows[repeated])
        self._skip(path, "its word is not in --words", rows.drop(kept.index))
        return kept[~repeated[kept.index]].drop(columns="line").assign(source=name)

    def _cleaned(self, name: str, path: Path, entries: pd.DataFrame) -> pd.DataFrame:
        skipped, record = Skipped(path), self._sources.records[name]
        with stage(f"Cleaning the definitions of {path}"):
            rows, changes = cleaned(entries, self._language, skipped)
        if rows.empty:
            raise InputError(
                "\n".join([f"{path} has no definition that can be used.", *skipped.messages(), _AS_IT_IS])
            )
        skipped.warn()
        record["skipped"] = dict(Counter(record["skipped"]) + Counter(skipped.counts))
        if changes:
            record["cleaned"] = dict(changes)
            counts = ", ".join(f"{change} ({count:,})" for change, count in changes.items())
            say(f"{path}: {counts}. {_AS_IT_IS}")
        return rows

    def _label_table(self, name: str, path: Path) -> tuple[Path, pd.DataFrame]:
        check_table_name(name)
        columns = ["word", "label"], ["sense_id"]
        read = partial(read_table, path, self._language, *columns, hints=self._hints, also=name)
        return path, self._read(f"user-{name}", path, read)

    def _read(self, name: str, path: Path, read: Callable[[], tuple[pd.DataFrame, Skipped]]) -> pd.DataFrame:
        """Read a file, and record it as the source `name`."""
        with stage(f"Reading {path}"):
            table, skipped = read()
        cells = table.drop(columns="line")
        self._sources.records[name] = {
            "version": "own file",
            "digest": digest(
                [digest(cells[at : at + 50_000].to_numpy().tolist()) for at in range(0, len(cells), 50_000)]
            ),
            "terms": "not known; supplied by the builder",
            "shareable": False,
            "rows": len(table),
            "skipped": dict(skipped.counts),
        }
        return table

    @staticmethod
    def _skip(path: Path, reason: str, rows: pd.DataFrame) -> None:
        skipped = Skipped(path)
        skipped.add(reason, rows["line"].tolist())
        skipped.warn()
