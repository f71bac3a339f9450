"""What any model learns from: a dataset's words, labels and definitions, and the links between its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit import Dataset, InputError, Language, safe_splits
from lexkit.lexicon._graph import HYPERNYMS, SynsetGraph
from lexkit.lexicon._labels import SENSE_TABLES, label_names, sense_labels, word_labels
from lexkit.lexicon._word_parts import LIKELY
from lexkit.progress import warn
from lexkit.text._lemmatizer import lemmas_by_form
from lexkit_model.arrays import Floats, Indices, Mask, Rows
from lexkit_model.reverse._glosses import Glosses, TermIndex, phrase_terms
from lexkit_model.reverse._scoring import Pairs, query_pairs
from lexkit_model.reverse._word_parts import WordParts
from lexkit_model.reverse._words import (
    CandidateWords,
    Channel,
    ContentWords,
    LabelRows,
    PredictedLabels,
    SenseLabels,
    channel_of,
)

_SHOWN_CONFIDENCE = 0.5

_RELATIONS = {
    "hypernyms": HYPERNYMS,
    "hyponyms": ("hyponym",),
    "antonyms": ("antonym",),
    "derivations": ("derivation", "pertainym", "attribute"),
    "similar": ("similar_to", "also_see", "verb_group"),
}
_USAGES = {
    "idiom": "idiom",
    "informal": "slang|informal|colloquial|Internet|neologism",
    "dated": "obsolete|archaic|dated|rare|dialect|historical",
}
_RECENT = "wiktionary-en-2026"  # It defines only what the older dictionaries lack.
_GRAMMATICAL = 6.0  # the Zipf frequency of the small words that tell a saying from a term
_MENTIONS = 20  # words that count, of each gloss


@dataclass(frozen=True)
class ReverseData:
    dataset: Dataset
    lexicon: CandidateWords
    glosses: Glosses
    masked: list[str]  # each gloss with its headword hidden, which is how models read it
    withheld: Mask  # the glosses that give away held-out text, whether of a test or of dev
    train_rows: Indices  # the glosses that `train` holds
    dev_rows: Indices
    train: Pairs
    dev: dict[str, Pairs]
    queries: dict[str, list[str]]  # the columns of that table

    @classmethod
    def of(cls, dataset: Dataset, channels: Sequence[str], min_confidence: float = 1) -> Self:
        lexicon = lexicon_of(dataset, list(map(channel_of, channels)), min_confidence)
        rows = dataset.table("definitions", ["word_id", "word", "definition", "pos", "sense_id", "split"])
        queries = dataset.table("queries", ["test_set", "word", "query", "source", "kind"]).fillna("")
        words, texts = rows["word"].tolist(), rows["definition"].tolist()
        ids = rows["word_id"].to_numpy(np.int64)
        # Formats 1 and 2 mark no row as withheld, and no format says which rows reveal a test.
        senses = {"senses": dataset.table("senses", ["sense_id", "synset"])} if dataset.has("senses") else {}
        safe = safe_splits({"definitions": rows, "queries": queries, **senses})
        hidden = safe["reveals_test"].to_numpy(copy=True)
        withheld = (safe["split"] == "withheld").to_numpy()
        train_rows, dev_rows = (
            np.flatnonzero(lexicon.benchmark[ids] & (safe["split"] == split)) for split in ("train", "dev")
        )
        if not len(train_rows):
            raise InputError(f"{dataset.path} has no training definition of a benchmark word.")
        masked = [lexicon.language.mask(text, word) for word, text in zip(words, texts, strict=True)]
        index = TermIndex.of(phrase_terms, masked, counted=~hidden)
        tags = rows["pos"].fillna("").tolist()
        glosses = Glosses.of(ids, len(lexicon.words), texts, tags, hidden, index, _notes(dataset))
        train, definitions = (
            Pairs([words[row] for row in chosen], [masked[row] for row in chosen])
            for chosen in (train_rows, dev_rows)
        )
        columns = queries.to_dict("list")
        dev = {
            "dev definitions": definitions,
            "dev descriptions": query_pairs(columns, lexicon.language).get("dev"),
        }
        present = {name: pairs for name, pairs in dev.items() if pairs}
        return cls(dataset, lexicon, glosses, masked, withheld, train_rows, dev_rows, train, present, columns)


def _notes(dataset: Dataset) -> dict[str, list[str]]:
    rows = dataset.table("definitions", ["usage", "language"]).fillna("")
    rows.loc[rows["language"] == dataset.language, "language"] = ""
    notes = {name: column.tolist() for name, column in rows.items()}
    return notes | {"spelling": _spellings(dataset)}


def _spellings(dataset: Dataset) -> list[str]:
    """Return each gloss's word as it is written in that sense. A plain one is empty, except in German."""
    language, words = Language.of(dataset.language), dataset.table("words", ["word", "display"])
    senses = dataset.table("definitions", ["word_id", "word", "pos", "spelling"])
    display = words["display"].fillna(words["word"]).take(senses["word_id"]).set_axis(senses.index)
    written = senses["spelling"].fillna(display)
    if language.capitalises_nouns:
        return list(map(language.written, written.tolist(), senses["pos"].fillna("").tolist()))
    return list(written.where(written != senses["word"], "").tolist())


