"""One Cilin category for each token."""

import pandas as pd
import pytest

import lexkit
import tiny_text

CATEGORIES = {
    "Bh02A": "杜鹃 玫瑰 牡丹",
    "Bi11A": "杜鹃 麻雀 乌鸦",
    "Fd01A": "飞翔",
    "Ib21A": "盛开",
    "Bp01A": "机关 把手",
    "Dm01A": "机关 部门",
    "Df01A": "研究",
    "Gb01A": "研究",
}
DEFINITIONS = {"玫瑰": "夏天盛开", "牡丹": "春天盛开", "麻雀": "低低飞翔", "乌鸦": "成群飞翔"}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    rows = [
        (word, code[:length], level)
        for code, words in CATEGORIES.items()
        for word in words.split()
        for level, length in enumerate((1, 2, 4, 5), 1)
    ]
    categories = tiny_text.labels(rows, "level").drop_duplicates()
    definitions = pd.DataFrame(DEFINITIONS.items(), columns=["word", "definition"])
    translations = pd.DataFrame(
        [("机关", "an office"), ("部门", "office"), ("把手", "handle")], columns=["word", "translation"]
    )
    draft = tiny_text.draft(
        "zh",
        categories["word"],
        categories=categories,
        definitions=definitions.assign(source="test", split="train"),
        translations=translations.assign(language="en", source="test"),
        pos=tiny_text.labels([("研究", "名"), ("研究", "动")]),
        moods=tiny_text.labels([("杜鹃", "sad"), ("杜鹃", "poetic")]),
    )
    return lexkit.write_dataset(draft, tmp_path_factory.mktemp("zh") / "data")


def cells(dataset, text, word, column="categories", **options):
    rows = lexkit.annotate(dataset, text, **options)
    return rows.loc[rows["lemma"] == word, column].tolist()


def test_the_words_of_its_own_sentence_choose_a_category(dataset):
    flower, bird = "B; Bh; Bh02; Bh02A", "B; Bi; Bi11; Bi11A"
    assert cells(dataset, "杜鹃盛开。杜鹃飞翔。", "杜鹃") == [flower, bird]
    assert cells(dataset, "飞翔。杜鹃。", "杜鹃") == cells(dataset, "盛开。杜鹃。", "杜鹃")


def test_a_word_alone_has_the_category_whose_words_it_resembles(dataset):
    assert cells(dataset, "机关", "机关") == ["D; Dm; Dm01; Dm01A"]


@pytest.mark.parametrize(("tag", "letter"), [("VERB", "G"), ("NOUN", "D")])
def test_the_tag_chooses_a_class(dataset, tag, letter, tmp_path):
    (file := tmp_path / "a.conllu").write_text(f"1\t研究\t研究\t{tag}\t_\t_\t0\troot\t_\t_\n\n", "utf-8")
    (tokens,) = lexkit.token_tables(dataset, [file])
    assert tokens.loc[0, "categories"][0] == letter


def test_all_senses_and_a_users_labels_are_not_narrowed(dataset):
    (cell,) = cells(dataset, "杜鹃飞翔", "杜鹃", all_senses=True)
    assert {"Bh02A", "Bi11A"} < set(cell.split("; "))
    assert cells(dataset, "杜鹃飞翔", "杜鹃", "moods") == ["poetic; sad"]
