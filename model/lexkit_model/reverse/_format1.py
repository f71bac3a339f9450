"""Runs of format 1. They are read into today's structures as they open, and answer with their own weights.

Every constant here is fixed by the weights that those runs hold.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.torch import load_file
from scipy import sparse, special

from lexkit import Language
from lexkit.store._manifest import Json, digest, digests
from lexkit_model.arrays import (
    Floats,
    Indices,
    Mask,
    Rows,
    Vectors,
    best,
    chunks,
    load_arrays,
    softmax,
    union,
    unit,
)
from lexkit_model.encoder import Encoder, Graph, load_encoder
from lexkit_model.reverse._glosses import Glosses, TermIndex, Terms, phrase_terms, spelling_terms
from lexkit_model.reverse._scoring import WORST_RANK, Found, Scope, open_words
from lexkit_model.reverse._words import CandidateWords, Channel, LabelRows
from lexkit_model.reverse.fused._components import GlossVectors, Match, Matcher, Speller
from lexkit_model.reverse.fused._model import FusedSettings

_Signals = dict[tuple[str, str], Floats]


def read_tables(folder: Path) -> tuple[CandidateWords, Glosses]:
    names, arrays = _stored(folder, "lexicon")
    channels = {
        Channel(**entry["channel"]): _labels(entry["labels"], arrays[f"channel {entry['channel']['table']}"])
        for entry in names["channels"]
    }
    tables = {name: _labels(labels, arrays[f"table {name}"]) for name, labels in names["tables"].items()}
    language, benchmark = Language.of(names["language"]), arrays["benchmark"]
    lexicon = CandidateWords(language, names["words"], benchmark, arrays["zipf"], channels, tables, {})
    texts, arrays = _stored(folder, "glosses")
    index = term_index(phrase_terms, arrays)
    return lexicon, Glosses.of(
        arrays["word_ids"], len(lexicon.words), texts["texts"], texts["pos"], arrays["unseen"], index
    )


def term_index(terms: Terms, arrays: Json) -> TermIndex:
    matrix = arrays["postings"]
    return TermIndex.of_postings(terms, arrays["idf"], Rows(matrix.indptr, matrix.indices), matrix.shape[1])


def _stored(folder: Path, name: str) -> tuple[Json, Json]:
    return json.loads((folder / f"{name}.json").read_bytes()), load_arrays(folder / f"{name}.safetensors")


def _labels(labels: list[str], matrix: sparse.csr_array) -> LabelRows:
    weights = np.ones(len(labels), np.float32)
    weights[matrix.indices] = matrix.data
    return LabelRows(labels, Rows(matrix.indptr, matrix.indices), weights)


@dataclass(frozen=True)
class Format1Model:
    """The fused model as it was in format 1."""

    lexicon: CandidateWords
    glosses: Glosses
    encoder: Encoder
    head: Json
    signals: list[list[str]]
    fusion: Json
    word_vectors: Floats
    gloss_vectors: GlossVectors
    spelling: TermIndex
    speller: Speller | None

    @classmethod
    def load(cls, folder: Path, lexicon: CandidateWords, glosses: Glosses, settings: FusedSettings) -> Self:
        vectors = load_file(folder / "vectors.safetensors")
        return cls(
            lexicon,
            glosses,
            load_encoder(folder / "encoder"),
            load_arrays(folder / "head.safetensors"),
            json.loads((folder / "fusion.json").read_bytes()),
            load_arrays(folder / "fusion.safetensors"),
            vectors["words"].float().numpy(),
            GlossVectors.of(Vectors.of(chunks(vectors["exact"].half().numpy()))),
            term_index(spelling_terms, load_arrays(folder / "spelling.safetensors")),
            Speller(_speller(folder / "speller"), vectors["pieces"].numpy()) if settings.speller else None,
        )

    def search(self, scope: Scope, *, glosses: bool = True) -> "_Search":
        return _Search(self, scope.words(self.lexicon), scope.glosses(self.lexicon, self.glosses) & glosses)

    def corrected(self, text: str) -> str:
        return text

    def predict(self, encoded: Floats) -> tuple[Floats, list[Floats]]:
        """Return the expected word vector, and each channel's label scores."""

        def layer(name: str, values: Floats) -> Floats:
            return np.asarray(self.head[f"{name}.weight"] @ values + self.head.get(f"{name}.bias", 0))

        state = layer("hidden.0", 16 * encoded)
        state *= special.ndtr(state)  # GELU
        labels = [layer(f"labels.layers.{index}", state) for index in range(len(self.lexicon.channels))]
        return layer("direct", 16 * encoded) + layer("word", state), labels

    def parts(self, signals: _Signals, context: Sequence[float]) -> dict[str, Floats]:
        fusion = self.fusion
        standard = ((np.array(context) - fusion["typical"]) / fusion["spread"]).clip(-2, 2)
        weights = np.where(fusion["signed"], fusion["raw"], np.logaddexp(0, fusion["raw"]))
        parts: dict[str, Floats] = {}
        for (part, name), weight in zip(
            self.signals, weights * (1 + np.tanh(standard @ fusion["lean"])), strict=True
        ):
            parts[part] = parts.get(part, 0) + weight * signals[part, name]
        return parts


