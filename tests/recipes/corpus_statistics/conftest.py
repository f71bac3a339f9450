import pandas as pd
import pytest

import tiny_text
from lexkit import write_dataset


def names(table, rows):
    return pd.DataFrame(rows, columns=["label", "name", "parent"]).assign(table=table, words=1, source="test")


@pytest.fixture(scope="package")
def english(tmp_path_factory):
    lexnames = [("noun", "noun", None), ("noun.person", "people", "noun"), ("noun.food", "meals", "noun")]
    topics = tiny_text.labels([("child", "<i>=young</i>"), ("child", "words"), ("cafe", "=1+1")])
    draft = tiny_text.english(label_names=names("lexnames", lexnames), topics=topics)
    return write_dataset(draft, tmp_path_factory.mktemp("statistics") / "en")


@pytest.fixture(scope="package")
def chinese(tmp_path_factory):
    words = pd.DataFrame({"word": ["银河", "工资"], "pinyin": ["yín hé", "gōng zī"]})
    categories = [("银河", "B", 1), ("银河", "Bd", 2), ("工资", "D", 1), ("工资", "Dj", 2)]
    named = [("B", "物", None), ("Bd", "天体", "B"), ("D", "抽象事物", None), ("Dj", "经济", "D")]
    translations = pd.DataFrame({"word": "工资", "language": "en", "translation": ["wages", "pay"]})
    draft = tiny_text.draft(
        "zh",
        words["word"],
        categories=tiny_text.labels(categories, "level"),
        label_names=names("categories", named),
        translations=translations.assign(source="test"),
    )
    draft.tables["words"] = draft.tables["words"].merge(words)
    return write_dataset(draft, tmp_path_factory.mktemp("statistics") / "zh")
