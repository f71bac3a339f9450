"""Prior knowledge of the target, as in the paper: its part of speech, first character or length."""

import numpy as np

from lexkit import InputError
from lexkit_model.arrays import Indices, Mask
from lexkit_model.reverse.lexicon import Lexicon
from lexkit_model.reverse.scoring import Agreement

PRIORS = ("pos", "initial", "length")


def agreement(prior: str, lexicon: Lexicon) -> Agreement:
    """Return a function that marks the word ids which fit a target."""
    if prior not in PRIORS:
        raise InputError(f"The prior is one of {', '.join(PRIORS)}, not {prior!r}.")
    if prior != "pos":
        traits = np.array([ord(word[0]) if prior == "initial" else len(word) for word in lexicon.words])
        return lambda words, target: traits[words] == traits[target]
    if not lexicon.pos.labels:
        raise InputError("This run's dataset had no pos table, so a part of speech cannot be the prior.")

    def share_a_tag(words: Indices, target: int) -> Mask:
        """Of a target with no tag nothing is known, so every word fits it."""
        wanted, (owners, tags) = lexicon.pos.rows[target], lexicon.pos.rows.take(words)
        return np.isin(np.arange(len(words)), owners[np.isin(tags, wanted)]) | (len(wanted) == 0)

    return share_a_tag
