"""Gloss matching: a rough pass over all glosses, and then an exact one over the few that matter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexkit_model.reverse.data import Glosses
from lexkit_model.reverse.fused._signals import SCALE, Signals
from lexkit_model.reverse.scoring import best
from lexkit_model.tensors import device, fast_dtype, row_dots

_ROUGH_WIDTH = 64
_SHARPNESS = 20.0  # of soft maxima over cosines
_SAME_TEXT = 0.999
_NEAR_COPY = 0.85
_VOTERS = 32


@dataclass(frozen=True)
class GlossVectors:
    """Reading all `exact` vectors would be most of a lookup, so `rough` has their main `directions` only."""

    exact: Tensor
    rough: Tensor
    directions: Tensor

    @classmethod
    def of(cls, exact: Tensor, typical_rows: np.ndarray) -> Self:
        sample = exact[typical_rows[:: 1 + len(typical_rows) // 50_000]].float()
        directions = torch.linalg.eigh(sample.T @ sample).eigenvectors[:, -_ROUGH_WIDTH:].contiguous()
        rough = torch.cat([(rows.float() @ directions).bfloat16() for rows in torch.split(exact, 10_000)])
        return cls(exact, rough, directions)


@dataclass(frozen=True)
class Match:
    """`encoded` is [queries, width], and the others are [queries, glosses]."""

    encoded: Tensor
    lexical: Tensor
    scores: Tensor  # dense plus lexical, and -inf for a gloss that may not be read


class Matcher:
    """Matches the glosses in `rows`, or all. `position` gives a word id's place among the `words`."""

    def __init__(
        self, glosses: Glosses, vectors: GlossVectors, rows: np.ndarray | None, position: Tensor, words: int
    ) -> None:
        self.exact, self.directions = vectors.exact.to(device()), vectors.directions.to(device())
        self.rows = torch.arange(len(self.exact)) if rows is None else torch.tensor(rows)
        self.owners = position[glosses.word_ids][self.rows].to(device())
        self.rough = (vectors.rough if rows is None else vectors.rough[rows]).to(device(), fast_dtype())
        self.index = glosses.index if rows is None else glosses.index.only(rows)
        self.rows, self.counts = self.rows.to(device()), self.owners.bincount(minlength=words)
        self.starts = self.counts.cumsum(0) - self.counts

    def __call__(self, texts: Sequence[str], encoded: Tensor, dropped: Tensor | None) -> Match:
        """In training, the `dropped` [queries, candidates] have no gloss, and no text matches itself."""
        lexical = torch.from_numpy(self.index.similarities(texts)).to(device())
        scores = F.linear((encoded @ self.directions).to(self.rough.dtype), self.rough).float().add_(lexical)
        if dropped is not None:
            scores.masked_fill_(dropped[:, self.owners] | (lexical > _SAME_TEXT), -torch.inf)
        return Match(encoded, lexical, scores)

    def by_word(self, match: Match) -> Tensor:
        """Return the best score [queries, words] of each word's glosses."""
        lowest = match.scores.new_full((len(match.scores), len(self.counts)), -torch.inf)
        return lowest.scatter_reduce(1, self.owners.expand_as(match.scores), match.scores, "amax")

    def vote(self, match: Match, near: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Return the owners of the best `near` glosses, their votes, and their mean match by kind."""
        dense, lexical = self._dense(match, list(near)).view_as(near), match.lexical.gather(1, near)
        scores = (dense + lexical).masked_fill(match.scores.gather(1, near).isinf(), -torch.inf)
        top = best(scores, _VOTERS)
        votes = (_SHARPNESS / 2 * scores.gather(1, top)).softmax(1).nan_to_num()
        means = [(votes * values.gather(1, top)).sum(1) for values in (dense, lexical)]
        return self.owners[near.gather(1, top)], votes, means

    def signals(self, match: Match, words: Tensor, valid: Tensor) -> Signals:
        """Pool the similarities of each shortlisted word's glosses. Their `scores` become exact."""
        counts = (self.counts[words] * valid).flatten()
        cell = torch.repeat_interleave(counts)  # one entry for each gloss of each shortlisted word
        first = self.starts[words].flatten() - counts.cumsum(0) + counts
        query, gloss = cell // words.shape[1], first[cell] + torch.arange(len(cell), device=device())
        kept = match.scores[query, gloss] > -torch.inf
        cell, query, gloss = cell[kept], query[kept], gloss[kept]
        dense = self._dense(match, torch.split(gloss, query.bincount(minlength=len(words)).tolist()))
        lexical = match.lexical[query, gloss]
        match.scores[query, gloss] = dense + lexical

        def pool(values: Tensor, how: str) -> Tensor:
            pooled = values.new_zeros(len(counts)).scatter_reduce(0, cell, values, how, include_self=False)
            return pooled.view_as(words)

        def soft_maximum(weights: Tensor) -> Tensor:
            return pool((_SHARPNESS * dense).exp() * weights, "sum").log1p() / _SHARPNESS

        place = 1.0 + gloss - self.starts[self.owners[gloss]]  # dictionaries put the main sense first
        closest, glosses = pool(dense, "amax").relu(), pool(torch.ones_like(dense), "sum")
        return {
            ("dense", "soft maximum"): SCALE * soft_maximum(torch.ones_like(dense)),
            ("dense", "early senses"): SCALE * soft_maximum(1 / place),
            ("dense", "maximum cubed"): SCALE * closest**3,
            ("dense", "near copy"): (closest - _NEAR_COPY).relu() / (1 - _NEAR_COPY),
            ("lexical", "root"): SCALE * pool(lexical, "amax").sqrt(),
            ("prior", "glosses"): glosses.log1p(),
            ("no gloss", "bias"): (glosses == 0).float(),
        }

    def _dense(self, match: Match, glosses: Sequence[Tensor]) -> Tensor:
        return row_dots(self.exact, [self.rows[own] for own in glosses], match.encoded)
