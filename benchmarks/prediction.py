"""Hide the labels of some benchmark words from a copy of a dataset, complete it, and score it word by word.

The words are apart from those that `complete` holds out for itself, except in the trial `hownet`.

Usage: python benchmarks/prediction.py data/en [TRIAL...]
"""

import json
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from lexkit import Dataset, Draft, Language, load, write_dataset
from lexkit.dataset._multird import ENGLISH_TESTS
from lexkit.dataset._schema import PREDICTION_TABLES
from lexkit.sources import fetch
from lexkit_recipes import complete
from lexkit_recipes.prediction._figures import HeldOut
from lexkit_recipes.prediction._matrices import best
from printing import print_table, share

WORDS = {"en": 1000, "zh": 2000}  # Hiding an English word hides its many synonyms too.
NEIGHBOURS = 30
OWN_WORDS, TOPICS = 500, 12
UNREAD = ("tagged_text", "concept_counts", "queries", *PREDICTION_TABLES)
# The tables that come from the same rows of a source. A real gap is in all of them.
TWINS = {"lexnames": ["senses", "sememes"], "pos": ["senses", "sememes", "lexnames"]}

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Trial:
    table: str
    tables: Tables  # with the labels hidden
    true: pd.DataFrame  # word and label
    spell: Callable[[str], str] = str  # a label as `true` has it


def last_words(words: pd.Series, count: int) -> list[str]:
    """`complete` takes its own held-out words from the other end of this order."""
    return sorted(set(words), key=lambda word: zlib.crc32(word.encode()))[-count:]


def with_synonyms(tables: Tables, words: list[str]) -> set[str]:
    if (senses := tables.get("senses")) is None:
        return set(words)
    synsets = senses["synset"][senses["word"].isin(words)]
    return {*words, *senses["word"][senses["synset"].isin(synsets)]}


def hiding(tables: Tables, table: str, words: list[str]) -> Tables:
    hidden, names = with_synonyms(tables, words), [table]
    names += TWINS.get(table, []) if "senses" in tables else ["synonym_groups"] * (table == "categories")
    changed = {name: tables[name][~tables[name]["word"].isin(hidden)] for name in names}
    if "senses" in names:
        rows = tables["definitions"]
        changed["definitions"] = rows.assign(sense_id=rows["sense_id"].mask(rows["word"].isin(hidden)))
    return tables | changed


def of_table(table: str, tables: Tables, count: int) -> Trial:
    rows, words = tables[table], tables["words"]
    chosen = last_words(rows["word"][rows["word"].isin(words["word"][words["benchmark"]])], count)
    return Trial(table, hiding(tables, table, chosen), rows[rows["word"].isin(chosen)])


def of_hownet(tables: Tables, count: int) -> Trial:
    """The paper's test words have HowNet's own sememes, by their English halves."""
    folder = fetch("multird-tests")
    entries = [row for file in ENGLISH_TESTS.values() for row in json.loads((folder / file).read_bytes())]
    true = pd.DataFrame(entries).explode("sememes").dropna(subset="sememes")
    true = true.assign(label=true["sememes"].map(english_half)).astype({"word": "str"})
    return Trial("sememes", hiding(tables, "sememes", true["word"].tolist()), true, english_half)


def english_half(label: str) -> str:
    return label.partition("|")[0].lower().replace("_", " ")


def of_topics(tables: Tables, count: int) -> Trial:
    """Make a small table like a user's from WordNet's largest topic domains, and take those links away."""
    links = tables["relations"]
    topics = links[links["relation"] == "topic_domain"]
    topics = topics[topics["target"].isin(topics["target"].value_counts().index[:TOPICS])]
    rows = tables["senses"].merge(topics[["synset", "target"]]).rename(columns={"target": "label"})
    rows = rows[["word", "label"]].assign(source="wordnet")
    chosen = last_words(rows["word"], count)
    given = last_words(rows["word"][~rows["word"].isin(with_synonyms(tables, chosen))], OWN_WORDS)
    changed = {
        "topics": rows[rows["word"].isin(given)],
        "relations": links[~links["relation"].str.endswith("topic_domain")],
    }
    return Trial("topics", tables | changed, rows[rows["word"].isin(chosen)])


