"""Measure `annotate --text`: python benchmarks/annotate.py data/en [PART]...

accuracy  Coverage, lemmas and tags on every tenth document of SemCor, which this tagger does not learn from,
          and on the test sets of disambiguation. `dev` takes another tenth, for choosing settings.
speed     The whole command, beside a program with nltk's tokenise, tag, lemmatise and look-up loop. Its
          perceptron learns from a little of SemCor, and so has fewer weights to add than nltk's own.
release   The whole command on one sentence and on a million characters, and a warm call, beside a checkout
          of an earlier release. It needs `--release` and `--release-dataset`.
"""

import argparse
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from nltk.tag import PerceptronTagger

import lexkit
from lexkit.sources import fetch
from lexkit_model.senses._evaluate import written_out
from lexkit_recipes import annotate
from printing import print_table

ROUNDS = 3
SENTENCE = "The children gave up their seats to Anna at the bank."
WARM_CALLS = """
import sys, time, lexkit, lexkit_recipes
dataset = lexkit.load(sys.argv[1])
lexkit_recipes.annotate(dataset, sys.argv[2])
start = time.process_time()
for _ in range(50):
    lexkit_recipes.annotate(dataset, sys.argv[2])
print((time.process_time() - start) / 50)
"""
# A child's peak memory starts at its parent's, so a small process starts the one that is measured.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
"""
NLTK_LOOP = """
import pickle, sys, time, warnings
import nltk
from nltk.corpus import wordnet

