"""How common words are, according to wordfreq."""

import logging

import pandas as pd


def read_frequencies(words: list[str], code: str) -> pd.DataFrame:
    """Return word and zipf."""
    from wordfreq import zipf_frequency

    logging.getLogger("jieba").disabled = True  # wordfreq splits Chinese with it, and it talks as it loads
    return pd.DataFrame({"word": words, "zipf": [zipf_frequency(word, code) for word in words]})
