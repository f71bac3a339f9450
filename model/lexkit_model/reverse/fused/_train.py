"""Training the fused model, stage by stage."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from lexkit.progress import say, stage, warn
from lexkit.store import Json
from lexkit_model.arrays import Floats, Mask, Projection, Vectors, chunks, unit
from lexkit_model.encoder import Encoder, Graph
from lexkit_model.encoder._bulk import uncached
from lexkit_model.encoder._pretrained import Pretrained, open_encoder
from lexkit_model.reverse.data import (
    Group,
    TrainingData,
    contexts,
    encode,
    gloss_groups,
    kin,
    lemmas_of,
    mentioned_words,
    relatives_of,
    traits_of,
    word_groups,
    word_vectors,
)
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._matcher import GlossVectors
from lexkit_model.reverse.fused._model import FusedModel
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.fused._speller import Speller
from lexkit_model.reverse.fused._speller_network import SpellerNetwork
from lexkit_model.reverse.fused._train_fusion import fit_fusion, gloss_examples, glossless_examples
from lexkit_model.reverse.fused._train_head import Texts, train_head
from lexkit_model.reverse.fused._tuning import tune_encoder
from lexkit_model.reverse.lexicon import TermIndex, Wording, spelling_terms
from lexkit_model.reverse.training import Checkpoints

_WIDTH = 2 / 3  # of the encoder's; the rest adds nothing on dev data
_HEADWORD = 0.7  # A gloss is matched together with this much of its word, which often says more.
_STYLE, _FEW_DESCRIPTIONS = 0.8, 50  # how much of their mean is taken off a query, and less if they are few
_SAMPLE = 256


def train_fused(
    data: TrainingData, settings: FusedSettings, checkpoints: Checkpoints
) -> tuple[FusedModel, Json]:
    components, record = train_components(data, settings, checkpoints)
    if not data.dev:
        warn("the dataset has no dev data, so the fusion has little to learn from.")
    with stage("Learning the fusion"):
        fusions = [
            fit_fusion(examples(components, data, settings), settings.seed)
            for examples in (gloss_examples, glossless_examples)
        ]
    return FusedModel(components, *fusions), record


def train_components(
    data: TrainingData, settings: FusedSettings, checkpoints: Checkpoints
) -> tuple[Components, Json]:
    lexicon, record = data.lexicon, dict[str, Json]()
    network = SpellerNetwork(settings.speller) if settings.speller else None  # A wrong name fails early.
    encoder = _encoder(data, settings, checkpoints, record)
    groups = word_groups(lexicon, settings), gloss_groups(data, settings)
    _announce_time(encoder, [*groups[0], *groups[1]])
    words, glosses = (encode(own, encoder) for own in groups)

    with stage("Indexing"):
        space = Projection.of(glosses, data.train_rows, max(round(_WIDTH * encoder.width), 64))
        texts = Texts(_projected(glosses, data.glosses.unseen, space), data.glosses.word_ids)
        own_mean = replace(space, mean=words[lexicon.benchmark].mean(0, np.float32))
        word_codes = Vectors.of(map(own_mean, chunks(words)))
        wording = Wording(lexicon, lemmas_of(data.dataset, lexicon))
        gloss_words = mentioned_words(data, wording)
        sources = word_vectors(lexicon, [], settings.vectors, lambda: words)
        relatives = relatives_of(data.dataset, len(lexicon.words))
        features = np.hstack(
            [sources, contexts(data, gloss_words, texts.vectors, word_codes), kin(relatives, word_codes)]
        )
        dev = {
            name: Texts(space(encoder(pairs.texts)), lexicon.ids_of(pairs.words))
            for name, pairs in data.dev.items()
        }

    torch.manual_seed(settings.seed)
    with stage("Training the channels"):
        head, training = train_head(data, texts, dev, word_codes, features, settings, checkpoints)
    if network:
        with stage("Tuning the speller"):
            record["speller"] = network.tune(lexicon, data.train, settings, checkpoints)
    components = Components(
        lexicon,
        data.glosses,
        encoder,
        wording,
        head,
        space,
        _style(dev.get("dev descriptions"), space),
        GlossVectors.of(Vectors.of(_with_headwords(texts, word_codes))),
        gloss_words,
        word_codes,
        relatives,
        traits_of(data, wording, gloss_words),
        TermIndex.of(spelling_terms, lexicon.words, lexicon.benchmark),
        Speller(network.export(), network.pieces(lexicon.words)) if network else None,
        settings.mend_spelling,
    )
    return components, training | record


def _encoder(data: TrainingData, settings: FusedSettings, checkpoints: Checkpoints, record: Json) -> Encoder:
    is_exported = Graph.is_in(Path(settings.encoder))
    if settings.tuning_pairs and is_exported:
        warn(f"{settings.encoder} is a run's encoder, which cannot be tuned any more.")
    if not settings.tuning_pairs or is_exported:
        return open_encoder(settings.encoder, settings.encoder_layers, settings.prefix)
    model = Pretrained(settings.encoder, settings.encoder_layers, settings.prefix)
    torch.manual_seed(settings.seed)
    with stage("Tuning the encoder"):
        record["encoder"] = tune_encoder(model, data.train, settings, checkpoints)
    return model.export()


def _projected(glosses: Floats, withheld: Mask, space: Projection) -> Floats:
    """A row's place in a product affects its rounding, so the withheld glosses are kept apart here too."""
    vectors = np.empty((len(glosses), space.basis.shape[1]), np.float16)
    for rows in (*chunks(np.flatnonzero(~withheld)), *chunks(np.flatnonzero(withheld))):
        vectors[rows] = space(glosses[rows])
    return vectors


def _style(descriptions: Texts | None, space: Projection) -> Floats:
    vectors = descriptions.vectors if descriptions else space.basis[:0]
    return np.asarray(_STYLE * vectors.sum(0) / (len(vectors) + _FEW_DESCRIPTIONS))


def _with_headwords(glosses: Texts, words: Vectors) -> Iterator[Floats]:
    for vectors, ids in zip(chunks(glosses.vectors), chunks(glosses.word_ids), strict=True):
        yield unit(vectors + _HEADWORD * words[ids])


def _announce_time(encoder: Encoder, groups: Sequence[Group]) -> None:
    """Time the encoder on a sample of what it has yet to do."""
    seconds = 0.0
    for group in groups:
        if left := uncached(encoder, texts := group.texts[: group.exact]):
            sample, start = texts[:: 1 + len(texts) // _SAMPLE], time.monotonic()
            encoder(sample)
            seconds += (time.monotonic() - start) * left / len(sample) / torch.get_num_threads()
    if seconds:
        say(f"Expected time of encoding, which is most of training: about {1 + round(seconds / 60)} min.")
