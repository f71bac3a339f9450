"""MS-LSTM, of Kartsaklis et al. (2018): an LSTM over its words' senses, which predicts a synset's vector.

Synset vectors come from a skip-gram on random walks over the wordnet, with its glosses' words as more nodes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional as F

from lexkit import InputError
from lexkit.progress import stage, track
from lexkit.store import cached
from lexkit.store._manifest import Json, digest
from lexkit.text._tfidf import tfidf
from lexkit_model.arrays import Floats, Indices, Rows, Vectors, chunks, unit
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._fit import Batch, Checkpoints, Task, fit
from lexkit_model.reverse._scoring import Scope, summaries
from lexkit_model.reverse._words import CandidateWords
from lexkit_model.reverse.paper import Network, PaperSettings, Prediction
from lexkit_model.reverse.paper._candidates import Wanted
from lexkit_model.reverse.paper._lstm import lstm_states
from lexkit_model.reverse.paper._model import MAX_TRAINING_TOKENS, RNN, Tokenized
from lexkit_model.reverse.paper._networks import INPUT_SCALE
from lexkit_model.reverse.paper._polysemy import PolysemyModel, SenseGraph, Senses
from lexkit_model.tensors import first_goes_first

WIDTH = 100
_WALKS = 8  # from each synset
_LENGTH = 10
_TO_TEXT = 0.5  # the chance that a step from a synset goes to one of its terms, and not along a link
_SKIP_GRAM = {"window": 3, "negative": 2, "alpha": 0.1, "sample": 0, "min_count": 1, "vector_size": WIDTH}

_SENSES = 3
_COMMON_WORDS = 10_000  # The rarer ones are met too seldom to learn senses of their own.


@dataclass(frozen=True)
class SynsetTexts:
    """What the model may read about each synset, whose gloss may be a test query."""

    terms: list[list[str]]  # each synset's words, and the tokens of its glosses unless they are held out
    synsets: Indices  # that of each definition, or -1

    @classmethod
    def of(cls, data: ReverseData, wordnet: SenseGraph) -> Self:
        """A synset's glosses are read only if all of them may be trained on."""
        senses, tokenize = wordnet.senses, data.lexicon.language.tokenize
        rows = data.dataset.table("definitions", ["definition", "sense_id", "split"])
        places = pd.Index(senses["sense_id"]).get_indexer(rows["sense_id"])
        synsets = np.where(places < 0, -1, senses["synset"].to_numpy()[places])
        closed = set(synsets[data.withheld | (rows["split"] != "train").to_numpy()].tolist())
        glosses = rows.assign(synset=synsets)[synsets >= 0]
        tokens = [tuple(tokenize(text)) for text in glosses["definition"].tolist()]

        terms: list[list[str]] = [[] for _ in range(len(wordnet))]
        for synset, word in zip(senses["synset"].tolist(), senses["word"].tolist(), strict=True):
            terms[synset].append(word)
        for synset, own in dict.fromkeys(zip(glosses["synset"].tolist(), tokens, strict=True)):
            if synset not in closed:
                terms[synset].extend(own)
        return cls(terms, synsets)


def synset_vectors(links: sparse.csr_array, terms: Sequence[list[str]], seed: int) -> Floats:
    """Return float16 [synsets, WIDTH], centred and of unit length."""

    def compute() -> pd.DataFrame:
        with stage(f"Walking among {len(terms):,} synsets"):
            vectors = _skip_gram(_walks(_transitions(links, terms), len(terms), seed), len(terms), seed)
        codes = Vectors.of([vectors - vectors.mean(0)]).codes
        return pd.DataFrame({"vector": [row.tobytes() for row in codes]}, dtype=object)

    graph = [part.tolist() for part in links.sorted_indices().nonzero()]
    key = digest(graph, terms, seed, _WALKS, _LENGTH, _TO_TEXT, _SKIP_GRAM)
    with first_goes_first():
        rows = cached("synset-vectors", key, compute)["vector"]
    return unit(np.frombuffer(b"".join(rows), np.int8).astype(np.float32).reshape(-1, WIDTH)).astype("f2")


def _transitions(links: sparse.csr_array, terms: Sequence[list[str]]) -> sparse.csr_array:
    """Return the chance of a step from each node to each other. The synsets come before the terms."""
    owners = np.repeat(np.arange(len(terms)), list(map(len, terms)))
    columns, _ = pd.factorize(np.array([term for own in terms for term in own], object))
    counts = sparse.csr_array((np.ones(len(owners)), (owners, columns)), (len(terms), columns.max() + 1))
    weights = tfidf(counts)
    tf_idf = weights[:, np.unique(weights.indices)]  # The other terms lead nowhere.
    steps = sparse.block_array(
        [[(1 - _TO_TEXT) * _chances(links), _TO_TEXT * _chances(tf_idf)], [tf_idf.T, None]], format="csr"
    )
    stays = sparse.diags_array((steps.sum(1) == 0).astype(float))
    return _chances(steps + stays)


def _chances(weights: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / weights.sum(1).clip(min=1e-12)) @ weights)


def _walks(chances: sparse.csr_array, synsets: int, seed: int) -> Indices:
    """Return the nodes [walks, _LENGTH]."""
    rng = np.random.default_rng(seed)
    # Each row sums to 1, so the steps from node n divide the span from n to n + 1 among them.
    ends = chances.data.cumsum()
    nodes = [np.concatenate([rng.permutation(synsets) for _ in range(_WALKS)])]
    for _ in range(_LENGTH - 1):
        here = nodes[-1]
        places = np.searchsorted(ends, here + rng.random(len(here)))
        nodes.append(chances.indices[places.clip(chances.indptr[here], chances.indptr[here + 1] - 1)])
    return np.stack(nodes, 1)


