"""Compare encoders by dense gloss matching on dev data: python benchmarks/chinese_encoders.py data/zh

The index holds the definitions of the dev words and of a few thousand others, so that a trial takes minutes.
"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from lexkit_model.reverse.data import TrainingData
from lexkit_model.reverse.scoring import Pairs, accuracies, rank_among, summarize
from lexkit_model.reverse.training import Checkpoints

import lexkit
from lexkit_model.encoder._bulk import encode_all
from lexkit_model.encoder._pretrained import Pretrained
from lexkit_model.reverse._settings import model_settings
from lexkit_model.reverse.fused._tuning import tune_encoder

OTHER_WORDS = 1500
TUNING_PAIRS = 6000

settings = model_settings("zh", tuning_pairs=TUNING_PAIRS)
data = TrainingData.of(lexkit.load(sys.argv[1]), channels=[])
train, descriptions, definitions = (
    data.train,
    data.dev["dev descriptions"],
    data.dev["dev definitions"],
)
words = {*descriptions.words, *random.Random(0).sample(sorted(set(train.words)), OTHER_WORDS)}
rows = list(zip(train.words, train.texts, strict=True))
index = Pairs(*map(list, zip(*(row for row in rows if row[0] in words), strict=True)))
rest = Pairs(*map(list, zip(*(row for row in rows if row[0] not in words), strict=True)))
unseen = dict(zip(definitions.words, definitions.texts, strict=True))


def report(name, model):
    encoder = model.export()
    cosines = encoder(descriptions.texts) @ encode_all(encoder, index.texts, "definitions").astype("f").T
    ids, starts = np.unique(data.lexicon.ids_of(index.words), return_index=True)
    by_word = zip(
        np.maximum.reduceat(cosines, starts, 1), data.lexicon.ids_of(descriptions.words), strict=True
    )
    matched = np.array([rank_among(scores, ids, target) for scores, target in by_word])
    own, cosines = np.arange(len(unseen)), encoder(list(unseen.values())) @ encoder(list(unseen)).T
    direct = np.array([rank_among(cosines[row], own, row) for row in own])
    for task, ranks in (
        (f"description to gloss, {len(ids)} words", matched),
        (f"definition to word, {len(own)} words", direct),
    ):
        print(
            f"{name}: {task}: {accuracies(summarize(ranks))}, MRR {np.mean(1 / (1 + ranks)):.3f}", flush=True
        )


torch.manual_seed(0)
multilingual = Pretrained(settings.encoder)
report("multilingual MiniLM", multilingual)
with tempfile.TemporaryDirectory() as scratch, (checkpoints := Checkpoints.of(Path(scratch, "run"))).kept({}):
    tune_encoder(multilingual, rest, settings, checkpoints)
report(f"tuned on {TUNING_PAIRS:,} pairs", multilingual)
report("bert-base-chinese", Pretrained("google-bert/bert-base-chinese"))
