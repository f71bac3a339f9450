import pytest

import tiny_senses
from lexkit import write_dataset
from lexkit_model import senses
from tiny_encoder import write_encoder


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    return write_dataset(tiny_senses.draft(), tmp_path_factory.mktemp("wordnet") / "data")


@pytest.fixture(scope="session")
def few(tmp_path_factory):
    """SenseSettings for a dozen definitions."""
    words = " ".join(
        f"{' '.join(words)} {gloss}" for _, words, gloss, _ in tiny_senses.SYNSETS.values()
    ).split()
    encoder = write_encoder(tmp_path_factory.mktemp("encoder"), words)
    return {
        "encoder": encoder,
        "dimensions": 4,
        "regularization": 0.1,
        "missing_weight": 0.3,
        "lda_iterations": 50,
    }


@pytest.fixture(scope="session")
def wsd(wordnet, few, tmp_path_factory):
    return senses.train(wordnet, tmp_path_factory.mktemp("wsd") / "run", **few)
