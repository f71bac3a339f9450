"""Finding the word that was meant."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process


def near_spellings(word: str, words: Sequence[str], zipf: Sequence[float], count: int) -> list[str]:
    """Return at most `count` of the `words`, the likeliest first."""
    # One wrong character costs a short word more of its likeness.
    cutoff = 75 if len(word) > 3 else 50
    near = process.extract(word, words, scorer=fuzz.ratio, score_cutoff=cutoff, limit=max(count, 100))
    # Of spellings that are about as near, the frequent one is the likelier.
    near.sort(key=lambda it: (it[0] != word, -it[1] - 2 * zipf[it[2]]))
    return [spelling for spelling, _, _ in near[:count]]
