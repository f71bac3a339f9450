"""MS-LSTM's training, and its entry in the registry."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from lexkit import InputError
from lexkit.store import Json
from lexkit_model.arrays import Indices, Rows
from lexkit_model.reverse.data import TrainingData
from lexkit_model.reverse.ms_lstm._glosses import SynsetTexts
from lexkit_model.reverse.ms_lstm._network import MultiSenseLSTM
from lexkit_model.reverse.ms_lstm._walks import synset_vectors
from lexkit_model.reverse.paper import MAX_TRAINING_TOKENS, RNN, PaperSettings, Tokenized
from lexkit_model.reverse.polysemy import SenseModel, Senses, Wordnet
from lexkit_model.reverse.scoring import Scope, ranks, summarize
from lexkit_model.reverse.training import Batch, Checkpoints, Task, fit


def _train(data: TrainingData, settings: PaperSettings, checkpoints: Checkpoints) -> tuple[SenseModel, Json]:
    wordnet, lexicon = Wordnet.of(data.dataset, settings.model), data.lexicon
    texts = SynsetTexts.of(data, wordnet)
    word_ids, synsets = (wordnet.senses[column].to_numpy() for column in ("word_id", "synset"))
    of_word = Rows.of_pairs(word_ids, synsets, len(lexicon.words))
    targets = _targets(data, texts, of_word)
    if not len(usable := np.flatnonzero(np.diff(targets.starts))):
        raise InputError(f"{data.dataset.path} has no training definition of a word with a synset.")
    senses = Senses(synset_vectors(wordnet.links, texts.terms, settings.seed), of_word)
    tokenized = Tokenized.of(data, settings)
    reader = tokenized.model(MultiSenseLSTM, lexicon, settings)
    model = SenseModel(reader, senses)
    search = model.search(Scope.BENCHMARK)
    rows = Rows.of([reader.token_rows(tokenized.texts[row][:MAX_TRAINING_TOKENS]) for row in usable])

    def loss(batch: Batch) -> Tensor:
        """The squared distance to the nearest target."""
        tokens = torch.from_numpy(_padded(rows, batch.own))
        embedded = batch.dropout(reader.embed(tokens), settings.dropout)
        predicted = reader.network.read(tokens, embedded).vector
        wanted = senses.take(_padded(targets, usable[batch.own]))  # [queries, targets, width]
        return (predicted[:, None] - wanted).square().sum(2).amin(1).sum()

    def summaries() -> dict[str, Json]:
        return {name: summarize(ranks(search, lexicon, pairs)) for name, pairs in data.dev.items()}

    task = Task(settings.model, reader.network, np.diff(rows.starts), loss, summaries)
    return model, fit(task, settings, checkpoints)


def _targets(data: TrainingData, texts: SynsetTexts, of_word: Rows) -> Rows:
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


MS_LSTM = replace(RNN, train=_train, load=partial(SenseModel.load, MultiSenseLSTM))
