import pytest

import tiny_text
from lexkit import write_dataset


@pytest.fixture(scope="package")
def tiny(tmp_path_factory):
    topics = tiny_text.labels([("child", "young|small"), ("child", "a=b, c")])
    return write_dataset(tiny_text.english(topics=topics), tmp_path_factory.mktemp("corpora") / "en")