def lexicon_of(dataset: Dataset, channels: Sequence[Channel], min_confidence: float = 1) -> CandidateWords:
    words = dataset.table("words", ["word", "benchmark", "zipf"])
    benchmark, zipf = words["benchmark"].to_numpy(copy=True), words["zipf"].to_numpy(copy=True)
    learnt, thresholds = {}, {}
    if min_confidence < 1:
        dataset.check_completed(channel.table for channel in channels)
        thresholds = dict.fromkeys(dataset.completed_tables, min_confidence)
    for channel in channels:
        if (labels := _channel_labels(dataset, channel, benchmark, thresholds.get(channel.table))).labels:
            learnt[channel] = labels
        else:
            warn(f"{channel.table} is left out: no label has {channel.min_words} benchmark words.")
    tables = {name: _in_order(dataset, name, len(words)) for name in dataset.label_tables}
    language = Language.of(dataset.language)
    return CandidateWords(
        language, words["word"].tolist(), benchmark, zipf, learnt, tables, label_names(dataset)
    )


def predictions_of(dataset: Dataset) -> PredictedLabels:
    """Keep those that are likelier right than wrong, each once for a word, the surest first."""
    rows = dataset.predictions(_SHOWN_CONFIDENCE)
    rows = rows.sort_values(["word_id", "confidence"], ascending=[True, False])
    rows = rows.drop_duplicates(["word_id", "table", "label"])
    pairs = rows.groupby(["table", "label"])
    words = dataset.manifest["tables"]["words"]["rows"]
    by_word = Rows.of_pairs(rows["word_id"].to_numpy(), pairs.ngroup().to_numpy(), words)
    return PredictedLabels(pairs.size().index.tolist(), by_word, rows["confidence"].to_numpy())


def word_parts_of(dataset: Dataset) -> WordParts:
    rows = dataset.table("word_parts").query(f"confidence >= {LIKELY}")
    columns = rows[["surface", "canonical", "kind", "meaning"]]
    places = columns.groupby(list(columns), dropna=False, sort=False).ngroup().to_numpy()
    parts = columns.drop_duplicates().to_json(orient="values", force_ascii=False)
    word_ids = rows["word_id"].to_numpy()
    confidence = np.zeros(dataset.manifest["tables"]["words"]["rows"], np.float32)
    confidence[word_ids] = rows["confidence"]
    return WordParts(parts.encode(), Rows.of_pairs(word_ids, places, len(confidence)), confidence)


def sense_labels_of(data: ReverseData) -> SenseLabels:
    sense, tables = ["word_id", "sense_id"], {}
    glosses = data.dataset.table("definitions", sense)
    senses = glosses.assign(gloss=range(len(glosses))).dropna()
    for name in filter(data.lexicon.tables.get, SENSE_TABLES):
        places = {label: place for place, label in enumerate(data.lexicon.tables[name].labels)}
        pairs = senses.merge(sense_labels(data.dataset, name), on=sense)
        if len(pairs := pairs[pairs["label"].isin(places)]):
            labels = pairs["label"].map(places).to_numpy()
            tables[name] = Rows.of_pairs(pairs["gloss"].to_numpy(), labels, len(glosses))
    return SenseLabels(tables)


def _in_order(dataset: Dataset, name: str, words: int) -> LabelRows:
    rows = word_labels(dataset, name)
    places, labels = pd.factorize(rows["label"], sort=True)
    by_word = Rows.of_pairs(rows["word_id"].to_numpy(), places, words)
    return LabelRows(labels.tolist(), by_word, np.ones(len(labels), np.float32))


def _channel_labels(
    dataset: Dataset, channel: Channel, benchmark: Mask, threshold: float | None
) -> LabelRows:
    """Keep the labels that training can learn, which are those of the benchmark words."""
    # A label that was predicted from a definition would carry it into the tests, or show that it is withheld.
    table = dataset.label_matrix(channel.table, min_confidence=threshold, glosses=False)
    keep = np.flatnonzero(table.matrix[benchmark].sum(0) >= channel.min_words)
    matrix, labels = table.matrix[:, keep], [table.labels[index] for index in keep]
    weights = np.ones(len(labels), np.float32)
    if channel.level_decay != 1:  # the weights of equation 12
        levels = dataset.table(channel.table).groupby("label")["level"].first()[labels].to_numpy()
        weights *= channel.level_decay ** (levels - 1)
    return LabelRows(labels, Rows(matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)), weights)


def content_words_of(data: ReverseData) -> ContentWords:
    lemmas = lemmas_by_form(data.dataset).sort_index()
    lemmas = lemmas[[" " not in form for form in lemmas.index]]
    ids = data.lexicon.ids_of(lemmas.tolist())
    return ContentWords(data.lexicon, dict(zip(lemmas.index, ids.tolist(), strict=True)))


