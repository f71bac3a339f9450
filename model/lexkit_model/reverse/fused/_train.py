"""Training the fused model, stage by stage.

Its head is the paper's channels, as two towers on top of a sentence encoder's vectors.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional as F

from lexkit import Language, SourceError
from lexkit._background import seldom_collecting
from lexkit.progress import say, stage, warn
from lexkit.store._manifest import Json
from lexkit_model.arrays import Floats, Indices, Mask, Projection, Rows, Vectors, chunks, unit
from lexkit_model.encoder import Encoder, Graph
from lexkit_model.encoder._bulk import encode_all, uncached
from lexkit_model.encoder._exports import open_encoder, open_large, open_masked_lm
from lexkit_model.reverse._data import (
    ReverseData,
    content_words_of,
    gloss_traits_of,
    mentioned_words,
    relatives_of,
    traits_of,
)
from lexkit_model.reverse._fit import Batch, Checkpoints, Task, fit
from lexkit_model.reverse._glosses import TermIndex, spelling_terms
from lexkit_model.reverse._scoring import MISSING, WORST_RANK, summarize
from lexkit_model.reverse._vectors import (
    Group,
    contexts,
    encode,
    gloss_groups,
    related_means,
    word_groups,
    word_vectors,
)
from lexkit_model.reverse._words import ContentWords
from lexkit_model.reverse.fused._components import (
    HEADWORD,
    SHARPNESS,
    Components,
    GlossVectors,
    Head,
    Speller,
)
from lexkit_model.reverse.fused._model import FusedModel, FusedSettings
from lexkit_model.reverse.fused._reranker import reranker_name, second_stage_of, uses_cloze
from lexkit_model.reverse.fused._signals import label_shares
from lexkit_model.reverse.fused._train_fusion import fit_fusion, gloss_examples, glossless_examples
from lexkit_model.reverse.fused._train_kinds import masked_lm_of, train_kinds
from lexkit_model.tensors import Sparse, device, with_bias

if TYPE_CHECKING:
    from lexkit_model.reverse.fused._tuning import SpellerNetwork

_WIDTH = 2 / 3  # of the encoder's; the rest adds nothing on dev data
_STYLE, _FEW_DESCRIPTIONS = 0.8, 50  # how much of their mean is taken off a query, and less if they are few
_SAMPLE = 256

_GLOSSES_PER_WORD = 12  # or the few words with a hundred would take much of the time
_TAG_SHARE = 0.3  # of the loss
_LABEL_SPEED = 3.0  # Each label is in few batches, so its embedding takes larger steps.


@dataclass(frozen=True)
class Texts:
    """Encoded texts, and the ids of their words."""

    vectors: Floats
    word_ids: Indices


@dataclass(frozen=True)
class _WordIndex:
    """The components that need no vectors."""

    content_words: ContentWords
    gloss_words: Rows
    relatives: dict[str, Rows]
    traits: dict[str, Floats]
    spelling: TermIndex

    @classmethod
    def of(cls, data: ReverseData) -> Self:
        lexicon, content_words = data.lexicon, content_words_of(data)
        gloss_words = mentioned_words(data, content_words)
        return cls(
            content_words,
            gloss_words,
            relatives_of(data.dataset, len(lexicon.words)),
            traits_of(data, content_words, gloss_words),
            TermIndex.of(spelling_terms, lexicon.words, lexicon.benchmark),
        )


def train_fused(
    data: ReverseData, settings: FusedSettings, checkpoints: Checkpoints
) -> tuple[FusedModel, Json]:
    # These come first, so that a wrong name fails early.
    reranker, masked_lm = _larger_models(settings, data.lexicon.language)
    components, record = train_components(data, settings, checkpoints)
    if not data.dev:
        warn("the dataset has no dev data, so the fusion has little to learn from.")
    with stage("Learning the fusion"):
        fusions = [
            fit_fusion(examples(components, data, settings), settings.seed)
            for examples in (gloss_examples, glossless_examples)
        ]
        components, kind_fusions = train_kinds(components, masked_lm, data, settings)
    second_stage = second_stage_of(reranker, data.lexicon) if reranker else None
    return FusedModel(components, fusions[0], fusions[1], second_stage, kind_fusions), record


def fetch_models(settings: FusedSettings, language: Language) -> None:
    """Download and export what `train_fused` will ask for."""
    open_encoder(settings.encoder, settings.encoder_layers, settings.prefix)
    _larger_models(settings, language)
    _speller(settings)


def _larger_models(settings: FusedSettings, language: Language) -> tuple[Graph | None, Graph | None]:
    """The user may have named neither, and so must be told which settings ask for them."""
    try:
        return _reranker(settings, language), masked_lm_of(settings)
    except SourceError as error:
        raise SourceError(
            f"{str(error).splitlines()[0]}\n"
            "The settings reranker and masked_lm each take a model's name on huggingface.co, or its folder. "
            'To train without them, give --config a file with reranker = "none" and masked_lm = "none".'
        ) from None


def _reranker(settings: FusedSettings, language: Language) -> Graph | None:
    if (name := reranker_name(settings.reranker, settings.encoder, language)) is None:
        return None
    with stage("Fetching the reranker"):
        return open_masked_lm(name) if uses_cloze(language) else open_large(name).graph


def _speller(settings: FusedSettings) -> "SpellerNetwork | None":
    if not settings.speller:
        return None
    from lexkit_model.reverse.fused._tuning import SpellerNetwork  # transformers takes seconds to import

    return SpellerNetwork(settings.speller)


def train_components(
    data: ReverseData, settings: FusedSettings, checkpoints: Checkpoints
) -> tuple[Components, Json]:
    lexicon, record = data.lexicon, dict[str, Json]()
    network = _speller(settings)  # A wrong name fails early.
    encoder = _encoder(data, settings, checkpoints, record)
    groups = word_groups(lexicon, settings), gloss_groups(data, settings)
    _announce_time(encoder, [*groups[0], *groups[1]])
    # Alone, this indexing would keep one core busy. The encoder frees the GIL.
    with seldom_collecting(), ThreadPoolExecutor(1) as beside:
        indexing = beside.submit(_WordIndex.of, data)
        words, glosses = (encode(own, encoder) for own in groups)
    index = indexing.result()

    with stage("Indexing"):
        space = Projection.of(glosses, data.train_rows, max(round(_WIDTH * encoder.width), 64))
        texts = Texts(_projected(glosses, data.glosses.unseen, space), data.glosses.word_ids)
        del glosses  # Memory peaks in this stage.
        own_mean = replace(space, mean=words[lexicon.benchmark].mean(0, np.float32))
        word_codes = Vectors.of(own_mean(_widened(part)) for part in chunks(words))
        used_in = contexts(data, index.gloss_words, texts.vectors, word_codes)
        related = related_means(index.relatives, word_codes)
        features = [word_vectors(lexicon, [], settings.vectors, lambda: words), used_in, related]
    dev = _dev_texts(data, texts, encoder, space)

    torch.manual_seed(settings.seed)
    with stage("Training the channels"):
        head, training = _train_head(data, texts, dev, word_codes, features, settings, checkpoints)
    if network:
        with stage("Tuning the speller"):
            record["speller"] = network.tune(lexicon, data.train, settings, checkpoints)
    components = Components(
        lexicon,
        data.glosses,
        encoder,
        index.content_words,
        head,
        space,
        _style(dev.get("dev descriptions"), space),
        GlossVectors.of(Vectors.of(_with_headwords(texts, word_codes))),
        index.gloss_words,
        word_codes,
        index.relatives,
        index.traits,
        index.spelling,
        Speller(network.export(), network.pieces(lexicon.words)) if network else None,
        settings.mend_spelling,
        gloss_traits_of(data),
    )
    return components, training | record


def _encoder(data: ReverseData, settings: FusedSettings, checkpoints: Checkpoints, record: Json) -> Encoder:
    is_exported = Graph.is_in(Path(settings.encoder))
    if settings.tuning_pairs and is_exported:
        warn(f"{settings.encoder} is a run's encoder, which cannot be tuned any more.")
    if not settings.tuning_pairs or is_exported:
        return open_encoder(settings.encoder, settings.encoder_layers, settings.prefix)
    from lexkit_model.encoder._pretrained import Pretrained
    from lexkit_model.reverse.fused._tuning import tune_encoder

    model = Pretrained(settings.encoder, settings.encoder_layers, settings.prefix)
    torch.manual_seed(settings.seed)
    with stage("Tuning the encoder"):
        record["encoder"] = tune_encoder(model, data.train, settings, checkpoints)
    return model.export()


def _projected(glosses: Floats, withheld: Mask, space: Projection) -> Floats:
    """A row's place in a product affects its rounding, so the withheld glosses are kept apart here too."""
    vectors = np.empty((len(glosses), space.basis.shape[1]), np.float16)
    for rows in (*chunks(np.flatnonzero(~withheld)), *chunks(np.flatnonzero(withheld))):
        torch.from_numpy(vectors)[rows] = torch.from_numpy(space(_widened(glosses[rows]))).half()
    return vectors


