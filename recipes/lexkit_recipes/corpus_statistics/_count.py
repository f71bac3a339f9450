"""`count`: a matrix of documents by labels, or a vocabulary list."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lexkit import Dataset
from lexkit.dataset._dataset import read_arrow
from lexkit.store._places import StrPath
from lexkit_recipes.annotation._columns import free_name
from lexkit_recipes.corpus_statistics._labels import LISTS, Labels, default_table
from lexkit_recipes.corpus_statistics._tokens import (
    IS_WORD,
    SERIAL,
    Spool,
    Tally,
    Tokens,
    TokenStream,
    values_of,
)

_READABLE = ("lexnames", "sememes", "pos", "morphemes")  # Their labels are words, and need no name.
_FIXED_COLUMNS = 500  # A table with up to this many labels gives the same columns for every corpus.
_CELLS = 5_000_000  # in each part of the matrix
_TOPIC_LEVEL = 2  # Cilin's middle classes are about as broad as lexnames.

# A row for each document or group, and the frequency of each label by the place of that row.
Counts = tuple[pd.DataFrame, pd.Series]


def count(
    tokens: Tokens,
    table: str | None = None,
    *,
    by: str | None = None,
    level: int | None = None,
    dataset: Dataset | StrPath | None = None,
) -> pd.DataFrame:
    """Count labels, with a row for each document or each value of the column `by`, and a column per label.

    `tokens` is a DataFrame from an `Annotator`, or an iterator of them. `table` is the label table to count,
    by default `lexnames` or, in Chinese, `categories`. `level` keeps one level of the categories. If `table`
    is `lemma` or `sense_id`, the result is a vocabulary list instead. Give the `dataset` only if `tokens` has
    lost its `attrs`, as after a merge.
    """
    return pd.concat(count_in_parts(tokens, table, by=by, level=level, dataset=dataset), ignore_index=True)


def count_in_parts(
    tokens: Tokens, table: str | None, *, by: str | None, level: int | None, dataset: Dataset | StrPath | None
) -> Iterator[pd.DataFrame]:
    """Yield the rows of `count` in tables of a bounded size, and at least one table."""
    corpus = TokenStream(tokens, dataset)
    labels, by = Labels(corpus, table, level), None if by is None else corpus.column(by)
    if labels.table in LISTS:
        yield _vocabulary(corpus, labels, by)
        return
    found = set(labels.listed if len(labels.listed) <= _FIXED_COLUMNS else ())
    with Spool() as spool:  # The columns are known only at the end.
        parts = _by_group(corpus, labels, by) if by and by != "document" else _by_document(corpus, labels)
        for rows, cells in parts:
            found.update(cells.index.unique(1))
            spool.append((rows, cells))
        columns = pd.Index(sorted(found), dtype="str")
        for rows, cells in spool:
            yield from _dense(rows, cells, columns, _headings(labels, columns, rows.columns))


def _by_document(corpus: TokenStream, labels: Labels) -> Iterator[Counts]:
    """The last document of a table is held back, since the next table may have more of it."""
    columns, words = ["document", *corpus.metadata], free_name("words", corpus.metadata)
    rows, cells = pd.DataFrame(columns=[*columns, words]), _no_cells()
    for table in corpus:
        serials, found = table[SERIAL], labels.of(table)
        new = table.drop_duplicates(SERIAL).set_index(SERIAL).reindex(columns=columns)
        new[words] = table[IS_WORD].groupby(serials).sum()
        new_cells = found.groupby([serials[found.index].to_numpy(), found.array]).size()
        if len(rows) and rows.index[-1] == new.index[0]:
            new.loc[new.index[0], words] += rows[words].iloc[-1]
            is_open = cells.index.get_level_values(0) == new.index[0]
            new_cells = pd.concat([cells[is_open], new_cells]).groupby(level=[0, 1]).sum()
            rows, cells = rows[:-1], cells[~is_open]
        if len(rows):
            yield rows, cells
        rows, cells = new, new_cells
    yield rows, cells


def _by_group(corpus: TokenStream, labels: Labels, by: str) -> Iterator[Counts]:
    groups, words, frequency = Tally(), Counter[Any](), Counter[tuple[Any, str]]()
    for table in corpus:
        values, found = values_of(table, by), labels.of(table)
        groups.add(table[SERIAL], values)
        words.update(values[table[IS_WORD]].value_counts().to_dict())
        frequency.update(found.groupby([values[found.index], found], sort=False).size().to_dict())
    index = pd.Index(list(groups.documents), dtype=object)
    rows = {
        by: _with_nulls(index),
        free_name("documents", [by]): list(groups.documents.values()),
        free_name("words", [by]): [words[group] for group in index],
    }
    yield pd.DataFrame(rows, index), pd.Series(frequency) if frequency else _no_cells()


def _no_cells() -> pd.Series:
    return pd.Series([], pd.MultiIndex.from_arrays([[], []]), int)


def _with_nulls(values: pd.Index | pd.Series) -> Any:
    return pd.array([None if value == "" else value for value in values])


def _headings(labels: Labels, columns: pd.Index, taken: pd.Index) -> list[str]:
    names = columns if labels.table in _READABLE else labels.names(columns)
    headings = [own if own == name else f"{own} {name}" for own, name in zip(columns, names, strict=True)]
    return [f"{labels.table}={heading}" if heading in taken else heading for heading in headings]


def _dense(
    rows: pd.DataFrame, cells: pd.Series, columns: pd.Index, headings: list[str]
) -> Iterator[pd.DataFrame]:
    down = rows.index.get_indexer(cells.index.get_level_values(0))
    across = columns.get_indexer(cells.index.get_level_values(1))
    step = _CELLS // (len(columns) + 1) + 1
    for start in range(0, max(len(rows), 1), step):
        part = rows.iloc[start : start + step].reset_index(drop=True)
        matrix, inside = np.zeros((len(part), len(columns)), int), (start <= down) & (down < start + step)
        matrix[down[inside] - start, across[inside]] = cells.to_numpy()[inside]
        yield pd.concat([part, pd.DataFrame(matrix, columns=headings)], axis=1)


def _vocabulary(corpus: TokenStream, entries: Labels, by: str | None) -> pd.DataFrame:
    """Return each lemma or sense of each group, the commonest first."""
    topics, tally, votes = _topics(corpus), Tally(), Counter[tuple[Any, str, str]]()
    for table in corpus:
        found = entries.of(table)
        groups = values_of(table, by or "")[found.index]
        tally.add(table[SERIAL][found.index], [groups, found])
        if topics:  # Having none is a vote too, or the auxiliary "will" would get the topic of a rare verb.
            voters = pd.DataFrame({"group": groups, "entry": found})
            voters = voters.join(topics.of(table).rename("topic"), how="left").fillna({"topic": ""})
            votes.update(voters.groupby(list(voters), sort=False).size().to_dict())
    listed = [(*key, frequency, tally.documents[key]) for key, frequency in tally.frequency.items()]
    rows = pd.DataFrame(listed, columns=["group", entries.table, "frequency", "documents"])
    rows = rows.astype({entries.table: "str", "frequency": int, "documents": int})
    if entries.table == "sense_id":
        rows.insert(2, "name", entries.names(rows["sense_id"]))
    if topics:
        winners = {key[:2]: key[2] for key, _ in reversed(votes.most_common())}
        rows["topic"] = pd.array([winners[key] for key in tally.frequency], "str")
        rows["topic_name"] = pd.array(topics.names(rows["topic"]), "str")
    if entries.table == "lemma" and corpus.dataset:
        rows = _with_dictionary_columns(rows, corpus.dataset, entries.translations)
    rows["place"] = pd.factorize(rows["group"])[0]
    rows = rows.sort_values(["place", "frequency", entries.table], ascending=[True, False, True])
    groups, rows = rows["group"], rows.drop(columns=["group", "place"]).reset_index(drop=True)
    if by:
        rows.insert(0, free_name(by, rows.columns), _with_nulls(groups))
    return rows


def _topics(corpus: TokenStream) -> Labels | None:
    if (table := default_table(corpus)) == "lemma":
        return None
    if table != "categories" or not corpus.dataset:
        return Labels(corpus, table)
    levels = corpus.dataset.table(table, ["level"])["level"]
    return Labels(corpus, table, _TOPIC_LEVEL if levels.eq(_TOPIC_LEVEL).any() else None)


def _with_dictionary_columns(
    rows: pd.DataFrame, dataset: Dataset, translations: dict[str, str]
) -> pd.DataFrame:
    words = read_arrow(dataset, "words").to_pandas().filter(["word", "zipf", "pinyin"]).set_index("word")
    words["zipf"] = words["zipf"].astype(float).round(2)
    rows = rows.join(words, on="lemma")
    return rows.assign(translation=rows["lemma"].map(translations).astype("str")) if translations else rows