def _speller(folder: Path) -> Graph:
    def export() -> Graph:
        from lexkit_model.reverse.fused._tuning import SpellerNetwork  # It is slow to import.

        return SpellerNetwork(folder).export()

    return Graph.cached(digest(digests(folder)), export)


class _Search:
    def __init__(self, model: Format1Model, words: Mask, readable: Mask) -> None:
        self.model, self.words, lexicon = model, words, model.lexicon
        self.matcher = Matcher(model.glosses, model.gloss_vectors, readable)
        has_no_gloss = np.bincount(model.glosses.word_ids[readable], minlength=len(words)) == 0
        self.retrievable = np.flatnonzero(words & (lexicon.benchmark | has_no_gloss))
        self.targets = model.word_vectors[self.retrievable]
        self.zipf = np.where(lexicon.benchmark, lexicon.zipf, lexicon.zipf.clip(max=3))
        self.profiles = {
            channel.table: _profiles(table.matrix, lexicon.benchmark)
            for channel, table in lexicon.channels.items()
        }

    def __call__(
        self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0, senses: Mask | None = None
    ) -> list[Found]:
        return [self._found(text, allowed, senses) for text in texts]

    def _found(self, text: str, allowed: Mask | None, senses: Mask | None) -> Found:
        model, lexicon, encoded = self.model, self.model.lexicon, self.model.encoder([text])[0]
        match, (vector, labels) = Match(self.matcher, text, encoded), model.predict(encoded)
        channels = self._label_scores(labels)
        likelihood = self.targets @ vector + sum(scores[self.retrievable] for scores in channels.values())
        spellings = {"spelling": model.spelling.overlap(text).cosines(np.arange(len(self.words)))}
        if model.speller:
            spelt = model.speller(text)
            spellings["speller"] = spelt - special.logsumexp(spelt[self.words])

        is_open = open_words(text, lexicon, self.words if allowed is None else allowed)
        near = match.nearest()[0][:500]
        match = match.within(senses)
        by_gloss = near if allowed is None else match.nearest(allowed, WORST_RANK)[0]
        ids = union(
            model.glosses.word_ids[by_gloss],
            self.retrievable[best(np.where(is_open[self.retrievable], likelihood, -np.inf), WORST_RANK)],
            *(best(np.where(is_open, scores, -np.inf), 150) for scores in spellings.values()),
        )
        ids = ids[is_open[ids]]

        dense, lexical = match.dense(near), match.terms.cosines(near)
        top = best(dense + lexical, 32)
        votes = softmax(10 * (dense + lexical)[top])
        channels = {"vector": model.word_vectors[ids] @ vector} | {
            name: scores[ids] for name, scores in channels.items()
        }
        signals: _Signals = {(name, "predicted"): scores / 4 for name, scores in channels.items()}
        signals |= self._neighbour_signals(ids, model.glosses.word_ids[near[top]], votes)
        signals |= _gloss_signals(match, ids)
        signals["spelling", "cosine"] = 4 * spellings["spelling"][ids]
        if model.speller:
            signals["speller", "log probability"] = spellings["speller"][ids].clip(min=-25) / 4
        if len(encoded) == len(vector):
            signals["vector", "direct"] = 4 * model.word_vectors[ids] @ encoded
        signals |= self._prior_signals(
            ids, signals, np.sum(list(channels.values()), 0) - special.logsumexp(likelihood)
        )

        known = [word for word in lexicon.ids_of(lexicon.language.tokenize(text)) if word >= 0]
        scales = [
            softmax(likelihood) @ self.zipf[self.retrievable],
            lexicon.zipf[known].mean() if known else 4,
            np.log(len(text)),
        ]
        context = [votes @ dense[top], votes @ lexical[top], *(scale / 4 for scale in scales)]
        return Found(ids, model.parts(signals, list(map(float, context))), labels, match)

    def _label_scores(self, labels: list[Floats]) -> dict[str, Floats]:
        scores, lexicon = {}, self.model.lexicon
        for (channel, table), predicted in zip(lexicon.channels.items(), labels, strict=True):
            own = (table.matrix @ (channel.weight * predicted)).clip(min=0)
            scores[channel.table] = np.where(
                np.diff(table.rows.starts), own, own[lexicon.benchmark].mean() * channel.fills
            )
        return scores

    def _neighbour_signals(self, ids: Indices, headwords: Indices, votes: Floats) -> _Signals:
        vectors = self.model.word_vectors
        signals = {
            (table, "neighbours"): 4 * rows[ids] @ (votes @ rows[headwords])
            for table, rows in self.profiles.items()
        }
        return signals | {("vector", "neighbours"): 4 * vectors[ids] @ unit(votes @ vectors[headwords])}

    def _prior_signals(self, ids: Indices, others: _Signals, log_probabilities: Floats) -> _Signals:
        has_no_gloss, zipf = others["no gloss", "bias"], self.zipf[ids].clip(max=5)
        channels = self.model.lexicon.channels.items()
        return {
            (channel.table, "bias"): (table.rows.lengths(ids) > 0).astype(float)
            for channel, table in channels
        } | {
            ("prior", "zipf"): zipf,
            ("prior", "zipf squared"): (zipf - 3) ** 2 / 4,
            ("no gloss", "zipf"): has_no_gloss * (3 - zipf),
            ("no gloss", "log probability"): has_no_gloss * log_probabilities.clip(min=-15) / 4,
            ("no gloss", "spelling"): has_no_gloss * others["spelling", "cosine"],
            ("no gloss", "neighbours"): has_no_gloss * others["vector", "neighbours"],
        }


