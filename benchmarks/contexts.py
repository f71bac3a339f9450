"""Measure choosing by context in French, Spanish or Chinese: python benchmarks/contexts.py data/fr

The text is the dev file of UD French-GSD, Spanish-GSD or Chinese-GSDSimp (CC BY-SA 4.0). Each
sentence is labelled alone, from its raw text. The baseline is the dataset's first sense, or first level-4
Cilin category by code, for the predicted lemma and tag. A token that is split, joined into a term or given
another lemma counts for both. A cell with several categories earns its share of a point.

contexts/*.tsv hold 100 dev and 200 test tokens a language, model-labelled before any output was seen, with
every right candidate. The treebank's sentences were shuffled, and a third went to dev. Nouns and verbs were
then drawn at random, at most three a lemma in a split, if their gold lemma had at most ten candidates, in two
or more lexnames or categories. The model saw 18 tokens on each side, and the candidates in shuffled order. A
token with no right candidate was replaced: 38 in French, 39 in Spanish and 23 in Chinese.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import lexkit
from lexkit.sources import fetch
from printing import print_table, share

LABELS = Path(__file__).with_suffix("")
RESAMPLES = 10_000


def read_treebank(file: Path) -> Iterator[tuple[tuple[str, int], tuple[str, int, int]]]:
    """Yield each word's sentence id and number, with the sentence's text and the word's span in it."""
    for block in file.read_text("utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        comments = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("# ") and " = " in line)
        text, end, last = comments["text"], 0, 0
        for number, form, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
            ids = number.split("-")
            if "." in number or int(ids[0]) <= last:  # the parts of a contraction share its span
                continue
            start = text.index(form, end)
            end, last = start + len(form), int(ids[-1])
            for word in range(int(ids[0]), last + 1):
                yield (comments["sent_id"], word), (text, start, end)


def predict(
    dataset: lexkit.Dataset, gold: pd.DataFrame, treebank: Path, senses: "lexkit.Disambiguator | None"
) -> pd.DataFrame:
    """Return the row of `annotate` that most overlaps each labelled token."""
    spans = dict(read_treebank(treebank))
    keys = list(zip(gold["sent_id"], gold["token"], strict=True))
    texts = {spans[key][0] for key in keys}
    tables = {text: lexkit.annotate(dataset, text, senses=senses) for text in texts}
    rows = []
    for text, start, end in (spans[key] for key in keys):
        table = tables[text]
        overlap = table["end"].clip(upper=end) - table["start"].clip(lower=start)
        rows.append(table.loc[overlap.idxmax()])
    return pd.DataFrame(rows, index=gold.index)


def share_right(choices: pd.Series, right: pd.Series) -> pd.Series:
    """A choice is one label, a list of labels or null."""
    each = choices.explode()
    hits = pd.Series([label in right[row] for row, label in each.items()], index=each.index)
    return hits.groupby(level=0).mean()


def score_senses(
    dataset: lexkit.Dataset, found: pd.DataFrame, right: pd.Series
) -> dict[str, list[pd.Series]]:
    senses = dataset.table("senses").sort_values("rank", kind="stable")
    firsts = senses.drop_duplicates(["word", "pos"])[["word", "pos", "synset"]]
    first = found.merge(firsts, how="left", left_on=["lemma", "pos"], right_on=["word", "pos"])["synset"]
    chosen = found["sense_id"].map(senses.set_index("sense_id")["synset"])
    lexname = dataset.table("synsets").set_index("synset")["lexname"]
    lexnames = right.map(lambda synsets: set(lexname[synsets]))
    return {
        "sense": [share_right(synsets, right) for synsets in (chosen, first)],
        "lexname": [share_right(synsets.map(lexname), lexnames) for synsets in (chosen, first)],
    }


def score_categories(
    dataset: lexkit.Dataset, found: pd.DataFrame, right: pd.Series
) -> dict[str, list[pd.Series]]:
    known = set(dataset.table("categories").query("level == 4")["label"])

    def finest(table: pd.DataFrame) -> pd.Series:
        cells = table["categories"].fillna("").str.split("; ")
        return cells.map(lambda labels: [label for label in labels if label in known])

    words = pd.DataFrame({"word": found["lemma"], "pos": found["pos"]})
    first = finest(lexkit.annotate(dataset, words)).map(lambda labels: sorted(labels)[:1])
    return {"category": [share_right(labels, right) for labels in (finest(found), first)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=lexkit.load)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--senses", type=Path, metavar="RUN")
    options = parser.parse_args()
    dataset = options.dataset
    labels = LABELS / f"{dataset.language}.tsv"
    if not labels.exists():
        parser.error("Only French, Spanish and Chinese have labels.")
    gold = pd.read_csv(labels, sep="\t", keep_default_na=False)
    gold = gold[gold["split"] == options.split].reset_index(drop=True)
    senses = lexkit.Disambiguator(options.senses) if options.senses else None
    treebank = next(fetch(f"ud-{dataset.language}").glob("*.conllu"))
    found = predict(dataset, gold, treebank, senses)
    score = score_senses if dataset.has("senses") else score_categories
    language, chooser = lexkit.Language.of(dataset.language).name, "`--senses`" if senses else "default"
    for name, (chosen, first) in score(dataset, found, gold["right"].str.split()).items():
        gains = (chosen - first).to_numpy()
        means = np.random.default_rng(0).choice(gains, (RESAMPLES, len(gains))).mean(axis=1)
        low, high = np.quantile(means, [0.025, 0.975])
        cells = [len(gold), share(first.mean()), share(chosen.mean()), f"{low:+.3f} to {high:+.3f}"]
        header = ["Language", "Chooser", "Label", "Tokens", "The first", "lexkit", "95% interval of the gain"]
        print_table(header, [[language, chooser, name, *cells]])


if __name__ == "__main__":
    main()
