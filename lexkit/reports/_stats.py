"""How well a dataset's words are labelled, by sources and by predictions. Sets of words are masks."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import regex
from numpy.typing import NDArray

from lexkit.dataset._columns import Mask, is_in
from lexkit.dataset._coverage import coverage_of, covering_tables, overview, rows_per_word
from lexkit.dataset._dataset import Dataset, as_dataset, held_out_figures
from lexkit.dataset._schema import PREDICTED, SPLITS
from lexkit.dataset._sorted import SortedWords
from lexkit.language import Language
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath
from lexkit.text._grammar import CLOSED_CLASSES, by_word, function_words, grammar_of
from lexkit.text._tokenizer import Jieba

SCOPES = {"all": "All words", "benchmark": "Benchmark words"}
REST = "(none)"  # the group of the words that are in no other

_LISTED = 20
_LAST_BIN = 10
_BANDS = {"5 and up": 5, "4 to 5": 4, "3 to 4": 3, "2 to 3": 2, "under 2": 0}
# Morphemes include these so that they concatenate to the word, but they say nothing of it.
_SEPARATOR = r"[\s-]+"
_FUNCTION_TAGS = (*CLOSED_CLASSES, "num", "classifier")
# Numbers, contractions, abbreviations, and one or two letters of an alphabet.
_NO_CONTENT = regex.compile(r"^\P{L}*$|[\d'.]|^[\p{Latin}\p{Greek}\p{Cyrillic}]{1,2}$")

_THRESHOLDS = (0, 0.5, 0.8)
# The groups of a table that is predicted sense by sense, by their keys in the held-out figures.
_SENSE_GROUPS = {
    "words_without_senses": "Words outside the wordnet",
    "usual": "Senses of words with no label",
    "further_senses": "Further senses of labelled words",
}
_METHOD = (
    "No source has the true labels of the predicted words. Each figure is therefore measured on held-out "
    "words: labelled words whose labels were hidden, together with those of their synonyms. They kept only "
    'the evidence that the predicted words have. "Count" is the number of words or senses that were really '
    'predicted. "Likeliest right" is how often the likeliest label of a word or sense is a true one. "F1" is '
    "a mean over words or senses, and counts the likeliest label and every other with a confidence of 0.35 "
    "or more. The other figures count each label separately."
)


@dataclass(frozen=True)
class _WordGroups:
    spelling: pd.Series
    most_frequent_first: NDArray[np.intp]
    is_content: Callable[[int], bool]  # by `word_id`
    benchmark: Mask
    breakdowns: dict[str, dict[str, Mask]]


def stats(dataset: Dataset | StrPath) -> Json:
    """Report how many of a dataset's words have definitions, and labels of each kind.

    The result is what `lexkit stats --json` prints.
    """
    dataset = as_dataset(dataset)
    words = _read_words(dataset)
    tables = {name: _table_stats(dataset, name, words) for name in covering_tables(dataset)}
    for name, predicted in prediction_stats(dataset, words.benchmark).items():
        tables[name]["predicted"] = predicted
    return overview(dataset) | {"tables": tables, "test_sets": _test_sets(dataset, words)}


def _read_words(dataset: Dataset) -> _WordGroups:
    words = dataset.table("words")
    zipf = words["zipf"].to_numpy()
    bands, taken = {}, zipf <= 0
    for band, floor in _BANDS.items():
        bands[band] = (zipf >= floor) & ~taken
        taken = taken | bands[band]
    pos = _groups(dataset, "pos", "label", len(words))
    splits = _groups(dataset, "definitions", "split", len(words))
    breakdowns = {
        "by_frequency": bands,
        "by_pos": dict(sorted(pos.items(), key=lambda group: -np.count_nonzero(group[1]))),
        "by_split": {split: splits[split] for split in SPLITS if split in splits},
    }
    return _WordGroups(
        words["word"],
        np.argsort(-zipf, kind="stable"),
        _content_test(dataset, words["word"], pos),
        words["benchmark"].to_numpy(),
        {name: _with_rest(groups) for name, groups in breakdowns.items()},
    )


def _content_test(dataset: Dataset, words: pd.Series, pos: dict[str, Mask]) -> Callable[[int], bool]:
    """Sources leave out function words and inflected forms on purpose, so their absence tells of no gap."""
    language = Language.of(dataset.language)
    is_left_out = is_in(words, function_words(language))
    for tag in map(language.tag, _FUNCTION_TAGS):
        if tag in pos:
            is_left_out = is_left_out | pos[tag]
    if dataset.has("inflections"):
        rows = dataset.table("inflections", ["form", "lemma"])
        is_left_out = is_left_out | is_in(words, rows["form"][rows["form"] != rows["lemma"]])
    # Chinese has no list of function words, and its dictionaries call many pronouns adjectives.
    jieba = Jieba(dataset, language, SortedWords(pa.array(words))) if language.segmenter == "jieba" else None
    usual_tags = by_word(grammar_of(language).usual_tags)

    def is_content(word_id: int) -> bool:
        word = words.iat[word_id]
        if is_left_out[word_id] or _NO_CONTENT.search(word):
            return False
        return not jieba or usual_tags.get(word, jieba.usual_tag(word)) not in _FUNCTION_TAGS

    return is_content


def _groups(dataset: Dataset, table: str, column: str, size: int) -> dict[str, Mask]:
    """Return the words that have each value of a column."""
    if table not in dataset.tables:
        return {}
    rows = dataset.table(table, ["word_id", column])
    codes, values = pd.factorize(rows[column], sort=True)
    masks = np.zeros((len(values), size), bool)
    masks[codes, rows["word_id"].to_numpy()] = True
    return dict(zip(values, masks, strict=True))


def _with_rest(groups: dict[str, Mask]) -> dict[str, Mask]:
    """Add a group for the words that are in no other, and drop the empty groups."""
    if not groups:
        return {}
    rest = ~np.any(list(groups.values()), axis=0)
    return {name: mask for name, mask in (groups | {REST: rest}).items() if mask.any()}


def _table_stats(dataset: Dataset, name: str, words: _WordGroups) -> Json:
    per_word = rows_per_word(dataset, name)
    covered = per_word > 0
    about_labels: Json = {}
    names = _names(dataset, name)
    if name != "definitions":
        rows = dataset.table(name, ["word_id", "label"])
        per_word, about_labels = _labels(name, rows, names, len(covered))
    if name == "categories":
        levels = dataset.table(name, ["word_id", "label", "level"]).groupby("level")
        about_labels["levels"] = {str(level): _level_stats(rows, names, words) for level, rows in levels}
    return {
        "rows": dataset.manifest["tables"][name]["rows"],
        "sources": dataset.manifest["tables"][name]["sources"],
        "all": _scope_stats(covered, np.ones_like(covered), words),
        "benchmark": _scope_stats(covered, words.benchmark, words),
        "per_word": _distribution(per_word[covered]),
        **about_labels,
    }


def _names(dataset: Dataset, table: str) -> dict[str, str]:
    if not dataset.has("label_names"):
        return {}
    rows = dataset.table("label_names", ["table", "label", "name"])
    own = rows[rows["table"] == table]
    return dict(zip(own["label"].tolist(), own["name"].tolist(), strict=True))


def _level_stats(rows: pd.DataFrame, names: dict[str, str], words: _WordGroups) -> Json:
    per_word, about_labels = _labels("categories", rows, names, len(words.benchmark))
    covered = per_word > 0
    return {
        "rows": len(rows),
        "all": coverage_of(covered, np.ones_like(covered)),
        "benchmark": coverage_of(covered, words.benchmark),
        "per_word": _distribution(per_word[covered]),
        **about_labels,
    }


def _labels(name: str, rows: pd.DataFrame, names: dict[str, str], size: int) -> tuple[NDArray[np.intp], Json]:
    """Return how many distinct labels each word has, and the commonest labels."""
    codes, labels = pd.factorize(rows["label"], sort=True)
    pairs = rows["word_id"].to_numpy(np.int64) * len(labels) + codes
    if name == "morphemes":
        pairs = pairs[~labels.str.fullmatch(_SEPARATOR)[codes]]
    word_ids, codes = np.divmod(pd.unique(pairs), len(labels))
    counts = np.bincount(codes)
    distinct = int(np.count_nonzero(counts))
    commonest = np.argsort(-counts, kind="stable")[: min(_LISTED, distinct)]
    tops = [{"label": labels[code], "words": int(counts[code])} for code in commonest]
    for top in tops:
        if top["label"] in names:
            top["name"] = names[top["label"]]
    return np.bincount(word_ids, minlength=size), {"labels": distinct, "commonest": tops}


def _scope_stats(covered: Mask, scope: Mask, words: _WordGroups) -> Json:
    order = words.most_frequent_first
    uncovered = list(islice(filter(words.is_content, order[(scope & ~covered)[order]]), _LISTED))
    breakdowns = {
        name: {group: coverage_of(covered, scope & mask) for group, mask in groups.items()}
        for name, groups in words.breakdowns.items()
    }
    return coverage_of(covered, scope) | breakdowns | {"uncovered": words.spelling.iloc[uncovered].tolist()}


def _distribution(counts: NDArray[np.intp]) -> Json:
    if not len(counts):
        return {"mean": 0.0, "median": 0.0, "max": 0, "histogram": {}}
    bins = enumerate(np.bincount(np.minimum(counts, _LAST_BIN)).tolist())
    return {
        "mean": float(counts.mean()),
        "median": float(np.median(counts)),
        "max": int(counts.max()),
        "histogram": {f"{n}+" if n == _LAST_BIN else str(n): words for n, words in bins if n},
    }


def _test_sets(dataset: Dataset, words: _WordGroups) -> Json:
    if "queries" not in dataset.tables:
        return {}
    queries = dataset.table("queries", ["test_set", "word"])
    targets = is_in(words.spelling, queries["word"])
    known, candidates = words.spelling[targets], words.spelling[targets & words.benchmark]
    return {
        name: {
            "queries": len(rows),
            "in_words": int(is_in(rows, known).sum()),
            "in_benchmark": int(is_in(rows, candidates).sum()),
        }
        for name, rows in queries.groupby("test_set")["word"]
    }


def prediction_stats(dataset: Dataset, benchmark: Mask) -> Json:
    """Return `accuracy`, `method`, `coverage` and `held_out` for each table that has been completed."""
    if not dataset.has(PREDICTED):
        return {}
    rows, report = dataset.table(PREDICTED, ["word_id", "table", "confidence", "sense_id"]), {}
    for name, held_out in held_out_figures(dataset).items():
        own, is_labelled, coverage = rows[rows["table"] == name], rows_per_word(dataset, name) > 0, {}
        for threshold in _THRESHOLDS:
            covered = is_labelled.copy()
            covered[own["word_id"][own["confidence"] >= threshold]] = True
            coverage[str(threshold)] = {
                "all": coverage_of(covered, np.ones_like(covered)),
                "benchmark": coverage_of(covered, benchmark),
            }
        report[name] = {
            "accuracy": _accuracy(own, is_labelled, held_out),
            "method": _method(held_out),
            "coverage": coverage,
            "held_out": held_out,
        }
    return report


def _accuracy(rows: pd.DataFrame, is_labelled: Mask, held_out: Json) -> list[Json]:
    """Give each group of the words and senses that were predicted its own figures, level by level."""
    items = rows.drop_duplicates(["word_id", "sense_id"])
    names, groups = {"usual": "Words with no label"}, np.full(len(items), "usual")
    if "words_without_senses" in held_out:
        tests = [items["sense_id"].isna(), is_labelled[items["word_id"]]]
        names, groups = _SENSE_GROUPS, np.select(tests, ["words_without_senses", "further_senses"], "usual")
    by_group = {"usual": held_out} | held_out  # In format 2, the outermost figures are the usual group's.
    accuracy = []
    for group, name in names.items():
        if not (count := int(np.count_nonzero(groups == group))):
            continue
        figures = by_group.get(group, {})
        for level, own in figures.get("levels", {None: figures}).items():
            accuracy.append(
                {
                    "group": name,
                    "level": level and int(level),
                    "predicted": count,
                    "held_out_words": own.get("words", 0),
                    "first_right": own.get("first_right"),
                    "f1": own.get("f1"),
                    "sure_precision": own.get("sure", {}).get("precision"),
                }
            )
    return accuracy


def _method(held_out: Json) -> str:
    if "matched" in held_out:
        weighting = (
            "The held-out words are weighted to match the predicted words in group, in frequency band and in "
            f"having a definition. {held_out['matched']:.0%} of the predicted words match ten or more."
        )
    else:
        weighting = (
            "The held-out words are not weighted to match the predicted words, which are rarer. Run lexkit "
            "complete again for figures that are."
        )
        if "words_without_senses" in held_out:
            weighting += " The figures by confidence and by frequency are for senses of words with no label."
    pooling = "The figures by confidence and by frequency count all levels together." * ("levels" in held_out)
    return f"{_METHOD} {weighting} {pooling}".strip()
