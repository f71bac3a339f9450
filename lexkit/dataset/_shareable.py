"""Leaving out of an export all that may not be passed on, and putting open text in its place."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lexkit._errors import InputError
from lexkit.dataset._card import terms_of
from lexkit.dataset._columns import Mask, is_in
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._licences import closed_sources, has_word_list, private_sources
from lexkit.dataset._schema import CORRECTIONS_SOURCE, LEXICON_ENTRIES
from lexkit.progress import warn
from lexkit.store._manifest import Json, digest

Tables = dict[str, pd.DataFrame]

_MORPHEME_MODEL = "morfessor.json"
_DICTIONARY = "user-dictionary"
# Any string has rows in these, so they do not show that a source knows a word.
_COMPUTED = ("morphemes", "morphology", "word_parts")
_ABOUT_SYNSETS = ("senses", "relations", "concept_counts", "tagged_text")
_DRAWN_SETS = ("seen", "unseen")


@dataclass(frozen=True)
class Contents:
    """What an export holds. `predicted` has the tables of predictions, and `files` what lies beside them."""

    tables: Tables
    predicted: Tables
    files: dict[str, bytes]
    sources: dict[str, Json]
    notes: list[str]
    left_out: list[Json] = field(default_factory=list)


def shareable_part(dataset: Dataset, whole: Contents) -> Contents:
    """Return the contents without the rows of closed sources, and what was made from those."""
    if has_word_list(dataset.manifest):
        raise InputError(
            f"{dataset.path} was built with --words, so any part of it gives your list away. Build without "
            "--words or, if you have the right to share the list, export without --shareable."
        )
    if not (closed := closed_sources(whole.sources)):
        return whole
    tables, left_out = _open_rows(dataset, whole.tables, closed)
    gone = _closed_words(dataset, whole.tables, tables)
    words = tables["words"]["word"][~is_in(tables["words"]["word"], gone)]
    if len(gone) and not _is_known(whole.tables["words"]["word"], tables)[words.index].any():
        raise InputError(
            f"Nothing in {dataset.path} may be passed on: all its words come from {', '.join(closed)}, whose "
            "terms forbid it or are not known. If you have the right to share it, export without --shareable."
        )
    private = private_sources(whole.sources)
    notes = [*_public_notes(whole.notes, private), _note(closed, private)]
    only_own = _defined_only_by_user(whole.tables)
    tables["words"] = _without_benchmark(tables, only_own).drop(columns="added_by", errors="ignore")
    notes += _add_stand_ins(dataset, _without_texts_of(only_own, whole.tables, tables), tables)
    tables = {name: _of_words(rows, words) for name, rows in tables.items()}
    if "inflections" in tables:
        tables["inflections"] = _open_inflections(whole.tables, tables, gone)
    if dataset.has("label_names") and "label_names" in tables:
        tables["label_names"] = _recounted(tables, whole.tables)
    if len(gone):
        left_out.append(_entry("words", len(gone), closed))
    # Each table is evidence for the others, so any prediction may have been learnt from closed rows.
    left_out += [_entry(name, len(rows), closed) for name, rows in whole.predicted.items()]
    if whole.predicted:
        warn("the predictions are left out. `lexkit complete` on a Parquet export makes new ones.")
    files = {}
    for name, content in whole.files.items():
        if name == _MORPHEME_MODEL:
            files[name] = _without_words(content, whole.tables, tables)
        else:
            warn(f"{name} is left out, because it may owe something to what may not be passed on.")
    sources = {name: source for name, source in whole.sources.items() if name not in closed}
    return Contents(tables, {}, files, sources, notes, left_out)


def public_entries(left_out: list[Json], dataset: Dataset) -> list[Json]:
    """Return the entries of `left_out` that say nothing of the builder's own files."""
    private = set(private_sources(dataset.manifest["sources"]))
    return [entry for entry in left_out if private.isdisjoint(entry["source"].split(", "))]


