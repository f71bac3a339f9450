"""Score tags, lemmas and labels from raw text: python benchmarks/treebanks.py DATASET [--folds] [--errors]

Every fifth block of 20 sentences of the language's treebank is held out, and a copy of the dataset learns
from the rest. `--folds` never reads those sentences: it cross-validates inside the rest, to choose settings.
`--tokens 1` scores the same sentences with no tagger at all.

Content words are the treebank's nouns, verbs, adjectives and adverbs, without proper nouns and auxiliaries.
A word's answer is that of our token which holds its first character.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import conllu
import numpy as np
import pandas as pd

import lexkit
from lexkit.sources import fetch
from lexkit.text._passages import Passage
from lexkit_recipes.annotation._loaded import loaded
from lexkit_recipes.readers._tagged_text import read_treebank
from printing import print_table, share

BLOCK, FOLDS = 20, 5
CONTENT = ["NOUN", "VERB", "ADJ", "ADV"]
LABELS = ["lexnames", "sememes", "categories"]


def gold_words(sentence):
    """Yield each word's span, tag and lemma. The words of a token such as "du" share its span."""
    text, start, end, last = sentence.metadata["text"], 0, 0, 0
    for word in sentence:
        is_word = isinstance(word["id"], int)
        if (is_word and word["id"] > last) or (not is_word and word["id"][1] == "-"):
            start = text.index(word["form"], end)
            end, last = start + len(word["form"]), word["id"] if is_word else word["id"][2]
        if is_word:
            yield start, end, word["form"], word["upos"], word["lemma"]


def scored(dataset, sentences):
    """Return a row for each of the treebank's words, beside our token."""
    language, pairs = lexkit.Language.of(dataset.language), []
    texts = [own.metadata["text"] for own in sentences]
    tokens = lexkit.Annotator(dataset, terms=False)(texts)
    batch = [Passage(number, 0, text) for number, text in enumerate(texts)]
    tokens["is_name"] = loaded(dataset).analyzer.analyze_batch(batch, terms=False)["entity"] != ""
    for number, ours in tokens.groupby("document"):
        gold = pd.DataFrame(gold_words(sentences[number]), columns=["first", "last", "form", "upos", "gold"])
        places = np.searchsorted(ours["end"], gold["first"], "right").clip(max=len(ours) - 1)
        pairs.append(gold.join(ours.take(places).set_axis(gold.index)))
    rows = pd.concat(pairs, ignore_index=True)
    return rows.assign(
        is_aligned=(rows["start"] == rows["first"]) & (rows["end"] == rows["last"]),
        has_label=(rows.filter(LABELS).fillna("") != "").any(axis=1),
        lemma_right=rows["lemma"] == rows["gold"].map(language.normalize_word),
        tag_right=rows["tag"] == rows["upos"].map(language.tag),
    )


def report(language, rows, errors):
    content, is_proper = rows[rows["upos"].isin(CONTENT)], rows["upos"] == "PROPN"
    aligned = content[content["is_aligned"]]
    names = f"{share(rows['is_name'][is_proper].mean(), 2)}, {share(is_proper[rows['is_name']].mean(), 2)}"
    groups = {language.name: (content, names)}
    if language.segmenter:
        groups[f"{language.name}, words with the treebank's boundaries"] = aligned, ""
    print_table(
        ["Language", "Words", "Has a label", "Lemma right", "Tag right", "Names: recall, precision"],
        (
            [title, f"{len(own):,}", *map(share, own[["has_label", "lemma_right", "tag_right"]].mean()), last]
            for title, (own, last) in groups.items()
        ),
    )
    if errors:
        print(aligned[~aligned["tag_right"]].value_counts(["upos", "tag"]).head(8).to_dict())
        for wrong in (~aligned["tag_right"], ~aligned["lemma_right"], ~aligned["has_label"]):
            print(
                aligned[wrong].value_counts(["text", "upos", "gold", "tag", "lemma"]).head(errors).to_string()
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=lexkit.load)
    parser.add_argument("--folds", type=int, nargs="?", const=FOLDS - 1, help="Run so many of the four.")
    parser.add_argument("--tokens", type=int, default=sys.maxsize, help="Learn from so many at most.")
    parser.add_argument("--errors", type=int, nargs="?", const=30, help="List the commonest errors.")
    options = parser.parse_args()
    folder = fetch(name := f"ud-{options.dataset.language}")
    sentences = conllu.parse(next(folder.glob("*.conllu")).read_text("utf-8"))
    tagged, parts = read_treebank(folder).assign(source=name), []
    folds = tagged["sentence"] // BLOCK % FOLDS
    for fold in range(options.folds) if options.folds else [FOLDS - 1]:
        known = tagged[~folds.isin([fold, FOLDS - 1])].head(options.tokens)
        with tempfile.TemporaryDirectory() as place:
            copy = shutil.copytree(options.dataset.path, Path(place, "data"))
            dataset = lexkit.extend_dataset(copy, {"tagged_text": known}, {})
            numbers = tagged.loc[folds == fold, "sentence"].unique()
            parts.append(scored(dataset, [sentences[number] for number in numbers]))
    report(lexkit.Language.of(options.dataset.language), pd.concat(parts, ignore_index=True), options.errors)


if __name__ == "__main__":
    main()
