"""What is counted: the labels of one table, the lemmas or the senses, with the names that people read."""

from collections.abc import Iterable
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexkit import InputError
from lexkit.dataset._dataset import read_arrow
from lexkit.lexicon._labels import label_names
from lexkit.lexicon._tables import Tables
from lexkit.lexicon._taxonomy import Taxonomies
from lexkit_recipes.annotation._labels import SEPARATOR
from lexkit_recipes.corpus_statistics._tokens import IS_WORD, TokenStream, choices

LISTS = ("lemma", "sense_id")  # They have too many values for a column each.
_TOPICS = ("lexnames", "categories")
_FORMAL = ("pos", "morphemes")
_SMALL = 100  # labels, which can be listed in a message
_TRANSLATIONS = 4


class Labels:
    """`level` keeps one level of the table `categories`."""

    def __init__(self, corpus: TokenStream, table: str | None, level: int | None = None) -> None:
        self.dataset = corpus.dataset
        self.table = default_table(corpus) if table is None else _known_table(corpus, table)
        self.column = corpus.label_columns.get(self.table, self.table)
        self._kept = None if level is None else self._at_level(level)

    def of(self, tokens: pd.DataFrame) -> pd.Series:
        """Return each label of each token, with the token's index."""
        cells = tokens[self.column].astype("str")
        cells = cells[tokens[IS_WORD] if self.table == "lemma" else cells.notna()]
        cells = cells[cells.fillna("") != ""]
        if self.table in LISTS:
            return cells
        lists = pc.split_pattern(pa.array(cells), SEPARATOR)
        places = cells.index.repeat(pc.list_value_length(lists).to_numpy())
        labels = pd.Series(pc.list_flatten(lists), places, "str")
        return labels if self._kept is None else labels[labels.isin(self._kept)]

    @cached_property
    def listed(self) -> set[str]:
        """The labels that the dataset's words have."""
        if not self.dataset or self.table not in self.dataset.label_tables:
            return set()
        return self._kept or set(
            read_arrow(self.dataset, self.table, ["label"])["label"].unique().to_pylist()
        )

    def names(self, labels: Iterable[str]) -> list[str]:
        """A label that has no name is its own."""
        return [self._names.get(label, label) for label in labels]

    def meant_by(self, text: str) -> list[str]:
        """Return the labels that a typed code or name stands for."""
        if not self.dataset:
            return [text]
        tables = Tables(self.dataset.path)
        if self.table == "lemma":
            return [text, tables.spell(text)]
        if self.table == "sense_id":
            if not tables.rows("senses", "sense_id", text):
                raise InputError(f"There is no sense {text!r}. `lexkit show DATASET WORD` lists a word's.")
            return [text]
        taxonomies = Taxonomies(tables)
        try:
            meant = set(taxonomies.parse(f"{self.table}={text}")[1])
        except InputError as error:
            raise InputError(f"{error} {self._choices()}") from None
        # A label that only heads others, such as the lexname `noun`, stands for them.
        below = taxonomies.taxonomy(self.table).with_descendants(meant - self.listed)
        if not (found := (meant | below) & self.listed):
            raise InputError(f"Tokens do not get labels as fine as {text!r}. {self._choices()}")
        return sorted(found)

    def _choices(self) -> str:
        if len(self.listed) <= _SMALL:
            return f"The labels are: {choices(sorted(self.listed))}."
        return f"`lexkit count --table {self.table}` gives the labels of your corpus."

    @cached_property
    def _names(self) -> dict[str, str]:
        if not self.dataset:
            return {}
        if self.table == "lemma":
            return self.translations
        if self.table != "sense_id":
            return label_names(self.dataset).get(self.table, {})
        if not self.dataset.has("synsets"):
            return {}
        senses = self.dataset.table("senses", ["sense_id", "word", "synset"])
        senses = senses.merge(self.dataset.table("synsets", ["synset", "gloss"]))
        return dict(
            zip(senses["sense_id"].tolist(), (senses["word"] + ": " + senses["gloss"]).tolist(), strict=True)
        )

    @cached_property
    def translations(self) -> dict[str, str]:
        """The first few English translations of each word."""
        # A linked wordnet's are the members of all of a word's synsets, and the first few would mislead.
        if not self.dataset or not self.dataset.has("translations") or self.dataset.has("senses"):
            return {}
        rows = read_arrow(self.dataset, "translations").filter(pc.field("language") == "en")
        words = rows.group_by("word", use_threads=False).aggregate([("translation", "list")])
        joined = pc.binary_join(pc.list_slice(words["translation_list"], 0, _TRANSLATIONS), SEPARATOR)
        return dict(zip(words["word"].to_pylist(), joined.to_pylist(), strict=True))

    def _at_level(self, level: int) -> set[str]:
        if self.table != "categories" or not self.dataset:
            raise InputError(
                f"Only a dataset's categories have levels, and not {self.table}. Leave out --level."
            )
        rows = self.dataset.table("categories", ["label", "level"])
        if not (kept := set(rows.loc[rows["level"] == level, "label"].unique())):
            raise InputError(
                f"There is no level {level}. The levels are: {choices(sorted(rows['level'].unique()))}."
            )
        return kept


def default_table(corpus: TokenStream) -> str:
    """Return the table that best says what a text is about."""
    return next((name for name in [*_TOPICS, *corpus.label_columns] if _has_meaning(corpus, name)), "lemma")


def _has_meaning(corpus: TokenStream, table: str) -> bool:
    return table in corpus.label_columns and table not in _FORMAL


def _known_table(corpus: TokenStream, table: str) -> str:
    has_senses = "sense_id" in corpus.columns and (not corpus.dataset or corpus.dataset.has("senses"))
    known = [*corpus.label_columns, *(LISTS if has_senses else ["lemma"])]
    if (name := table.strip().lower()) in known:
        return name
    if not corpus.dataset and table in corpus.columns:  # Only the dataset knows a user's own tables.
        return table
    if corpus.dataset and name in corpus.dataset.label_tables:
        raise InputError(
            f"The tokens have no column {name!r}. Annotate the texts again with {corpus.dataset.path}."
        )
    raise InputError(f"There is no table {table!r}. The tables are: {choices(known)}.")