def _open_rows(dataset: Dataset, whole: Tables, closed: Mapping[str, str]) -> tuple[Tables, list[Json]]:
    """Return the rows that no closed source gave, and entries for the others."""
    tables, left_out = {}, []
    barred_tables = _barred_tables(dataset, whole, closed)
    for name, rows in whole.items():
        if name in barred_tables:
            left_out.append(_entry(name, len(rows), barred_tables[name]))
            continue
        if "source" in rows:
            barred = is_in(rows["source"], list(closed))
            for source, count in rows.loc[barred, "source"].value_counts().items():
                left_out.append(_entry(name, count, {source: closed[source]}))
            rows = rows[~barred]
        if "senses" in barred_tables and (linked := _is_linked(name, rows, whole["senses"])).any():
            left_out.append(_entry(name, int(linked.sum()), barred_tables["senses"]))
            rows = rows[~linked]
        is_optional = name in (*dataset.label_tables, LEXICON_ENTRIES, "tagged_text")
        if len(rows) or whole[name].empty or not is_optional:
            tables[name] = rows
    return tables, left_out


def _barred_tables(dataset: Dataset, whole: Tables, closed: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Return the closed sources of each table that goes whole, since it cannot say which rows are theirs."""
    barred = {}
    for name, rows in whole.items():
        if name != "words" and "source" not in rows:
            feeding = terms_of(name, dataset.manifest["tables"], dataset.manifest["sources"])
            feeding.pop(CORRECTIONS_SOURCE, None)  # The export has undone them.
            if own := {source: closed[source] for source in feeding if source in closed}:
                barred[name] = own
    if "synsets" in barred:
        barred = dict.fromkeys(_ABOUT_SYNSETS, barred["synsets"]) | barred
    return {name: sources for name, sources in barred.items() if name in whole}


def _is_linked(name: str, rows: pd.DataFrame, senses: pd.DataFrame) -> pd.Series:
    """Mark the rows that reached their word through these senses, and so would give them away."""
    if name in ("lexnames", "translations"):
        return rows["word"].isin(senses["word"])
    if name == "queries":  # which were drawn from the linked glosses
        return rows["word"].isin(senses["word"]) & (rows["source"] == "wordnet")
    return pd.Series("sense_id" in rows and is_in(rows["sense_id"], senses["sense_id"]), rows.index)


def _closed_words(dataset: Dataset, whole: Tables, kept: Tables) -> pd.Series:
    """Return the words that a closed source brought, and no open one has."""
    words = whole["words"]["word"]
    # A file of `--labels` brings only the words that it added: another's absence would tell of its label.
    is_added = whole["words"].reindex(columns=["added_by"])["added_by"].notna().to_numpy()
    entries = dataset.manifest["tables"]
    bringing = {name: rows for name, rows in whole.items() if f"user-{name}" not in entries[name]["sources"]}
    # Taggers' lists hold many words that a build takes only if a dictionary has them.
    untagged = {name: rows for name, rows in kept.items() if name != "pos"}
    is_own = is_in(words, _defined_only_by_user(whole))
    is_open = np.where(is_own, _is_known(words, untagged), _is_known(words, kept))
    return words[is_added | (_is_known(words, bringing) & ~is_open)]


def _defined_only_by_user(whole: Tables) -> pd.Series:
    if (rows := whole.get("definitions")) is None:
        return pd.Series(dtype="str")
    is_own = rows["source"].str.startswith(_DICTIONARY)
    own = rows.loc[is_own, "word"]
    return own[~is_in(own, rows.loc[~is_own, "word"])]


def _without_benchmark(tables: Tables, only_own: pd.Series) -> pd.DataFrame:
    """Unmark the words that the user's definitions put into the benchmark, unless an open query asks."""
    words = tables["words"]
    is_own = is_in(words["word"], only_own)
    if "queries" in tables:
        is_own = is_own & ~is_in(words["word"], tables["queries"]["word"])
    return words.assign(benchmark=words["benchmark"] & ~is_own)


def _without_texts_of(only_own: pd.Series, whole: Tables, kept: Tables) -> Tables:
    """Forget the closed texts of these words, since a stand-in would inherit their split or test set."""
    return whole | {
        name: rows[~is_in(rows["word"], only_own) | rows.index.isin(kept[name].index)]
        for name, rows in whole.items()
        if name in ("definitions", "queries")
    }


def _open_inflections(whole: Tables, kept: Tables, gone: pd.Series) -> pd.DataFrame:
    """A form's lemma and part of speech may be a closed source's, though the table names no source."""
    rows = kept["inflections"]
    is_closed = is_in(rows["lemma"], gone)
    if "pos" in whole:
        lost = whole["pos"].drop(kept["pos"].index) if "pos" in kept else whole["pos"]
        pairs = pd.MultiIndex.from_frame(lost[["word", "label"]])
        is_closed = is_closed | pd.MultiIndex.from_frame(rows[["lemma", "pos"]]).isin(pairs)
    return rows[~is_closed]


def _is_known(words: pd.Series, tables: Tables) -> Mask:
    known = np.zeros(len(words), bool)
    for name, rows in tables.items():
        if name == "queries":
            known |= is_in(words, rows["word"])
        elif "word_id" in rows and name not in ("words", *_COMPUTED):
            known[rows["word_id"].to_numpy()] = True
    return known


def _add_stand_ins(dataset: Dataset, whole: Tables, tables: Tables) -> list[str]:
    """Put open text in place of the definitions and queries that went, and return notes that say so."""
    notes: list[str] = []
    if "definitions" not in tables:
        return notes
    if tables["definitions"].empty and dataset.has("translations") and len(tables["translations"]):
        tables["definitions"] = _glosses_from(tables["translations"], whole["definitions"])
        names = " and ".join(sorted(tables["translations"]["source"].unique()))
        notes.append(
            f"The definitions are the translations of {names}. Each word keeps the split that it had."
        )
    if tables["definitions"].empty:
        warn("No definitions may be passed on, so no reverse dictionary can be trained on this export.")
    lost = whole["queries"].drop(tables["queries"].index) if "queries" in tables else pd.DataFrame()
    if len(lost):
        drawn = _redrawn_queries(lost, tables["definitions"], dataset.manifest.get("seed", 0))
        queries = pd.concat([tables["queries"], drawn], ignore_index=True)
        tables["queries"] = queries.sort_values("test_set", kind="stable")
        notes.append(
            f"{len(lost):,} queries were left out, and {len(drawn):,} of them drawn again from the same "
            "words' remaining definitions. Scores on those sets cannot be compared with the whole dataset's."
        )
    return notes


def _of_words(rows: pd.DataFrame, words: pd.Series) -> pd.DataFrame:
    """Return the rows of these words, which are numbered anew."""
    if "word_id" not in rows:
        return rows
    word_ids = words.index.get_indexer(rows["word_id"]).astype(np.int32)
    return rows.assign(word_id=word_ids)[word_ids >= 0]


def _strings(tables: Tables) -> set[str]:
    """Return the words and their morphemes."""
    pieces = tables["morphemes"]["label"].unique().tolist() if "morphemes" in tables else []
    return {*tables["words"]["word"].tolist(), *pieces}


def _without_words(morpheme_model: bytes, whole: Tables, kept: Tables) -> bytes:
    """Take out the words that went, and the morphs that only they have."""
    if not (strings := _strings(whole) - _strings(kept)):
        return morpheme_model
    model = json.loads(morpheme_model)
    morphs = set(model.get("counts", ()))
    suspects = _found_in(strings, morphs - strings)
    strings |= suspects - _found_in(kept["words"]["word"].tolist(), suspects)
    for part in model.keys() & {"counts", "lexicon"}:
        model[part] = {key: value for key, value in model[part].items() if key not in strings}
    return json.dumps(model, sort_keys=True, separators=(",", ":")).encode()


def _found_in(words: Iterable[str], morphs: set[str]) -> set[str]:
    sizes = set(map(len, morphs))
    return morphs.intersection(
        word[start : start + size]
        for word in words
        for size in sizes
        for start in range(len(word) - size + 1)
    )


def _entry(table: str, rows: int, sources: Mapping[str, str]) -> Json:
    terms = "; ".join(dict.fromkeys(sources.values()))
    return {"table": table, "source": ", ".join(sources), "rows": rows, "terms": terms}


def _public_notes(notes: list[str], private: list[str]) -> list[str]:
    signs = [*private, "label table of the builder's"]
    names = re.compile(rf"\b({'|'.join(map(re.escape, signs))})\b")
    return [note for note in notes if not names.search(note)]


def _note(closed: Mapping[str, str], private: list[str]) -> str:
    names = dict.fromkeys("the builder's own files" if name in private else name for name in closed)
    return (
        f"This is the shareable part of a dataset. It lacks the rows of {' and '.join(names)}, "
        "and the words that came only from there."
    )


def _glosses_from(translations: pd.DataFrame, definitions: pd.DataFrame) -> pd.DataFrame:
    """Return translations as rows of `definitions`. A word keeps its split, or else is trained on."""
    splits = definitions.query("split != 'withheld'").drop_duplicates("word_id").set_index("word_id")["split"]
    rows = translations.rename(columns={"translation": "definition"}).drop_duplicates(
        ["word_id", "definition"]
    )
    rows = rows.assign(split=rows["word_id"].map(splits).astype("str").fillna("train"))
    columns = list(dict.fromkeys([*definitions.columns, "language"]))
    return rows.reindex(columns=columns).astype({name: "str" for name in columns if name not in rows})


def _redrawn_queries(lost: pd.DataFrame, definitions: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Draw a definition for each seen or unseen word of the `lost` queries that still has any."""
    asked = lost.loc[lost["test_set"].isin(_DRAWN_SETS), ["test_set", "word"]].drop_duplicates()
    rows = asked.merge(definitions[["word", "definition", "source"]]).rename(columns={"definition": "query"})
    # A hash, so that no library version and no other word changes a word's choice.
    rows["turn"] = [digest(seed, text) for text in rows["query"].tolist()]
    chosen = rows.sort_values(["word", "turn"]).drop_duplicates(["test_set", "word"])
    return chosen.drop(columns="turn")


def _recounted(tables: Tables, whole: Tables) -> pd.DataFrame:
    """Return `label_names` with new counts of words, and without the labels that no word has any longer."""
    names = tables["label_names"]
    parts = [names[:0]]
    for table, rows in names[names["table"].isin(list(tables))].groupby("table"):
        if len(tables[table]) < len(whole[table]):
            rows = rows.assign(words=_word_counts(rows, _members(tables, table))).query("words > 0")
        parts.append(rows.assign(parent=rows["parent"].where(rows["parent"].isin(rows["label"]))))
    return pd.concat(parts, ignore_index=True)


def _members(tables: Tables, table: str) -> pd.DataFrame:
    """A morpheme counts in its canonical form too."""
    parts = [tables[table]]
    if table == "morphemes" and "morphology" in tables:
        parts.append(tables["morphology"].rename(columns={"canonical": "label"}))
    return pd.concat([rows[["word_id", "label"]] for rows in parts], ignore_index=True)


def _word_counts(names: pd.DataFrame, members: pd.DataFrame) -> pd.Series:
    """Count, for each name, the words that have its label or any below it."""
    parents = names.set_index("label")["parent"]
    members, size = members.drop_duplicates(), -1
    while len(members) > size:
        size = len(members)
        above = members.assign(label=members["label"].map(parents)).dropna()
        members = pd.concat([members, above]).drop_duplicates()
    return names["label"].map(members["label"].value_counts()).fillna(0).astype("int32")
