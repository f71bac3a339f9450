"""The fused model's evidence: a shortlist of words for each query, and what speaks for each of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from lexkit_model.reverse.data import unit_rows
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._matcher import Matcher
from lexkit_model.reverse.fused._signals import (
    SCALE,
    Signals,
    channel_scores,
    direct_signal,
    frequency_signals,
    labelled_signals,
    neighbour_signals,
    no_gloss_signals,
    predicted_signals,
    speller_signal,
    spelling_signal,
)
from lexkit_model.reverse.scoring import WORST_RANK, Candidates, Scope, WordSet, barred, best
from lexkit_model.tensors import device, fast_dtype

_SHORTLIST = {"labels": WORST_RANK, "glosses": 500, "spelling": 100, "speller": 200}
_OTHER_ZIPF = 3


@dataclass(frozen=True)
class Evidence:
    """`signals` maps (part, name) to [queries, shortlist], and `context` is [queries, features]."""

    word_ids: Tensor
    valid: Tensor
    signals: Signals
    context: Tensor
    labels: list[Tensor]
    glosses: Tensor


class Retriever:
    """Gathers evidence on the words of one scope, from those glosses that the scope may read.

    The channels nominate only the benchmark words, and those with no gloss to nominate them.
    """

    def __init__(self, model: Components, scope: Scope) -> None:
        self.model, lexicon, glosses = model, model.lexicon, model.glosses
        ids = (
            lexicon.benchmark.nonzero()[:, 0]
            if scope is Scope.BENCHMARK
            else torch.arange(len(lexicon.words))
        )
        self.candidates = WordSet(ids, len(lexicon.words))
        position, rows, self.spelling = self.candidates.position, None, model.spelling
        if scope is not Scope.LOOKUP:
            rows = np.flatnonzero((position[glosses.word_ids] >= 0).numpy() & ~glosses.unseen)
            self.spelling = self.spelling.only(ids.numpy())
        self.matcher = Matcher(glosses, model.gloss_vectors, rows, position, len(ids))
        nominable = ids[lexicon.benchmark[ids] | (self.matcher.counts == 0).cpu()]
        self.nominable = Candidates.among(lexicon, model.word_vectors, nominable, fast_dtype())
        self.nominable_places = position[nominable].to(device())
        self.vectors = model.word_vectors.to(device())
        # wordfreq gives a phrase nearly the frequency of its rarest word, which is far too high.
        self.zipf = lexicon.zipf.where(lexicon.benchmark, lexicon.zipf.clamp(max=_OTHER_ZIPF)).to(device())
        self.pieces = None if model.pieces is None else model.pieces[ids]
        self.profiles = {
            channel.table: _profiles(labels.matrix, lexicon.benchmark)
            for channel, labels in lexicon.channels.items()
        }

    @torch.no_grad()
    def __call__(
        self, texts: Sequence[str], allowed: Tensor | None = None, dropped: Tensor | None = None
    ) -> Evidence:
        """`dropped` is for training, as in `Matcher`."""
        model, matcher = self.model, self.matcher
        encoded = model.encoder(texts).to(device())
        match, prediction = matcher(texts, encoded, dropped), model.head(encoded)
        labels = self.nominable.scores(prediction).T.contiguous()  # [queries, nominable]
        spellings = {"spelling": torch.from_numpy(self.spelling.similarities(texts)).to(device())}
        if model.speller and self.pieces is not None:
            spellings["speller"] = model.speller(texts, self.pieces).log_softmax(1)

        closed = barred(texts, model.lexicon, self.candidates, allowed)
        near = best(match.scores, _SHORTLIST["glosses"])
        by_gloss = matcher.owners[near]
        if allowed is not None:  # a filter may leave only rare words, and enough of them must be listed
            by_gloss = best(matcher.by_word(match).masked_fill(closed, -torch.inf), WORST_RANK)
        words, valid = self._shortlist(by_gloss, labels, spellings, closed)
        ids = self.candidates.ids[words.cpu()]

        voters, votes, closeness = matcher.vote(match, near)
        channels = channel_scores(ids, prediction, self.vectors, model.lexicon, self.nominable.label_sets)
        signals = predicted_signals(channels)
        signals |= neighbour_signals(
            ids, self.candidates.ids[voters.cpu()], votes, self.vectors, self.profiles
        )
        signals |= matcher.signals(match, words, valid)
        signals |= spelling_signal(spellings["spelling"].gather(1, words))
        if "speller" in spellings:
            signals |= speller_signal(spellings["speller"].gather(1, words))
        signals |= no_gloss_signals(signals, sum(channels.values()) - labels.logsumexp(1, True))
        signals |= direct_signal(ids, encoded, self.vectors)
        signals |= labelled_signals(ids, model.lexicon)
        signals |= frequency_signals(self.zipf[ids], signals["no gloss", "bias"])
        context = self._context(texts, closeness, labels)
        return Evidence(ids, valid, signals, context, prediction.labels, match.scores)

    def _shortlist(
        self, by_gloss: Tensor, labels: Tensor, spellings: dict[str, Tensor], closed: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the nominees' places [queries, shortlist], and mark those neither `closed` nor repeated."""
        likeliest = best(
            labels.masked_fill(closed[:, self.nominable_places], -torch.inf), _SHORTLIST["labels"]
        )
        by_spelling = [
            best(scores.masked_fill(closed, -torch.inf), _SHORTLIST[name])
            for name, scores in spellings.items()
        ]
        words = torch.cat([*by_spelling, self.nominable_places[likeliest], by_gloss], 1).sort().values
        return words, ~closed.gather(1, words) & (words.diff(prepend=words[:, :1] - 1) > 0)

    def _context(self, texts: Sequence[str], closeness: list[Tensor], labels: Tensor) -> Tensor:
        """Return [queries, features]: the kind of each query, which the fusion's weights vary with."""
        expected_zipf = labels.softmax(1) @ self.zipf[self.nominable.ids]
        commonness = torch.tensor([self.model.commonness(text) for text in texts], device=device())
        length = torch.tensor(list(map(len, texts)), device=device()).log()
        return torch.stack([*closeness, expected_zipf / SCALE, commonness / SCALE, length / SCALE], 1)


def _profiles(labels: sparse.csr_array, benchmark: Tensor) -> sparse.csr_array:
    """Return each word's labels as a unit vector, in which rare labels weigh most."""
    words = np.bincount(labels[benchmark.numpy()].indices, minlength=labels.shape[1])
    return unit_rows(labels, np.log1p(int(benchmark.sum()) / words).astype(np.float32))
