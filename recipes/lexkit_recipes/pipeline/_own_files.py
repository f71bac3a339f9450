"""What a user brings to a build: a vocabulary, dictionaries, label tables and corrections."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from os import PathLike
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language, check_table_name
from lexkit.cleaning._definitions import as_written, reported_cleaning, without_shares
from lexkit.dataset._columns import is_in
from lexkit.dataset._licences import TERMS_OF_OWN_FILES
from lexkit.dataset._schema import CORRECTIONS, CORRECTIONS_SOURCE
from lexkit.files import Hints, LabelFile, Skipped, read_dictionary, read_labels, read_words
from lexkit.lexicon._matching import Matcher
from lexkit.progress import say, stage, warn
from lexkit.store._manifest import digest
from lexkit.store._places import StrPath
from lexkit_recipes.pipeline._corrections import read_corrections
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.pipeline._vocabulary import words_with_frequencies

_STYLE_SHARE, _FEWEST_FOR_STYLE = 0.98, 20  # headwords, below which all may be names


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
        corrections: StrPath | None,
        clean: bool,
    ) -> None:
        self._sources, self._language, self._hints = sources, language, hints
        self.words = None if words is None else self._word_list(Path(words).expanduser())
        self._spellings: dict[str, str] = {}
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
            name: self._label_file(name, Path(file).expanduser()) for name, file in sorted(labels.items())
        }
        self._entries = {
            name: _entries(name, file) for name, (_, file) in self._labels.items() if _is_lexicon(file)
        }
        self.added_by: dict[str, str] = {}  # the source of each word that only a label table has
        self.corrections = None if corrections is None else self._corrections(Path(corrections).expanduser())

    def vocabulary(self, words: pd.DataFrame) -> pd.DataFrame:
        """Return a recipe's `words` with those of the user's files, or the user's list as the benchmark."""
        wanted = set(self.definitions["word"].tolist()) if self.words is None else self.words
        new = wanted.difference(words["word"].tolist())
        for name, (path, file) in self._labels.items() if self.words is None else ():
            listed = set(_whole_words(file)["word"].tolist())
            if own := listed.difference(words["word"].tolist(), new):
                say(f"{path}: {len(own):,} of its {len(listed):,} words are new, and are added.")
                self.added_by |= dict.fromkeys(own, f"user-{name}")
                new |= own
        if new:
            added = words_with_frequencies(new, self._language).assign(benchmark=False)
            words = pd.concat([words, added], ignore_index=True)
        return words if self.words is None else self.listed(words).assign(benchmark=True)

    def with_capitals(self, words: pd.DataFrame, definitions: pd.DataFrame) -> pd.DataFrame:
        """Give each word that only the user's dictionaries define the capitals that it has there."""
        display = words["word"].map(self._spellings).astype("str")
        others = definitions.loc[~definitions["source"].str.startswith("user-dictionary"), "word"]
        is_own = display.notna() & (display != words["word"]) & ~is_in(words["word"], others)
        if not is_own.any():
            return words
        return words.assign(display=display.where(is_own, words.get("display", words["word"])))

    def listed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the rows whose word is in the user's list, or all if there is none."""
        return rows if self.words is None else rows[is_in(rows["word"], self.words)]

    def label_tables(self, words: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Return the user's label tables, limited to `words`. A recipe may ask early, to refuse early."""
        tables = self._label_tables
        for name, (path, file) in self._labels.items():
            if name in tables:
                continue
            listed = _whole_words(file)
            known = is_in(listed["word"], words["word"])
            rows = listed.loc[known, ["line", "word", "label", "sense_id"]]
            if name in self._entries:
                rows = _labelled_words(self._entries[name], words["word"], self._language)
            if rows.empty:
                raise InputError(f"The dataset has none of the words in {path}. Add them to --words.")
            self._skip(path, "its word is not in the dataset", listed[~known].drop_duplicates("line"))
            tables[name] = rows.assign(source=f"user-{name}")
        return tables

    def lexicon_entries(self) -> pd.DataFrame | None:
        return pd.concat(self._entries.values(), ignore_index=True) if self._entries else None

    def label_names(self) -> pd.DataFrame:
        """Return the names that the files give to their labels."""
        rows = [
            (table, label, name, f"user-{table}")
            for table, (_, file) in self._labels.items()
            for label, name in file.names.items()
        ]
        return pd.DataFrame(rows, columns=["table", "label", "name", "source"], dtype="str")

    def tied_to_senses(self, name: str, senses: pd.DataFrame | None) -> pd.DataFrame:
        """Return one of the `label_tables`. It keeps `sense_id` only if that names known senses."""
        path, rows = self._labels[name][0], self._label_tables[name]
        if name in self._entries:
            return rows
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
        rows["pos"] = without_shares(rows["pos"])
        rows = self._without_spellings(rows)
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

    def _without_spellings(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Note the headwords' capitals, unless the file gives every headword one as a matter of style."""
        language, written = self._language, rows["spelling"]
        rows, has_capital = rows.drop(columns="spelling"), written != written.str.lower()
        is_style = has_capital.mean() > _STYLE_SHARE and written.nunique() >= _FEWEST_FOR_STYLE
        if is_style and not language.capitalises_nouns:
            return rows
        for word, spelling in zip(rows["word"].tolist(), written.tolist(), strict=True):
            if spelling == spelling.lower():
                self._spellings[word] = word
            elif word not in self._spellings:
                self._spellings[word] = language.normalize_text(spelling.replace("_", " "))
        if language.capitalises_nouns and not is_style:
            rows.loc[(rows["pos"] == "") & written.str.fullmatch(r"\p{Lu}\S*"), "pos"] = "noun"
        return rows

    def _cleaned(self, name: str, path: Path, entries: pd.DataFrame) -> pd.DataFrame:
        rows, skipped, changes = reported_cleaning(path, entries, self._language)
        record = self._sources.records[name]
        record["skipped"] = dict(Counter(record["skipped"]) + Counter(skipped.counts))
        if changes:
            record["cleaned"] = dict(changes)
        return rows

    def _label_file(self, name: str, path: Path) -> tuple[Path, LabelFile]:
        check_table_name(name)
        with stage(f"Reading {path}"):
            file = read_labels(path, self._language, name, hints=self._hints)
        self._record(f"user-{name}", file.rows, file.skipped)
        self._sources.records[f"user-{name}"] |= {"layout": file.layout}
        if file.names:
            self._sources.records[f"user-{name}"] |= {"names": digest(file.names)}
        return path, file

    def _corrections(self, path: Path) -> tuple[Path, pd.DataFrame]:
        if CORRECTIONS in self._labels:
            raise InputError(
                f"--corrections writes the table {CORRECTIONS}. Give your label table another name."
            )
        read = partial(read_corrections, path, self._language, self._hints)
        return path, self._read(CORRECTIONS_SOURCE, path, read)

    def _read(self, name: str, path: Path, read: Callable[[], tuple[pd.DataFrame, Skipped]]) -> pd.DataFrame:
        with stage(f"Reading {path}"):
            table, skipped = read()
        self._record(name, table, skipped)
        return table

    def _record(self, name: str, table: pd.DataFrame, skipped: Skipped) -> None:
        """Record a file as the source `name`."""
        cells = table.drop(columns="line")
        self._sources.records[name] = {
            "version": "own file",
            "digest": digest(
                [digest(cells[at : at + 50_000].to_numpy().tolist()) for at in range(0, len(cells), 50_000)]
            ),
            "terms": TERMS_OF_OWN_FILES,
            "shareable": False,
            "rows": len(table),
            "skipped": dict(skipped.counts),
        }

    @staticmethod
    def _skip(path: Path, reason: str, rows: pd.DataFrame) -> None:
        skipped = Skipped(path)
        skipped.add(reason, rows["line"].tolist())
        skipped.warn()


def _is_lexicon(file: LabelFile) -> bool:
    """Say whether a token's labels take more than its lemma or its sense to find."""
    rows = file.rows
    is_particular = (rows["pos"] != "").any() or rows["word"].str.endswith("*").any()
    return file.layout != "table" or bool(is_particular and (rows["sense_id"] == "").all())


def _whole_words(file: LabelFile) -> pd.DataFrame:
    """Return the rows that are not of stems."""
    return file.rows[~file.rows["word"].str.contains("*", regex=False)] if _is_lexicon(file) else file.rows


def _entries(name: str, file: LabelFile) -> pd.DataFrame:
    """Return a lexicon's rows of `lexicon_entries`. "apple" comes before "Apple"."""
    rows = file.rows.sort_values("spelling", key=lambda spellings: spellings != "", kind="stable")
    if file.layout in ("liwc", "nrc"):  # whose own tools ignore case
        rows = rows.assign(spelling="")
    labels = defaultdict[tuple[str, ...], dict[str, None]](dict)
    for *key, label in rows[["word", "spelling", "pos", "condition", "label"]].to_numpy().tolist():
        labels[tuple(key)][label] = None
    entries = pd.DataFrame(
        [(*key, "; ".join(filter(None, own))) for key, own in labels.items()],
        columns=["entry", "spelling", "pos", "condition", "labels"],
    )
    return entries.assign(table=name, layout=file.layout, source=f"user-{name}")


def _labelled_words(entries: pd.DataFrame, words: pd.Series, language: Language) -> pd.DataFrame:
    """Return the label table that a lexicon gives to these words. With `pos`, its labels keep their order."""
    matcher = Matcher(entries, language)
    found = [
        (word, label, language.tag(tag))
        for word in words.tolist()
        for entry in matcher.entries_of_word(word)
        for tag in (entry.pos * (" " not in word)).split() or [""]
        for label in filter(None, entry.labels.split("; "))
    ]
    rows = pd.DataFrame(found, columns=["word", "label", "pos"], dtype="str")
    is_ranked = rows["pos"].notna().any() or entries["layout"].iloc[0] == "usas"
    return rows if is_ranked else rows.drop(columns="pos")
