"""Prior knowledge of the target, as in the paper: its part of speech, first character or length."""

import numpy as np
import torch
from torch import Tensor

from lexkit import InputError
from lexkit_model.reverse.data import Lexicon
from lexkit_model.reverse.scoring import Agreement

PRIORS = ("pos", "initial", "length")


def agreement(prior: str, lexicon: Lexicon) -> Agreement:
    """Return a function that marks the word ids [queries, any] which fit the targets [queries]."""
    if prior not in PRIORS:
        raise InputError(f"The prior is one of {', '.join(PRIORS)}, not {prior!r}.")
    if prior != "pos":
        traits = torch.tensor([ord(word[0]) if prior == "initial" else len(word) for word in lexicon.words])
        return lambda words, targets: traits[words] == traits[targets, None]
    if not lexicon.pos.labels:
        raise InputError("This run's dataset had no pos table, so a part of speech cannot be the prior.")

    def share_a_tag(words: Tensor, targets: Tensor) -> Tensor:
        """Of a target with no tag nothing is known, so every word fits it."""
        wanted = lexicon.pos.matrix[targets.numpy()].toarray()
        shared = (lexicon.pos.matrix @ wanted.T).T + ~wanted.any(1, keepdims=True)
        return torch.from_numpy(np.take_along_axis(shared, words.numpy(), 1) > 0)

    return share_a_tag