def _widened(halves: Floats) -> Floats:
    """NumPy takes several times as long to convert from float16, or to it."""
    return torch.from_numpy(halves).float().numpy()


def _dev_texts(data: ReverseData, glosses: Texts, encoder: Encoder, space: Projection) -> dict[str, Texts]:
    dev = {}
    if len(rows := data.dev_rows):
        dev["dev definitions"] = Texts(glosses.vectors[rows], glosses.word_ids[rows])
    if pairs := data.dev.get(name := "dev descriptions"):
        dev[name] = Texts(space(encode_all(encoder, pairs.texts, name)), data.lexicon.ids_of(pairs.words))
    return dev


def _style(descriptions: Texts | None, space: Projection) -> Floats:
    vectors = descriptions.vectors if descriptions else space.basis[:0]
    return np.asarray(_STYLE * vectors.sum(0) / (len(vectors) + _FEW_DESCRIPTIONS))


def _with_headwords(glosses: Texts, words: Vectors) -> Iterator[Floats]:
    for vectors, ids in zip(chunks(glosses.vectors), chunks(glosses.word_ids), strict=True):
        yield unit(vectors + HEADWORD * words[ids])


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


class _Towers(nn.Module):
    """They start as the cosine of query and word. No weight is one word's, so unseen words fare alike."""

    def __init__(
        self, data: ReverseData, words: Vectors, features: Sequence[Floats], settings: FusedSettings
    ) -> None:
        super().__init__()
        self.words, self.features, self.dropout = words, features, settings.dropout
        self.channels, size = data.lexicon.channels, words.codes.shape[1]
        self.hidden, self.output = nn.Linear(size, settings.hidden), nn.Linear(settings.hidden, size)
        self.tags = nn.Linear(settings.hidden, len(data.glosses.tags))
        self.word = nn.Linear(sum(block.shape[1] for block in features), size, bias=False)
        self.labels = nn.ParameterList(
            torch.zeros(len(table.labels), size) for table in self.channels.values()
        )
        for layer in (self.output, self.word):
            nn.init.zeros_(layer.weight)

    def queries(self, texts: Texts, rows: Indices, batch: Batch | None = None) -> tuple[Tensor, Tensor]:
        vectors = SHARPNESS * _tensor(texts.vectors[rows])
        state = self.hidden(vectors).relu()
        state = batch.dropout(state, self.dropout) if batch else state
        return vectors + self.output(state), self.tags(state)

    def targets(self, ids: Indices) -> Tensor:
        features = _tensor(np.hstack([block[ids] for block in self.features]))
        targets: Tensor = SHARPNESS * (_tensor(self.words[ids]) + self.word(features))
        for table, embeddings in zip(self.channels.values(), self.labels, strict=True):
            owners, labels, shares = label_shares(table, ids)
            members = sparse.csr_array((shares, (owners, labels)), (len(ids), len(embeddings)))
            targets = targets + Sparse(members) @ (_LABEL_SPEED * embeddings)
        return targets

    @torch.no_grad()
    def head(self, candidates: Indices) -> Head:
        mean = self.targets(candidates).mean(0)
        parts = chunks(np.arange(len(self.words.codes)))
        targets = Vectors.of((self.targets(ids) - mean).cpu().numpy() for ids in parts)
        labels = {
            channel.table: _LABEL_SPEED * embeddings.cpu().numpy()
            for channel, embeddings in zip(self.channels, self.labels, strict=True)
        }
        hidden, output, tags = map(with_bias, (self.hidden, self.output, self.tags))
        return Head(hidden, output, tags, targets, labels)