def mentioned_words(data: ReverseData, content_words: ContentWords) -> Rows:
    """Return the content words of each gloss, but for its own headword."""
    has_content = (content_words.weights > 0).tolist()
    ids = {
        text: [word for word in content_words.word_ids(text) if has_content[word]]
        for text in set(data.masked)
    }
    owned = zip(data.glosses.word_ids.tolist(), data.masked, strict=True)
    return Rows.of([[word for word in ids[text][:_MENTIONS] if word != own] for own, text in owned])


def relatives_of(dataset: Dataset, words: int) -> dict[str, Rows]:
    """Synonyms share a synset or a line of a thesaurus. The others come from the synsets' relations."""
    synonyms, related = sparse.csr_array((words, words), dtype=bool), {}
    if dataset.has("synonym_groups"):
        lines = dataset.table("synonym_groups").query("mark == '='")
        members = _members(lines["word_id"], pd.factorize(lines["group"])[0], (words, len(lines)))
        synonyms += members @ members.T
    if dataset.has("senses"):
        senses = dataset.table("senses", ["word_id", "synset"])
        places, synsets = pd.factorize(senses["synset"])
        members = _members(senses["word_id"], places, (words, len(synsets)))
        synonyms += members @ members.T
        if dataset.has("relations"):
            graph = SynsetGraph.of(dataset, synsets)
            for kind, names in _RELATIONS.items():
                related[kind] = members @ graph.links(names).astype(bool) @ members.T
            related["direct antonyms"] = _direct_antonyms(dataset, related["antonyms"])
    return {kind: _rows(matrix) for kind, matrix in ({"synonyms": synonyms} | related).items()}


def _direct_antonyms(dataset: Dataset, by_synset: sparse.csr_array) -> sparse.csr_array:
    """Return the pairs that a dictionary names, where a wordnet's other links only join their synsets."""
    index = pd.Index(dataset.table("words", ["word"])["word"])

    def paired(words: pd.Series, others: pd.Series) -> sparse.csr_array:
        rows, columns = index.get_indexer(words), index.get_indexer(others)
        known = (rows >= 0) & (columns >= 0)
        return _members(rows[known], columns[known], by_synset.shape)

    rows = dataset.table("relations", ["relation", "word", "target_word"]).query("relation == 'antonym'")
    for end in ("word", "target_word"):
        rows = rows.assign(**{end: [cell.split("; ") for cell in rows[end].fillna("")]}).explode(end)
    pairs = paired(rows["word"], rows["target_word"]).multiply(by_synset)  # A linked wordnet names English's.
    if dataset.has("antonyms") and "antonyms" not in dataset.label_tables:
        rows = dataset.table("antonyms")
        pairs += paired(rows["word"], rows["antonym"])
    return pairs + pairs.T


def _members(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def _rows(matrix: sparse.csr_array) -> Rows:
    words, others = matrix.nonzero()
    return Rows.of_pairs(words[words != others], others[words != others], matrix.shape[0])


def gloss_traits_of(data: ReverseData) -> dict[str, Mask]:
    """Mark the glosses of each kind that there is. Frequencies underrate new words, and miss idioms."""
    rows = data.dataset.table("definitions", ["usage", "source"]).fillna("")
    marks = {name: rows["usage"].str.contains(labels).to_numpy() for name, labels in _USAGES.items()}
    marks["recent"] = (rows["source"] == _RECENT).to_numpy()
    lexicon = data.lexicon
    grammatical = {lexicon.words[word] for word in np.flatnonzero(lexicon.zipf >= _GRAMMATICAL)}
    sayings = np.array([" " in word and not grammatical.isdisjoint(word.split()) for word in lexicon.words])
    marks["saying"] = sayings[data.glosses.word_ids]
    marks["new word"] = (
        marks["recent"] & np.array([word.isalpha() for word in lexicon.words])[data.glosses.word_ids]
    )
    return {name: own for name, own in marks.items() if own[~data.glosses.unseen].any()}


def traits_of(data: ReverseData, content_words: ContentWords, gloss_words: Rows) -> dict[str, Floats]:
    """None tells whether a word has a gloss of its own."""
    lexicon = data.lexicon
    mentions = gloss_words.take(np.flatnonzero(~data.glosses.unseen))[1]
    traits = {
        "zipf": lexicon.zipf.clip(max=5.5),  # past that, frequent words are not asked for more
        "benchmark": lexicon.benchmark,
        "mentions": np.log1p(np.bincount(mentions, minlength=len(lexicon.words))),
        "phrase": [not word.isalpha() for word in lexicon.words],
        "length": np.log([len(word) or 1 for word in lexicon.words]),
        "inflected": [word in content_words.lemmas for word in lexicon.words],
    }
    return {name: np.asarray(values, np.float16) for name, values in traits.items()}
