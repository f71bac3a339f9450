"""Training the fused model, stage by stage."""

from collections.abc import Mapping

import pandas as pd
import torch

from lexkit.progress import stage, warn
from lexkit.store import Json
from lexkit_model.encoder import Encoder, Transformer
from lexkit_model.reverse.data import (
    Pairs,
    TermIndex,
    TrainingData,
    encode,
    gloss_groups,
    spelling_terms,
    word_groups,
    word_vectors,
)
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._estimate import announce_time
from lexkit_model.reverse.fused._fusion import Examples, fit_fusion
from lexkit_model.reverse.fused._head import train_head
from lexkit_model.reverse.fused._matcher import GlossVectors
from lexkit_model.reverse.fused._model import FusedModel
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.fused._speller import Speller
from lexkit_model.reverse.fused._tuning import tune_encoder
from lexkit_model.reverse.scoring import Scope
from lexkit_model.reverse.training import Checkpoints

_DESCRIPTION_SHARE = 0.65


def train_fused(
    data: TrainingData, settings: FusedSettings, checkpoints: Checkpoints
) -> tuple[FusedModel, Json]:
    lexicon, glosses = data.lexicon, data.glosses
    encoder = Encoder(Transformer.pretrained(settings.encoder, layers=settings.encoder_layers))
    speller = Speller(Transformer.pretrained(settings.speller, masked=True)) if settings.speller else None
    groups = gloss_groups(data, settings.sketch)
    announce_time(encoder, [*word_groups(lexicon, settings.sketch), *groups], speller, data, settings)

    tuning: Json = {}
    torch.manual_seed(settings.seed)
    if settings.tuning_pairs:
        with stage("Tuning the encoder"):
            tuning["encoder"] = tune_encoder(encoder.model, data.train, settings, checkpoints)
    words = word_vectors(lexicon, [], settings, encoder).bfloat16()
    vectors = encode(groups, encoder).bfloat16()

    torch.manual_seed(settings.seed)
    rows = data.train_rows
    dev = {name: (encoder(pairs.texts), lexicon.ids_of(pairs.words)) for name, pairs in data.dev.items()}
    with stage("Training the channels"):
        head, record = train_head(
            lexicon, words, (vectors[rows], torch.tensor(glosses.word_ids[rows])), dev, settings, checkpoints
        )
    if speller:
        with stage("Tuning the speller"):
            tuning["speller"] = speller.tune(lexicon, data.train, settings, checkpoints)
    spelling = TermIndex.of(spelling_terms, lexicon.words, lexicon.benchmark.numpy())
    pieces = speller.pieces(lexicon.words) if speller else None
    components = Components(
        lexicon, glosses, encoder, head, words, GlossVectors.of(vectors, rows), spelling, speller, pieces
    )
    with stage("Learning the fusion"):
        retriever = Retriever(components, Scope.BENCHMARK)
        signals = list(retriever(data.train.texts[:1]).signals)
        fusion = fit_fusion(signals, fusion_examples(retriever, data.dev, settings))
    return FusedModel(components, fusion), record | tuning


def fusion_examples(
    retriever: Retriever, dev: Mapping[str, Pairs], settings: FusedSettings
) -> list[Examples]:
    """Dev definitions teach what to do for a word with no gloss, and dev descriptions how people ask."""
    torch.manual_seed(settings.seed)
    sets, draws = [], settings.fusion_draws
    if pairs := dev.get("dev definitions"):
        rows = pd.DataFrame({"word": pairs.words, "text": pairs.texts}).sample(
            frac=1, random_state=settings.seed
        )
        rows = rows.groupby("word").head(draws)
        pairs = Pairs(rows["word"].tolist(), rows["text"].tolist())
        sets.append(Examples.of(retriever, pairs, settings.gloss_dropout, 1 - _DESCRIPTION_SHARE))
    if pairs := dev.get("dev descriptions"):
        pairs = Pairs(pairs.words * draws, pairs.texts * draws)
        sets.append(Examples.of(retriever, pairs, 0.05, _DESCRIPTION_SHARE))
    if not sets:
        warn("the dataset has no dev data, so the fusion keeps its starting weights.")
    return sets
