"""Score lexnames and senses from raw text: python benchmarks/lexnames.py data/en [SET]... [--senses RUN]

A set is one of these:

dev   Every tenth fully tagged document of SemCor. A copy of the dataset is made that lacks those documents,
      and their share of WordNet's counts. A run of `--senses` may still have learnt from them.
test  The five standard sets. Score them only when the settings are fixed.
FILE  A .conllulex file of STREUSLE, whose web reviews have lexnames and no senses. They too are first
      taken out of a copy of the dataset.

A word's answer is that of our token which holds its first character. The first sense is that of our lemma
with our part of speech. A cell with several lexnames earns its share of a point.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import lexkit
from lexkit_model.senses import Disambiguator
from lexkit_model.senses._evaluate import written_out
from lexkit_recipes import annotate
from printing import print_table, share

BANDS = {"below .4": 0, ".4 to .6": 0.4, ".6 to .8": 0.6, ".8 or more": 0.8}
TITLES = {"dev": "Held-out SemCor", "test": "The five standard sets"}
STREUSLE_NAMES = {"noun.naturalobject": "noun.object", "noun.other": "noun.Tops"}


def tagged_documents(rows, senses):
    """Yield each document's text, and its words that have senses. SemCor tags a name as its kind."""
    lexnames = senses.set_index("sense_id")["lexname"].to_dict()
    for _, tokens in rows.groupby(["corpus", "document"]):
        text, starts = written_out(tokens)
        gold = tokens.assign(start=starts).dropna(subset="senses")
        keys = gold["senses"].str.split()
        is_name = (gold["tag"] == "NNP") & gold["lemma"].isin(["person", "location", "group"])
        labels = keys.map(lambda own: {lexnames[key] for key in own if key in lexnames})
        labels = labels.mask(is_name, gold["lemma"].map(lambda kind: {f"noun.{kind}"}))
        kinds = gold["pos"].mask(is_name, "name")
        gold = pd.DataFrame({"start": gold["start"], "kind": kinds, "keys": keys, "labels": labels})
        yield text, gold[gold["labels"].map(bool)]


def streusle_documents(file):
    """Yield each review's text, and the first word of each expression that has a lexname."""
    for review in file.read_text("utf-8").split("# newdoc")[1:]:
        text, at, gold = "", 0, []
        for line in review.splitlines():
            fields = line.split("\t")
            if line.startswith("# text = "):
                at = len(text)
                text += line.removeprefix("# text = ") + "\n"
            elif fields[0].isdigit():
                at = text.index(fields[1], at)
                if fields[13][:2] in ("n.", "v."):
                    pos = "noun" if fields[13][0] == "n" else "verb"
                    label = pos + fields[13][1:].lower()
                    kind = "name" if fields[3] == "PROPN" else pos
                    gold.append((at, kind, None, {STREUSLE_NAMES.get(label, label)}))
                at += len(fields[1])
        if gold:
            yield text, pd.DataFrame(gold, columns=["start", "kind", "keys", "labels"])


def held_out(dataset, folder):
    """Return a copy of the dataset that knows nothing of some documents, and their rows."""
    tagged, senses = dataset.table("tagged_text"), dataset.table("senses")
    semcor = tagged[tagged["corpus"] == "semcor"]
    adjectives = semcor.loc[semcor["pos"] == "adj", "document"].value_counts().sort_index()
    is_held = tagged["document"].isin(adjectives.index[adjectives > 20][5::10])
    uses = tagged.loc[is_held, "senses"].str.split().explode().value_counts()
    senses["count"] = (senses["count"] - senses["sense_id"].map(uses).fillna(0)).clip(lower=0).astype("int32")
    # WordNet's ranks follow the counts, so those of the words in these documents are drawn again.
    words = [senses["word_id"], senses["pos"]]
    drawn = (
        (senses["count"] + np.random.default_rng(0).random(len(senses))).groupby(words).rank(ascending=False)
    )
    is_used = senses["sense_id"].isin(uses.index).groupby(words).transform("any")
    senses["rank"] = senses["rank"].mask(is_used, drawn).astype("int16")
    return changed(dataset, folder, tagged_text=tagged[~is_held], senses=senses), tagged[is_held]


