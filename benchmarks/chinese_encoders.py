"""Compare encoders by dense gloss matching on dev data: python benchmarks/chinese_encoders.py data/zh

The index holds the definitions of the dev words and of a few thousand others, so that a trial takes minutes.
"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch

import lexkit
from lexkit_model.encoder import Encoder, Transformer
from lexkit_model.reverse._settings import model_settings
from lexkit_model.reverse.data import Pairs, TrainingData
from lexkit_model.reverse.fused._tuning import tune_encoder
from lexkit_model.reverse.scoring import accuracies, rank_among, summarize
from lexkit_model.reverse.training import Checkpoints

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
    encoder = Encoder(model)
    cosines = encoder(descriptions.texts) @ encoder.encode_all(index.texts, "definitions").float().T
    ids, owners = data.lexicon.ids_of(index.words).unique(return_inverse=True)
    scores = torch.full((len(cosines), len(ids)), -1.0).scatter_reduce(
        1, owners.expand_as(cosines), cosines, "amax"
    )
    matched = rank_among(scores, ids[None], data.lexicon.ids_of(descriptions.words))
    own = torch.arange(len(unseen))
    direct = rank_among(encoder(list(unseen.values())) @ encoder(list(unseen)).T, own[None], own)
    for task, ranks in (
        (f"description to gloss, {len(ids)} words", matched),
        (f"definition to word, {len(own)} words", direct),
    ):
        print(
            f"{name}: {task}: {accuracies(summarize(ranks))}, MRR {np.mean(1 / (1 + ranks)):.3f}", flush=True
        )


torch.manual_seed(0)
multilingual = Transformer.pretrained(settings.encoder)
report("multilingual MiniLM", multilingual)
with tempfile.TemporaryDirectory() as scratch, (checkpoints := Checkpoints.of(Path(scratch, "run"))).kept({}):
    tune_encoder(multilingual, rest, settings, checkpoints)
report(f"tuned on {TUNING_PAIRS:,} pairs", multilingual)
report("bert-base-chinese", Transformer.pretrained("google-bert/bert-base-chinese"))
