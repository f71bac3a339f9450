"""What speaks for a shortlisted word. `ids` and each signal are [queries, shortlist].

A signal is known by its part and its name, which runs store in `fusion.json`.
"""

from collections.abc import Mapping, Sequence

import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from lexkit_model.reverse.data import Lexicon
from lexkit_model.reverse.scoring import LabelSets, Prediction
from lexkit_model.tensors import device, row_dots, sparse_row_dots

# The fusion starts with equal weights and is held near them, so all signals should span about the same range.
# Cosines span about 1 and are multiplied by this. Logarithms and squares span about 16 and are divided by it.
SCALE = 4

Signal = tuple[str, str]
Signals = dict[Signal, Tensor]


def channel_scores(
    ids: Tensor, prediction: Prediction, vectors: Tensor, lexicon: Lexicon, label_sets: Sequence[LabelSets]
) -> dict[str, Tensor]:
    """Return what `Candidates.channel_scores` gives, for each query's own words."""
    scores = {"vector": _dots(vectors, ids, prediction.vector)}
    channels = zip(lexicon.channels.items(), label_sets, prediction.labels, strict=True)
    for (channel, table), sets, predicted in channels:
        own = sparse_row_dots(table.matrix, ids, channel.weight * predicted).relu()
        fill = sets.mean(predicted)[:, None] * channel.fills
        scores[channel.table] = own.where(_labelled(table.matrix, ids), fill)
    return scores


def predicted_signals(channels: Mapping[str, Tensor]) -> Signals:
    return {(name, "predicted"): scores / SCALE for name, scores in channels.items()}


def neighbour_signals(
    ids: Tensor, voters: Tensor, votes: Tensor, vectors: Tensor, profiles: Mapping[str, sparse.csr_array]
) -> Signals:
    """Compare each word with the `voters`, whose glosses match best. This needs no gloss of its own."""
    centre = F.normalize((votes[..., None] * vectors[voters]).sum(1))
    signals = {("vector", "neighbours"): SCALE * _dots(vectors, ids, centre)}
    vote_weights = sparse.block_diag(votes.cpu().numpy()[:, None], "csr")  # [queries, all voters]
    for table, profile in profiles.items():
        voted = vote_weights @ profile[voters.flatten().numpy()]  # [queries, labels]
        wanted = torch.from_numpy(voted.toarray()).to(device())
        signals[table, "neighbours"] = SCALE * sparse_row_dots(profile, ids, wanted)
    return signals


def spelling_signal(cosines: Tensor) -> Signals:
    return {("spelling", "cosine"): SCALE * cosines}


def speller_signal(log_probabilities: Tensor) -> Signals:
    return {("speller", "log probability"): log_probabilities.clamp(min=-25) / SCALE}


def no_gloss_signals(others: Signals, log_probabilities: Tensor) -> Signals:
    """For a word with no gloss to match, the channels and some `others` count once more."""
    has_no_gloss = others["no gloss", "bias"]
    return {
        ("no gloss", "log probability"): has_no_gloss * log_probabilities.clamp(min=-15) / SCALE,
        ("no gloss", "spelling"): has_no_gloss * others["spelling", "cosine"],
        ("no gloss", "neighbours"): has_no_gloss * others["vector", "neighbours"],
    }


def direct_signal(ids: Tensor, encoded: Tensor, vectors: Tensor) -> Signals:
    """Compare the query's own vector with the word's, where the two have one width."""
    if encoded.shape[1] != vectors.shape[1]:
        return {}
    return {("vector", "direct"): SCALE * _dots(vectors, ids, encoded)}


def labelled_signals(ids: Tensor, lexicon: Lexicon) -> Signals:
    channels = lexicon.channels.items()
    return {(channel.table, "bias"): _labelled(table.matrix, ids).float() for channel, table in channels}


def frequency_signals(zipf: Tensor, has_no_gloss: Tensor) -> Signals:
    zipf = zipf.clamp(max=5)  # past that, frequent words are not asked for more
    return {
        ("prior", "zipf"): zipf,
        ("prior", "zipf squared"): (zipf - 3) ** 2 / SCALE,
        ("no gloss", "zipf"): has_no_gloss * (3 - zipf),  # a frequent word with no gloss is an inflected form
    }


def _dots(vectors: Tensor, ids: Tensor, queries: Tensor) -> Tensor:
    return row_dots(vectors, list(ids.to(device())), queries).view_as(ids)


def _labelled(labels: sparse.csr_array, ids: Tensor) -> Tensor:
    return torch.tensor(labels.indptr[ids.numpy()] < labels.indptr[ids.numpy() + 1], device=device())
