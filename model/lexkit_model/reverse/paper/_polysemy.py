"""Models that rank each word by the nearest of its senses, and the simplest of them.

That is SuperSense, of Pilehvar (2019): a bag of words whose targets are a word's senses, grouped by lexname.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from lexkit import Dataset, InputError
from lexkit.lexicon._graph import SynsetGraph
from lexkit.store._manifest import Json
from lexkit_model.arrays import Floats, Indices, Rows, load_arrays, unit
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._fit import Checkpoints, fit
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._scoring import Scope
from lexkit_model.reverse._words import CandidateWords
from lexkit_model.reverse.paper import Network, PaperSettings, Prediction
from lexkit_model.reverse.paper._candidates import Candidates, ChannelSearch
from lexkit_model.reverse.paper._model import BOW, Tokenized, TokenModel, token_task
from lexkit_model.reverse.paper._networks import BagOfWords
from lexkit_model.tensors import device, linear, save_arrays

_FILE = "senses.safetensors"
_TIE_BREAK = 1e-5  # for each unit of Zipf frequency, beside cosines


@dataclass(frozen=True)
class SenseGraph:
    """A dataset's synsets, their words and their links. It holds no gloss, since some are test queries.

    A synset is known by its row in the table `synsets`.
    """

    senses: pd.DataFrame  # word_id, word, sense_id, synset and lexname, in the order of the words
    links: sparse.csr_array  # synsets by synsets: 1 where any relation joins two, either way

    @classmethod
    def of(cls, dataset: Dataset, model: str) -> Self:
        for table in ("senses", "synsets"):
            if not dataset.has(table) or not dataset.manifest["tables"][table]["rows"]:
                raise InputError(
                    f"The model {model} needs a wordnet, and {dataset.path} has no {table}. "
                    "Choose another --model, or a dataset that is built from a wordnet."
                )
        names = pd.Index(dataset.table("synsets", ["synset"])["synset"])
        senses = dataset.table("senses", ["word_id", "word", "sense_id", "synset", "lexname"])
        senses["synset"] = names.get_indexer(senses["synset"])
        links = SynsetGraph.of(dataset, names).links()
        return cls(senses, (links + links.T).sign())

    def __len__(self) -> int:
        return int(self.links.shape[0])


@dataclass(frozen=True)
class Senses:
    """Each word's row in `of_word` holds rows of the unit `vectors`. Words may share one, or have none."""

    vectors: Floats
    of_word: Rows

    @cached_property
    def _on_device(self) -> Tensor:
        return torch.from_numpy(self.vectors).to(device())

    def take(self, rows: Indices) -> Tensor:
        """Map rows of any shape to their vectors."""
        return self._on_device[torch.from_numpy(rows).to(device())].float()

    def save(self, folder: Path) -> None:
        save_arrays(folder / _FILE, {"vectors": self.vectors, **vars(self.of_word)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / _FILE)
        return cls(arrays.pop("vectors"), Rows(**arrays))


@dataclass(frozen=True)
class SenseCandidates(Candidates):
    """`vectors` has a row for each sense of these words, and `owners` has its word's place among them."""

    owners: Tensor
    senses: Senses
    zipf: Floats  # of every word in the lexicon

    @classmethod
    def among(cls, senses: Senses, zipf: Floats, ids: Indices) -> Self:
        owners, rows = senses.of_word.take(ids)
        places = torch.from_numpy(owners).to(device())
        return cls(torch.from_numpy(ids), len(zipf), senses.take(rows), [], places, senses, zipf)

    def subset(self, words: Indices) -> Self:
        return self.among(self.senses, self.zipf, self.ids.numpy()[words])

    def scores(self, prediction: Prediction) -> Tensor:
        """A word with no sense has the lowest cosine."""
        by_sense = linear(self.vectors, prediction.vector.float()).float()  # [senses, queries]
        lowest = by_sense.new_full((len(self), by_sense.shape[1]), -1)
        return lowest.scatter_reduce(0, self.owners[:, None].expand_as(by_sense), by_sense, "amax")

    def channel_scores(self, prediction: Prediction) -> list[Tensor]:
        """Of words that share their best vector, the commonest comes first."""
        zipf = torch.from_numpy(self.zipf[self.ids.numpy()]).to(device())
        return [self.scores(prediction) + _TIE_BREAK * zipf[:, None]]


@dataclass(frozen=True)
class PolysemyModel:
    """The `reader` maps a query to a unit vector in the space of the `senses`."""

    reader: TokenModel
    senses: Senses

    def search(self, scope: Scope, *, glosses: bool = True) -> ChannelSearch:
        """It matches no gloss. The senses' vectors were fixed in training, with or without `glosses`."""
        lexicon = self.reader.lexicon
        words = scope.words(lexicon)
        candidates = SenseCandidates.among(self.senses, lexicon.zipf, np.flatnonzero(words))
        return ChannelSearch(lexicon, words, candidates, self.reader.predict, self.reader.settings.frequency)

    def corrected(self, text: str) -> str:
        return self.reader.corrected(text)

    def save(self, folder: Path) -> None:
        self.reader.save(folder)
        self.senses.save(folder)

    @classmethod
    def load(
        cls,
        network: type[Network],
        folder: Path,
        lexicon: CandidateWords,
        glosses: Glosses,
        settings: PaperSettings,
    ) -> Self:
        return cls(TokenModel.load(network, folder, lexicon, glosses, settings), Senses.load(folder))


def lexname_groups(wordnet: SenseGraph, word_vectors: Floats) -> Senses:
    """Move each word's vector towards the synsets of each of its groups. A word with no sense keeps it."""
    senses, words = wordnet.senses, unit(word_vectors)
    synsets, word_ids = senses["synset"].to_numpy(), senses["word_id"].to_numpy()
    members = _directions(synsets, words, word_ids, len(wordnet))
    meanings = unit(members + unit(wordnet.links @ members))
    groups = senses.groupby(["word_id", "lexname"])
    owners = groups["word_id"].first().to_numpy()
    moved = unit(words[owners] + _directions(groups.ngroup().to_numpy(), meanings, synsets, len(owners)))
    others = np.setdiff1d(np.arange(len(words)), owners)
    vectors = np.vstack([moved, words[others]], dtype=np.float16)
    return Senses(vectors, Rows.of_pairs(np.r_[owners, others], np.arange(len(vectors)), len(words)))


def _directions(groups: Indices, vectors: Floats, rows: Indices, count: int) -> Floats:
    """Put each of the `rows` of `vectors` into its group, and return the direction of each group's sum."""
    members = sparse.csr_array((np.ones(len(rows), np.float32), (groups, rows)), (count, len(vectors)))
    return unit(members @ vectors)


def _train_supersense(
    data: ReverseData, settings: PaperSettings, checkpoints: Checkpoints
) -> tuple[PolysemyModel, Json]:
    wordnet = SenseGraph.of(data.dataset, settings.model)
    tokenized = Tokenized.of(data, settings)
    reader = tokenized.model(BagOfWords, data.lexicon, settings)
    model = PolysemyModel(reader, lexname_groups(wordnet, reader.targets().numpy()))
    task = token_task(reader, tokenized.texts, data.train.words, data.dev, model.search)
    return model, fit(task, settings, checkpoints)


SUPERSENSE = replace(BOW, train=_train_supersense, load=partial(PolysemyModel.load, BagOfWords))