def without_reviews(dataset, folder):
    """The web treebank that the tagger learns from holds STREUSLE's very reviews."""
    tagged = dataset.table("tagged_text")
    is_review = tagged["document"].str.startswith("reviews-")
    return changed(dataset, folder, tagged_text=tagged[~is_review]) if is_review.any() else dataset


def changed(dataset, folder, **tables):
    return lexkit.extend_dataset(shutil.copytree(dataset.path, folder), tables, {})


def scored(dataset, documents, chooser):
    """Return a row for each gold word, with what our choice and the first sense earn there."""
    pairs = []
    for text, gold in documents:
        ours = annotate(dataset, text, senses=chooser)
        ours = ours.take(np.searchsorted(ours["end"], gold["start"], "right").clip(max=len(ours) - 1))
        pairs.append(gold.join(ours.drop(columns="start").set_axis(gold.index)))
    rows = pd.concat(pairs, ignore_index=True)
    senses = dataset.table("senses").sort_values("rank").drop_duplicates(["word", "pos"])
    first = rows[["lemma", "tag"]].merge(senses, "left", left_on=["lemma", "tag"], right_on=["word", "pos"])
    rows = rows.reindex(columns=rows.columns.union(["sense_id", "sense_confidence"]))
    return rows.assign(
        lexname=list(map(credit, rows["lexnames"], rows["labels"])),
        first_lexname=list(map(credit, first["lexname"], rows["labels"])),
        sense=list(map(credit, rows["sense_id"], rows["keys"])),
        first_sense=list(map(credit, first["sense_id"], rows["keys"])),
    )


def credit(cell, right):
    if right is None:
        return np.nan
    answers = cell.split(";") if isinstance(cell, str) else [""]
    return np.mean([answer.strip() in right for answer in answers])


def report(title, chooser, rows):
    groups = {f"{kind}s": rows[rows["kind"] == kind] for kind in ("noun", "verb", "name")}
    groups["**all**"] = pd.concat(groups.values())
    print_table(
        ["Text", "Chooser", "Kind", "Words", "First sense", "lexkit"],
        (
            [title, chooser, name, f"{len(own):,}", *map(share, own[["first_lexname", "lexname"]].mean())]
            for name, own in groups.items()
            if len(own)
        ),
    )
    rows = rows[rows["sense"].notna() & (rows["kind"] != "name")]
    if len(rows):
        bands = pd.cut(rows["sense_confidence"], [*BANDS.values(), np.inf], right=False, labels=list(BANDS))
        print_table(
            ["Chooser", "`sense_confidence`", "Words", "Mean confidence", "Right sense"],
            (
                [chooser, band, f"{len(own):,}", *map(share, own[["sense_confidence", "sense"]].mean())]
                for band, own in [*rows.groupby(bands), ("any", rows)]
            ),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=lexkit.load)
    parser.add_argument("sets", nargs="*", default=["dev"])
    parser.add_argument("--senses", type=Disambiguator, metavar="RUN")
    options = parser.parse_args()
    for name in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            dataset = options.dataset
            if name == "dev":
                dataset, rows = held_out(dataset, Path(scratch) / "dataset")
                documents = tagged_documents(rows, dataset.table("senses"))
            elif name == "test":
                rows = dataset.table("tagged_text").query("source == 'wsd-eval'")
                documents = tagged_documents(rows, dataset.table("senses"))
            else:
                dataset = without_reviews(dataset, Path(scratch) / "dataset")
                documents = streusle_documents(Path(name))
            chooser = "`--senses`" if options.senses else "default"
            report(TITLES.get(name, "STREUSLE"), chooser, scored(dataset, documents, options.senses))


if __name__ == "__main__":
    main()