warnings.simplefilter("ignore")
nltk.data.path.insert(0, sys.argv[1])
tagger = pickle.load(open(f"{sys.argv[1]}/tagger.pickle", "rb"))
text = open(f"{sys.argv[1]}/text.txt", encoding="utf-8").read()
lemmatize, letters = nltk.WordNetLemmatizer().lemmatize, {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
lemmatize("mice")
start = time.process_time()
for sentence in nltk.PunktSentenceTokenizer().tokenize(text):
    for word, tag in tagger.tag(nltk.word_tokenize(sentence, preserve_line=True)):
        pos = letters.get(tag[:2])
        lemma = lemmatize(word.lower(), pos) if pos else word
        print(word, lemma, tag, {synset.lexname() for synset in wordnet.synsets(lemma, pos)} if pos else "")
print(f"nltk's loop alone: {time.process_time() - start:.1f} s", file=sys.stderr)
"""


def documents(rows):
    return [tokens for _, tokens in rows.groupby(["corpus", "document"])]


def without(held_out, folder):
    """Return a copy of the dataset whose tagger cannot learn from some documents."""
    copy = lexkit.load(shutil.copytree(dataset.path, folder))
    return lexkit.extend_dataset(copy, {"tagged_text": tagged[~tagged["document"].isin(held_out)]}, {})


def beside_gold(trained, gold, change):
    """Return each content word that has a sense, beside our row that holds its first character."""
    text, starts = written_out(gold)
    ours = annotate(trained, change(text))
    ours = ours.take(np.searchsorted(ours["end"], starts, "right").clip(max=len(ours) - 1))
    pairs = gold.join(ours.set_axis(gold.index).add_suffix("_ours"))
    # SemCor gives a name the lemma "person", "group" or "location".
    return pairs[pairs["instance"].notna() & (pairs["tag"] != "NNP")]


def report(name, trained, rows, change=str):
    pairs = pd.concat([beside_gold(trained, gold, change) for gold in documents(rows)])
    is_alike = pairs["text"].str.lower() == pairs["text_ours"].str.lower()
    shares = {
        "lexname": pairs["lexnames_ours"] != "",
        "sememes": pairs["sememes_ours"] != "",
        "same span": is_alike,
        "lemma": pairs["lemma"] == pairs["lemma_ours"],
        "lemma of those": (pairs["lemma"] == pairs["lemma_ours"])[is_alike],
        "tag": pairs["pos"] == pairs["tag_ours"],
    }
    print(
        f"{name}, {len(pairs):,} words:", ", ".join(f"{key} {own.mean():.1%}" for key, own in shares.items())
    )
    return pairs


def accuracy(tenth):
    # In the other documents only verbs have senses.
    with_nouns = semcor.loc[(semcor["pos"] == "adj"), "document"].value_counts().sort_index()
    held_out = with_nouns.index[with_nouns > 20][tenth::10]
    trained, rows = without(held_out, scratch / f"without-{tenth}"), semcor[semcor["document"].isin(held_out)]
    report("SemCor", trained, rows)
    report("SemCor in lower case", trained, rows, str.lower)
    if not tenth:
        report("The test sets", trained, tagged[tagged["source"] == "wsd-eval"])


def python(code, *arguments):
    """Run Python on a checkout, and return the numbers that it prints."""
    paths = os.pathsep.join(str(code.resolve() / folder) for folder in (".", "recipes", "model"))
    printed = subprocess.check_output(
        [sys.executable, "-P", *arguments], env=os.environ | {"PYTHONPATH": paths}
    )
    return tuple(map(float, printed.split()))


def cost(command, code=Path(__file__).parents[1]):
    """Return a command's processor seconds and peak megabytes."""
    return python(code, "-c", LAUNCHER, sys.executable, "-P", *command)


def prose(characters):
    text = "\n\n".join(written_out(gold)[0] for gold in documents(semcor))
    return (text * (1 + characters // len(text)))[:characters]


def annotating(text, folder):
    (scratch / "text.txt").write_text(text, "utf-8")
    return ["-m", "lexkit", "annotate", folder, scratch / "text.txt", "--text"]


def ours_on(characters):
    return cost(annotating(prose(characters), dataset.path))


def release():
    sides = [(options.release, options.release_dataset), (Path(__file__).parents[1], dataset.path)]
    for code, folder in sides:
        cost(annotating(SENTENCE, folder), code)  # which trains whatever is not stored
    million = prose(10**6)
    jobs = {
        "One sentence": lambda code, folder: cost(annotating(SENTENCE, folder), code),
        "A million characters": lambda code, folder: cost(annotating(million, folder), code),
        "A warm call": lambda code, folder: python(code, "-c", WARM_CALLS, folder, SENTENCE),
    }
    for name, job in jobs.items():
        old, new = np.median([[job(*side)[0] for side in sides] for _ in range(ROUNDS)], 0)
        cells = [name, f"{new:.3g} s", f"{old:.3g} s", f"{new / old:.2f}"]
        print_table(["Job", "Time", "The last release", "Ratio"], [cells])


def prepare_nltk():
    shutil.copytree(fetch("wordnet"), scratch / "corpora/wordnet")
    pairs = list(zip(semcor["text"].tolist(), semcor["tag"].tolist(), strict=True))
    sentences = [pairs[start:end] for start, end in pairwise(np.flatnonzero(semcor["position"] == 0))]
    tagger = PerceptronTagger(load=False)
    tagger.train(sentences[::20], nr_iter=1)
    tagger._sentences = []
    tagger._make_tagdict(sentences)  # the words that skip the perceptron, from all of SemCor
    tagger._sentences = None
    (scratch / "tagger.pickle").write_bytes(pickle.dumps(tagger))


def speed():
    prepare_nltk()
    annotate(dataset, "The tagger is trained only once.")
    ours, theirs = ours_on(10**6)[0], cost(["-c", NLTK_LOOP, scratch])[0]
    print(f"A million characters: {ours:.1f} s, nltk {theirs:.1f} s, {theirs / ours:.1f} times as fast")


PARTS = {"accuracy": lambda: accuracy(0), "dev": lambda: accuracy(5), "speed": speed, "release": release}
parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("dataset", type=lexkit.load)
parser.add_argument("parts", nargs="*", metavar="PART")
parser.add_argument("--release", type=Path, metavar="CHECKOUT")
parser.add_argument("--release-dataset", type=Path, metavar="DIR", help="one that the release built")
options = parser.parse_args()
if "release" in options.parts and not (options.release and options.release_dataset):
    parser.error("The part `release` needs --release and --release-dataset.")
dataset = options.dataset
tagged = dataset.table("tagged_text")
semcor = tagged[tagged["corpus"] == "semcor"]
with tempfile.TemporaryDirectory() as temporary:
    scratch = Path(temporary)
    for part in options.parts or ["accuracy", "speed"]:
        PARTS[part]()