def completed(trial: Trial, language: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch:
        dataset = write_dataset(Draft(language, trial.tables), Path(scratch, "data"))
        return complete(dataset, [trial.table]).predictions()


def nearest_words(trial: Trial, language: Language) -> pd.DataFrame:
    """The baseline: a vote of the nearest words by TF-IDF of definitions and spelling."""
    rows = trial.tables[trial.table].drop_duplicates(["word", "label"])
    (owners, known), (places, labels) = pd.factorize(rows["word"]), pd.factorize(rows["label"])
    asked = trial.true["word"].unique().tolist()
    words = [*known, *asked]
    texts = (
        trial.tables["definitions"].groupby("word")["definition"].agg(" ".join).reindex(words, fill_value="")
    )
    by_characters = {"analyzer": "char", "ngram_range": (1, 2)} if language.segmenter else {}
    parts = [
        TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **by_characters).fit_transform(texts),
        TfidfVectorizer(
            analyzer="char_wb", ngram_range=(1, 2) if language.segmenter else (3, 5), dtype=np.float32
        ).fit_transform(words),
    ]
    vectors = normalize(sparse.hstack(parts, "csr"))
    weights = normalize(
        best(vectors[len(known) :], vectors[: len(known)].T.tocsr(), NEIGHBOURS).power(3), "l1"
    )
    votes = (weights @ sparse.csr_matrix((np.ones(len(rows)), (owners, places)))).tocoo()
    return pd.DataFrame(
        {"word": np.array(asked)[votes.row], "label": labels[votes.col], "confidence": votes.data}
    )


def judged(trial: Trial, predicted: pd.DataFrame) -> HeldOut:
    """A word gets each label with the greatest confidence that any of its senses has for it."""
    examples = (
        trial.tables["words"]
        .set_index("word", drop=False)
        .loc[trial.true["word"].unique()]
        .rename_axis("row")
        .assign(weight=1.0)
    )
    table = trial.tables[trial.table]
    levels = pd.concat([table, trial.true]).groupby("label")["level"].first() if "level" in table else None
    predicted = predicted[predicted["word"].isin(examples["word"])].sort_values(
        "confidence", ascending=False, kind="stable"
    )
    both = [
        predicted.assign(label=predicted["label"].map(trial.spell))[["word", "label", "confidence"]],
        trial.true[["word", "label"]],
    ]
    both = [rows.drop_duplicates(["word", "label"]).rename(columns={"word": "row"}) for rows in both]
    return HeldOut(
        examples, *(rows.assign(level=0 if levels is None else rows["label"].map(levels)) for rows in both)
    )


def trials(dataset: Dataset) -> dict[str, Callable[[Tables, int], Trial]]:
    found = {name: partial(of_table, name) for name in dataset.label_tables if name != "morphemes"}
    return found | ({"hownet": of_hownet, "topics": of_topics} if dataset.has("senses") else {})


def sure(figures: dict) -> str:
    return f"{figures['precision']:.0%} of {figures['predictions']:,}" if figures["predictions"] else ""


def worst_band(report: dict) -> str:
    bands = [own for own in report.get("by_frequency", {}).values() if own["predictions"]]
    return sure(min(bands, key=lambda own: own["precision"])) if bands else ""


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("names", nargs=-1)
def main(folder: Path, names: tuple[str, ...]) -> None:
    dataset = load(folder)
    tables = {name: dataset.table(name) for name in dataset.tables if name not in UNREAD}
    for name in names or trials(dataset):
        trial = trials(dataset)[name](tables, WORDS[dataset.language])
        ours = judged(trial, completed(trial, dataset.language)).report()
        plain = judged(trial, nearest_words(trial, Language.of(dataset.language))).report()
        title = f"{Language.of(dataset.language).name} {name}"
        parts = {title: (plain, ours)}
        if "levels" in ours:
            parts[f"{title}, level 2"] = plain["levels"]["2"], ours["levels"]["2"]
        rows = [
            [
                part,
                f"{own['words']:,}",
                *(f"{share(each['f1'], 2)}, {share(each['first_right'], 2)}" for each in (base, own)),
                sure(own["sure"]),
                worst_band(own),
            ]
            for part, (base, own) in parts.items()
        ]
        header = ["Nearest words: F1, first label right", "`complete`", "Right at confidence .8 or more"]
        print_table(["Table", "Words", *header, "In the worst frequency band"], rows)


if __name__ == "__main__":
    main()
