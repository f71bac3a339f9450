"""Measure the labelling of corpora: python benchmarks/corpus.py data/en [PART]...

The text is SemCor's, repeated as often as needed.

list     Sentences as a list of documents, beside the same text joined.
scale    The whole command on a folder, beside a folder with a tenth of its files, with the peak memory.
jobs     The whole command with two jobs, beside one job. This is wall time, and needs two idle cores.
pymusas  Loaded taggers on the same documents. `--peer` is a Python that has pymusas and en_core_web_sm.
         Without PyMUSAS's model en_dual_none_contextual, its rules get lexicons made from the dataset's
         lexnames. Those have no wildcards, which are its slowest entries.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import lexkit
from lexkit_model.senses._evaluate import written_out
from printing import print_table

# A child's peak memory starts at its parent's, so a small process starts the one that is measured.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1000)
"""
PYMUSAS = """
import json, sys, time, spacy
from pymusas.rankers.lexicon_entry import ContextualRuleBasedRanker
from pymusas.taggers.rules.mwe import MWERule
from pymusas.taggers.rules.single_word import SingleWordRule

job = json.load(sys.stdin)
nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
if is_real := spacy.util.is_package("en_dual_none_contextual"):
    nlp.add_pipe("pymusas_rule_based_tagger", source=spacy.load("en_dual_none_contextual"))
else:
    lemmas = {entry.partition("|")[0]: labels for entry, labels in job["words"].items()}
    rules = [SingleWordRule(job["words"], lemmas), MWERule(job["terms"])]
    ranker = ContextualRuleBasedRanker(*ContextualRuleBasedRanker.get_construction_arguments(rules))
    nlp.add_pipe("pymusas_rule_based_tagger").initialize(rules=rules, ranker=ranker)
nlp(job["warm_up"])
start = time.process_time()
tags = [token._.pymusas_tags for doc in nlp.pipe(job["documents"], batch_size=16) for token in doc]
seconds = time.process_time() - start
print(json.dumps([seconds, is_real, sum(own[0] not in ("Z99", "PUNCT") for own in tags) / len(tags)]))
"""
UPOS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
WARM_UP = "The children gave up their seats to Anna at the bank."


@cache
def prose():
    return "\n\n".join(written_out(tokens)[0] for _, tokens in semcor.groupby("document"))


def texts(count, characters):
    twice = prose() * (2 + characters // len(prose()))
    starts = (number * characters % len(prose()) for number in range(count))
    return (twice[start : start + characters] for start in starts)


def seconds_for(annotator, documents):
    start = time.process_time()
    annotator(documents)
    return time.process_time() - start


@cache
def folder(files):
    (place := scratch / f"{files}-files").mkdir()
    for number, text in enumerate(texts(files, options.file_size)):
        (place / f"{number:06}.txt").write_text(text, "utf-8")
    return place


@cache
def command(files, jobs=1):
    """Return the processor seconds, the wall seconds and the peak megabytes of the largest process."""
    arguments = [dataset.path, folder(files), "--text", "--jobs", str(jobs), "--out", scratch / "out.parquet"]
    launch = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "lexkit", "annotate", *arguments]
    return tuple(map(float, subprocess.check_output(launch).split()))


def size(files):
    return f"{files * options.file_size / 10**6:g} MB in {files:,} files"


def report(comparison, figure):
    print_table(["Comparison", "Figure"], [[comparison, figure]])


def as_list():
    sentences = semcor.groupby(["document", "sentence"])["text"].agg(" ".join).tolist()[: options.sentences]
    annotator = lexkit.Annotator(dataset)
    annotator(sentences)
    apart, joined = (seconds_for(annotator, given) for given in (sentences, " ".join(sentences)))
    report(
        f"{len(sentences):,} sentences as a list, beside the same text joined",
        f"{apart / joined:.2f} times as long",
    )


def scale():
    (small, _, _), (large, _, memory) = command(options.files // 10), command(options.files)
    figure = f"{large:.0f} s and {memory:,.0f} MB, or {large / small:.1f} times as long"
    report(f"{size(options.files)}, beside a tenth of them", figure)


def jobs():
    (_, one, _), (_, two, _) = command(options.files), command(options.files, jobs=2)
    figure = f"{two:.0f} s against {one:.0f} s, or {one / two:.2f} times as fast"
    report(f"Two jobs beside one, on {size(options.files)}, in wall time", figure)


def pymusas():
    """The stand-in lexicons have the commonest words and terms of the dataset."""
    senses = dataset.table("senses").sort_values("count", ascending=False, kind="stable")
    words, terms = {}, {}
    for word, pos, lexname in senses[["word", "pos", "lexname"]].to_numpy().tolist():
        if word.isalpha() and len(words) < 55_000:
            words.setdefault(f"{word}|{UPOS[pos]}", []).append(lexname)
        elif " " in word and word.replace(" ", "").isalpha() and len(terms) < 19_000:
            terms.setdefault(" ".join(f"{own}_{UPOS[pos]}" for own in word.split()), []).append(lexname)
    documents = list(texts(options.peer_files, options.file_size))
    job = json.dumps({"words": words, "terms": terms, "documents": documents, "warm_up": WARM_UP})
    printed = subprocess.check_output([options.peer, "-I", "-c", PYMUSAS], input=job, text=True)
    theirs, is_real, share = json.loads(printed)
    annotator = lexkit.Annotator(dataset)
    annotator(WARM_UP)
    ours = seconds_for(annotator, documents)
    lexicons = f"{'its own' if is_real else 'stand-in'} lexicons, which label {share:.0%} of the tokens"
    figure = f"{ours:.1f} s against {theirs:.1f} s, or {theirs / ours:.1f} times as fast"
    report(f"Beside PyMUSAS with {lexicons}, on {size(len(documents))}", figure)


PARTS = {"pymusas": pymusas, "list": as_list, "scale": scale, "jobs": jobs}
parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("dataset", type=lexkit.load)
parser.add_argument("parts", nargs="*", metavar="PART")
parser.add_argument("--sentences", type=int, default=10_000)
parser.add_argument("--files", type=int, default=10_000)
parser.add_argument("--file-size", type=int, default=10_000, metavar="CHARACTERS")
parser.add_argument("--peer", metavar="PYTHON")
parser.add_argument("--peer-files", type=int, default=200)
options = parser.parse_args()
parts = set(options.parts or ["list", "scale", "jobs", *["pymusas"] * bool(options.peer)])
if parts - PARTS.keys() or ("pymusas" in parts and not options.peer):
    parser.error(f"The parts are {', '.join(PARTS)}, and pymusas needs --peer.")
dataset = options.dataset
semcor = dataset.table("tagged_text").query("corpus == 'semcor'")
with tempfile.TemporaryDirectory() as temporary:
    scratch = Path(temporary)
    for name in filter(parts.__contains__, PARTS):  # PyMUSAS is first, before any part has warmed our caches.
        PARTS[name]()