def _gloss_signals(match: Match, ids: Indices) -> _Signals:
    owners, rows = match.glosses_of(ids)
    dense, counts = match.dense(rows), np.bincount(owners, minlength=len(ids))
    place = 1 + np.arange(len(rows)) - np.searchsorted(owners, owners)
    closest, lexical = np.zeros((2, len(ids)))
    np.maximum.at(closest, owners, dense)
    np.maximum.at(lexical, owners, match.terms.cosines(rows))
    return {
        ("dense", "soft maximum"): np.log1p(np.bincount(owners, np.exp(20 * dense), len(ids))) / 5,
        ("dense", "early senses"): np.log1p(np.bincount(owners, np.exp(20 * dense) / place, len(ids))) / 5,
        ("dense", "maximum cubed"): 4 * closest**3,
        ("dense", "near copy"): (closest - 0.85).clip(min=0) / 0.15,
        ("lexical", "root"): 4 * np.sqrt(lexical),
        ("prior", "glosses"): np.log1p(counts),
        ("no gloss", "bias"): (counts == 0).astype(float),
    }


def _profiles(labels: sparse.csr_array, benchmark: Mask) -> sparse.csr_array:
    """Return each word's labels as a unit vector, in which rare labels weigh most."""
    words = np.bincount(labels[benchmark].indices, minlength=labels.shape[1])
    data, rows = np.log1p(benchmark.sum() / words)[labels.indices], labels.tocoo().row
    return sparse.csr_array(
        (data / np.sqrt(np.bincount(rows, data**2))[rows], labels.indices, labels.indptr), labels.shape
    )
