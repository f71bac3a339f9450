"""Find English words from Chinese descriptions: python benchmarks/chinese_to_english.py data/en

It trains with the multilingual encoder on a part of the dataset, so that it takes minutes: the most frequent
benchmark words and the targets, with the first two definitions of each.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from lexkit_model.reverse.evaluation import print_report

import lexkit
from lexkit import Draft, write_dataset
from lexkit_model import reverse

WORDS = 10_000
QUERIES = Path(__file__).with_name("queries") / "zh-to-en.tsv"

source = lexkit.load(sys.argv[1])
tables = {name: source.table(name) for name in source.label_tables}
words = source.table("words").query("benchmark").sort_values("zipf", ascending=False, kind="stable")
targets = words[words["word"].isin(pd.read_csv(QUERIES, sep="\t")["word"])]
tables["words"] = words = pd.concat([targets, words]).drop_duplicates()[:WORDS]
tables["definitions"] = source.table("definitions").groupby("word").head(2).assign(source="sample")
tables["queries"] = source.table("queries").query("test_set == 'dev' and word in @words.word")
with tempfile.TemporaryDirectory() as scratch:
    dataset = write_dataset(Draft("en", tables, {}), Path(scratch, "data"))
    run = reverse.train(dataset, Path(scratch, "run"), encoder=reverse.Settings.encoder)
    print_report(reverse.evaluate(run, queries=QUERIES))