def _skip_gram(walks: Indices, synsets: int, seed: int) -> Floats:
    from gensim.models import Word2Vec  # It is slow to import, and only this stage needs it.

    visits = np.bincount(walks.ravel())
    names = np.array(list(map(str, range(len(visits)))), object)
    model = Word2Vec(sg=1, seed=seed, workers=1, **_SKIP_GRAM)  # More workers would race, and never repeat.
    model.build_vocab_from_freq(dict(zip(names, visits.tolist(), strict=True)))
    sentences = (walk for part in track(chunks(walks), "Walking") for walk in names[part].tolist())
    model.train(sentences, total_examples=len(walks), epochs=1)
    return np.asarray(model.wv[names[:synsets].tolist()])


class MultiSenseLSTM(Network):
    def __init__(self, width: int, lexicon: CandidateWords, settings: PaperSettings) -> None:
        super().__init__(width, lexicon, settings)
        common = np.argsort(-lexicon.zipf, kind="stable")[:_COMMON_WORDS]
        slots = np.zeros(len(lexicon.words) + 1, np.int64)  # The last is for tokens that are no headwords.
        slots[common] = 1 + np.arange(len(common))
        self.slots = nn.Buffer(torch.from_numpy(slots), persistent=False)
        self.own_senses = nn.Embedding(1 + len(common), _SENSES * WIDTH, padding_idx=0)
        nn.init.zeros_(self.own_senses.weight)
        self.senses = nn.Linear(width, _SENSES * WIDTH)
        self.of_sense, self.of_context = nn.Linear(WIDTH, WIDTH), nn.Linear(width, WIDTH)
        self.attention = nn.Linear(WIDTH, 1, bias=False)
        self.lstm = nn.LSTM(WIDTH, settings.hidden, batch_first=True)
        self.synset = nn.Linear(settings.hidden, WIDTH)
        with torch.no_grad():
            self.lstm.get_parameter("bias_ih_l0").chunk(4)[1].add_(2)  # The forget gates start open.

    def read(self, tokens: Tensor, embedded: Tensor) -> Prediction:
        return self.forward(self.disambiguated(tokens, embedded * INPUT_SCALE))

    def disambiguated(self, tokens: Tensor, generic: Tensor) -> Tensor:
        """Return [queries, tokens, WIDTH]: each token's senses, weighed by their fit with the others."""
        slots = self.slots[tokens.to(generic.device).clamp(max=len(self.slots) - 1)]
        senses: Tensor = (self.senses(generic) + self.own_senses(slots)).unflatten(2, (_SENSES, WIDTH))
        context = (generic.sum(1, keepdim=True) - generic) / max(tokens.shape[1] - 1, 1)
        fit = self.attention((self.of_sense(senses) + self.of_context(context)[:, :, None]).tanh())
        return (senses * torch.softmax(fit, 2)).sum(2)

    def forward(self, embedded: Tensor, wanted: Wanted = None) -> Prediction:
        return Prediction(F.normalize(self.synset(lstm_states(self.lstm, embedded)[:, -1]).float()), [])


def _train(
    data: ReverseData, settings: PaperSettings, checkpoints: Checkpoints
) -> tuple[PolysemyModel, Json]:
    wordnet, lexicon = SenseGraph.of(data.dataset, settings.model), data.lexicon
    texts = SynsetTexts.of(data, wordnet)
    word_ids, synsets = (wordnet.senses[column].to_numpy() for column in ("word_id", "synset"))
    of_word = Rows.of_pairs(word_ids, synsets, len(lexicon.words))
    targets = _targets(data, texts, of_word)
    if not len(usable := np.flatnonzero(np.diff(targets.starts))):
        raise InputError(f"{data.dataset.path} has no training definition of a word with a synset.")
    senses = Senses(synset_vectors(wordnet.links, texts.terms, settings.seed), of_word)
    tokenized = Tokenized.of(data, settings)
    reader = tokenized.model(MultiSenseLSTM, lexicon, settings)
    model = PolysemyModel(reader, senses)
    search = model.search(Scope.BENCHMARK)
    rows = Rows.of([reader.token_rows(tokenized.texts[row][:MAX_TRAINING_TOKENS]) for row in usable])

    def loss(batch: Batch) -> Tensor:
        """The squared distance to the nearest target."""
        tokens = torch.from_numpy(_padded(rows, batch.own))
        embedded = batch.dropout(reader.embed(tokens), settings.dropout)
        predicted = reader.network.read(tokens, embedded).vector
        wanted = senses.take(_padded(targets, usable[batch.own]))  # [queries, targets, width]
        return (predicted[:, None] - wanted).square().sum(2).amin(1).sum()

    dev = partial(summaries, search, lexicon, data.dev)
    task = Task(settings.model, reader.network, np.diff(rows.starts), loss, dev)
    return model, fit(task, settings, checkpoints)


def _targets(data: ReverseData, texts: SynsetTexts, of_word: Rows) -> Rows:
    """Return each training definition's synset or, where it names none, all those of its word."""
    rows = data.train_rows
    owners, synsets = of_word.take(data.glosses.word_ids[rows])
    own = texts.synsets[rows][owners]
    fits = (own < 0) | (own == synsets)
    return Rows.of_pairs(owners[fits], synsets[fits], len(rows))


def _padded(table: Rows, rows: Indices) -> Indices:
    """Return [rows, longest], where a shorter row repeats its last value."""
    lengths = table.lengths(rows)[:, None]
    return table.values[table.starts[rows, None] + np.minimum(np.arange(lengths.max()), lengths - 1)]


MS_LSTM = replace(RNN, train=_train, load=partial(PolysemyModel.load, MultiSenseLSTM))