def _train_head(
    data: ReverseData,
    glosses: Texts,
    dev: Mapping[str, Texts],
    words: Vectors,
    features: Sequence[Floats],
    settings: FusedSettings,
    checkpoints: Checkpoints,
) -> tuple[Head, Json]:
    """The word's tower reads the `features`, each [words, any], side by side."""
    towers = _Towers(data, words, features, settings).to(device())
    candidates, owners = np.flatnonzero(data.lexicon.benchmark), glosses.word_ids[data.train_rows]
    rows = data.train_rows[np.arange(len(owners)) - np.searchsorted(owners, owners) < _GLOSSES_PER_WORD]
    is_tag = np.array(data.glosses.tag_names) != ""
    tags = torch.tensor(np.where(is_tag[data.glosses.pos], data.glosses.pos.astype(int), -1), device=device())

    def loss(batch: Batch) -> Tensor:
        own, negatives = rows[batch.own], min(settings.negatives or len(candidates), len(candidates))
        drawn = batch.rng.choice(candidates, negatives, False)
        rivals = pd.Index(np.r_[glosses.word_ids[rows[batch.rows]], drawn]).unique()
        predicted, tagged = towers.queries(glosses, own, batch)
        right = torch.tensor(rivals.get_indexer(glosses.word_ids[own]), device=device())
        by_word = F.cross_entropy(predicted @ towers.targets(rivals.to_numpy()).T, right, reduction="sum")
        return by_word + _TAG_SHARE * F.cross_entropy(tagged, tags[own], ignore_index=-1, reduction="sum")

    @torch.no_grad()
    def summaries() -> dict[str, Json]:
        targets = towers.targets(candidates)
        return {name: summarize(_ranks(towers, texts, candidates, targets)) for name, texts in dev.items()}

    record = fit(Task("head", towers, np.zeros(len(rows), np.int64), loss, summaries), settings, checkpoints)
    return towers.head(candidates), record


def _ranks(towers: _Towers, texts: Texts, candidates: Indices, targets: Tensor) -> Indices:
    places, ranks = pd.Index(candidates).get_indexer(texts.word_ids), []
    for rows in np.array_split(np.arange(len(places)), 1 + len(places) // 256):
        scores = (towers.queries(texts, rows)[0] @ targets.T).cpu().numpy()
        ranks.append((scores >= scores[np.arange(len(rows)), places[rows], None]).sum(1) - 1)
    return np.where(places < 0, MISSING, np.concatenate(ranks).clip(max=WORST_RANK))


def _tensor(values: Floats) -> Tensor:
    return torch.from_numpy(values).to(device(), torch.float32)
