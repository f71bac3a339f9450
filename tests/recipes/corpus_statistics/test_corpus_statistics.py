"""`count`, `keyness` and `concordance` on token tables."""

import math
import re
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexkit
from lexkit import Annotator, InputError

TEXTS = ["The children ate a hot dog.", "", "A child,\n  a child and a book.", "The cafe!", " "]
GENRES = ["story", "story", "story", "review", "blank"]
WORDS = {"child": "noun.person", "bun": "noun.food; noun.body", "the": "", "who": "noun.person", "!": ""}


def tokens_of(dataset, texts, **metadata):
    documents = pd.DataFrame({"document": range(len(texts)), **metadata})
    tokens = Annotator(dataset)(texts).merge(documents)
    empty = documents[~documents["document"].isin(tokens["document"])]
    tokens.attrs = {"dataset": str(dataset.path), "empty_documents": empty.to_dict("records")}
    return tokens


@pytest.fixture(scope="module")
def tokens(english):
    return tokens_of(english, TEXTS, genre=GENRES, stars=[5, 5, None, 1, 1])


def made_up(dataset, documents):
    rows = [
        (number, 0, 9 * place, 9 * place + len(word), word, word, WORDS[word], number % 2)
        for number, words in enumerate(documents)
        for place, word in enumerate(words)
    ]
    columns = ["document", "sentence", "start", "end", "text", "lemma", "lexnames", "side"]
    table = pd.DataFrame(rows, columns=columns)
    table.attrs["dataset"] = str(dataset.path)
    return table


def cut(table, size):
    return (table[start : start + size] for start in range(0, len(table), size))


corpora = st.lists(
    st.lists(st.sampled_from(list(WORDS)), max_size=6).map(lambda words: ["the", *words]),
    min_size=2,
    max_size=4,
)


@settings(max_examples=20)
@given(corpora, st.integers(2, 12))
def test_keyness_equals_a_direct_computation(english, documents, size):
    sides = documents[1::2], documents[::2]
    c, d = (sum(word != "!" for words in side for word in words) for side in sides)
    labelled = [
        [[label for word in words for label in WORDS[word].split("; ") if label] for words in side]
        for side in sides
    ]
    result = lexkit.keyness(cut(made_up(english, documents), size), by="side=1")
    assert set(result["label"]) == {label for side in labelled for labels in side for label in labels}
    assert result["log_likelihood"].is_monotonic_decreasing
    for row in result.itertuples():
        a, b = (sum(labels.count(row.label) for labels in side) for side in labelled)
        first = a * math.log(a / (c * (a + b) / (c + d))) if a else 0
        second = b * math.log(b / (d * (a + b) / (c + d))) if b else 0
        assert (row.target, row.reference, row.target_words, row.reference_words) == (a, b, c, d)
        assert row.log_likelihood == pytest.approx(2 * (first + second), abs=1e-9)
        hardie, direction = math.log2(((a or 0.5) / c) / ((b or 0.5) / d)), (a * d > b * c) - (a * d < b * c)
        assert row.log_ratio == pytest.approx(hardie if hardie * direction > 0 else direction)
        spread = [sum(row.label in labels for labels in side) for side in labelled]
        assert [row.target_documents, row.reference_documents] == spread


@settings(max_examples=12)
@given(corpora, st.integers(1, 7))
def test_counts_and_lines_are_right_wherever_the_tables_are_cut(english, documents, size):
    table = made_up(english, documents)
    counts = lexkit.count(cut(table, size))
    assert counts["noun.body"].tolist() == [words.count("bun") for words in documents]
    assert counts["words"].tolist() == [len(words) - words.count("!") for words in documents]
    listed = lexkit.count(cut(table, size), "lemma").set_index("lemma")
    assert listed["documents"].to_dict() == Counter(w for words in documents for w in set(words) - {"!"})
    lines = lexkit.concordance(cut(table, size), "lexnames=noun.person", width=2)
    assert [
        (left.split(), right.split()) for left, right in zip(lines["left"], lines["right"], strict=True)
    ] == [
        (words[max(place - 2, 0) : place], words[place + 1 : place + 3])
        for words in documents
        for place, word in enumerate(words)
        if word in ("child", "who")
    ]


def test_every_document_and_group_has_a_row_and_every_label_a_column(tokens, english):
    counts = lexkit.count(tokens)
    labels = sorted(set(english.table("lexnames")["label"]))
    assert list(counts) == ["document", "genre", "stars", "words", *labels]
    assert counts["genre"].tolist() == GENRES
    assert counts["words"].tolist() == [5, 0, 7, 2, 0]
    assert counts["noun.person"].tolist() == [1, 0, 2, 0, 0]
    groups = lexkit.count(tokens, by="Genre")[["genre", "documents", "words", "noun.person"]]
    assert groups.to_numpy().tolist() == [["story", 3, 12, 3], ["review", 1, 2, 0], ["blank", 1, 0, 0]]
    assert lexkit.count(tokens, by="stars")["documents"].tolist() == [2, 1, 2]


def test_a_corpus_with_no_tokens_has_counts_and_no_lines(english):
    tokens = tokens_of(english, ["", ""])
    assert lexkit.count(tokens)["words"].tolist() == [0, 0]
    assert lexkit.count(Annotator(english)(["", "A child.", ""]))["words"].tolist() == [0, 2, 0]
    assert lexkit.count(tokens, "lemma").empty
    assert lexkit.concordance(tokens, "lexnames=people").empty
    assert lexkit.count(tokens_of(english, [])).empty


def test_a_label_takes_no_other_columns_name(tokens):
    counts = lexkit.count(tokens, "topics")
    assert counts["topics=words"].tolist() == [1, 0, 2, 0, 0]
    assert counts["words"].tolist() == [5, 0, 7, 2, 0]


def test_a_vocabulary_list_has_frequency_and_topic(tokens):
    listed = lexkit.count(tokens, "lemma")
    assert listed["lemma"].tolist()[:3] == ["a", "child", "the"]
    assert listed.iloc[1].tolist() == ["child", 3, 2, "noun.person", "people", 3.0]
    by_genre = lexkit.count(tokens, "lemma", by="genre").query("lemma == 'the'")
    assert by_genre[["genre", "frequency"]].to_numpy().tolist() == [["story", 1], ["review", 1]]
    assert lexkit.count(tokens, "sense_id").iloc[0].tolist()[:3] == ["child%noun.person", "child: a gloss", 3]


def test_chinese_labels_have_names_and_words_have_pinyin_and_translations(chinese):
    tokens = tokens_of(chinese, ["工资，工资。", "银河。"])
    assert list(lexkit.count(tokens, level=2)) == ["document", "words", "Bd 天体", "Dj 经济"]
    listed = lexkit.count(tokens, "lemma")
    assert listed.iloc[0].tolist() == ["工资", 2, 1, "Dj", "经济", 3.0, "gōng zī", "wages; pay"]
    names = lexkit.keyness(tokens, by="document=0").set_index("label")["name"]
    assert names.to_dict() == {"B": "物", "Bd": "天体", "D": "抽象事物", "Dj": "经济"}
    lines = lexkit.concordance(tokens, "categories＝经济")
    assert lines[["left", "right", "label"]].to_numpy().tolist() == [
        ["", "，工资。", "Dj"],
        ["工资，", "。", "Dj"],
    ]


@pytest.mark.parametrize("label", ["lexnames=noun.person", "Lexnames = People", "lemma=Child"])
def test_a_label_is_found_by_code_or_name(tokens, label):
    lines = lexkit.concordance(tokens, label, width=2)
    assert (lines["left"] + "[" + lines["text"] + "]" + lines["right"]).tolist() == [
        "The [children] ate a",
        "A [child], a",
        ", a [child] and a",
    ]
    assert lines["genre"].tolist() == ["story"] * 3


def test_a_heading_stands_for_the_labels_below_it(tokens):
    assert set(lexkit.concordance(tokens, "lexnames=noun")["name"]) == {"people", "meals"}


def test_tables_whose_documents_share_numbers_are_kept_apart(english):
    first, second = (made_up(english, [words]) for words in (["child", "the"], ["who", "bun"]))
    for joined in ([first, second], pd.concat([first, second])):
        assert lexkit.count(joined)["words"].tolist() == [2, 2]
    both = pd.concat([first, first, second.assign(side=1)])
    expected = lexkit.keyness([first, first], second)
    pd.testing.assert_frame_equal(lexkit.keyness(both, by="side=0"), expected)
    assert expected.set_index("label")["target_documents"]["noun.person"] == 2


def test_a_shuffled_table_gives_the_same_lines(tokens):
    lines = [lexkit.concordance(own, "lemma=child") for own in (tokens, tokens.sort_values("lemma"))]
    pd.testing.assert_frame_equal(*lines)


def test_a_number_picks_a_side_in_a_column_with_gaps(tokens):
    assert lexkit.keyness(tokens, by="stars=5")[["target_words", "reference_words"]].iloc[0].tolist() == [
        5,
        9,
    ]


def test_a_table_that_has_lost_its_dataset_is_still_counted(tokens, english):
    bare = pd.DataFrame(tokens.to_dict("list"))
    assert lexkit.count(bare)["noun.person"].tolist() == [1, 2, 0]
    assert "people" in lexkit.keyness(bare, by="genre=story", dataset=english)["name"].tolist()


def test_tokens_from_before_a_table_was_added_must_be_labelled_again(tokens, english):
    with pytest.raises(InputError) as error:
        lexkit.count(tokens.drop(columns="topics"), "topics", dataset=english)
    expected = f"The tokens have no column 'topics'. Annotate the texts again with {english.path}."
    assert str(error.value) == expected


@pytest.mark.parametrize(
    ("job", "options", "message"),
    [
        ("count", {"table": "lexname"}, "The tables are: lexnames, pos, sememes, topics, lemma, sense_id."),
        ("count", {"by": "gender"}, "Its documents have: genre, stars, document."),
        ("count", {"level": 2}, "Leave out --level."),
        ("keyness", {}, "Give either --by"),
        ("keyness", {"by": "genre"}, "as in genre=VALUE. The values of genre are: story, review, blank."),
        ("keyness", {"by": "genre=news"}, "The values of genre are: story, review, blank."),
        ("keyness", {"by": "genre=blank"}, "The target has no words"),
        ("keyness", {"by": "genre=story", "html": "story.txt"}, "must end in .html"),
        ("keyness", {"reference": []}, "There is no token table."),
        ("keyness", {"reference": "some text"}, "A str is no token table."),
        ("keyness", {"reference": pd.DataFrame({"text": ["A text"]})}, "it lacks document"),
        ("concordance", {"label": "people"}, "Try lexnames=people."),
        ("concordance", {"label": "lexnames=zebra"}, "The labels are: adj.all, noun.artifact"),
        ("concordance", {"label": "sense_id=child"}, "There is no sense 'child'."),
    ],
)
def test_a_mistake_gets_the_choices(tokens, job, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        getattr(lexkit, job)(tokens, **options)


def test_a_value_that_every_document_has_leaves_no_reference(tokens):
    with pytest.raises(InputError, match="none is left to compare with"):
        lexkit.keyness(tokens_of(lexkit.load(tokens.attrs["dataset"]), ["A child."], genre="a"), by="genre=a")


def test_the_dataset_of_another_language_is_refused(tokens, chinese):
    with pytest.raises(InputError, match="Give the dataset that labelled them"):
        lexkit.count(tokens, dataset=chinese)


def test_the_log_ratio_favours_the_only_side_that_has_a_label(english):
    long, short = made_up(english, [["child", *["the"] * 9]]), made_up(english, [["the"]])
    assert lexkit.keyness(long, short)["log_ratio"].tolist() == [1]
    assert lexkit.keyness(short, long)["log_ratio"].tolist() == [-1]


def test_a_text_that_starts_with_a_space_is_a_document_of_its_own(english):
    assert lexkit.count(map(Annotator(english), ["child", " a book"]))["words"].tolist() == [1, 2]


def test_words_that_share_a_span_stay_in_one_document(english):
    table = made_up(english, [["child", "who", "the"]]).assign(start=[0, 6, 6], end=[5, 8, 8])
    assert lexkit.count([table[:2], table[2:]])["words"].tolist() == [3]


def test_by_means_the_users_column_where_the_token_table_has_its_name(english):
    tokens = Annotator(english)(pd.DataFrame({"text": ["A child.", "The book"], "Tag": ["noun", "x"]}))
    assert lexkit.count(tokens, by="tag")["meta_Tag"].tolist() == ["noun", "x"]
    assert lexkit.keyness(tokens, by="tag=noun")["target_documents"].max() == 1
    assert lexkit.count(tokens.assign(side=1, meta_side=2), by="side")["side"].tolist() == [1]


def test_a_folder_includes_its_subfolders(english):
    tokens = tokens_of(
        english, ["child", "a book", "the hot cafe"], folder=["news", "news/uk", "newsletters"]
    )
    for by in ("folder=news", "folder=News/"):
        assert lexkit.keyness(tokens, by=by)[["target_words", "reference_words"]].iloc[0].tolist() == [3, 3]


def test_a_line_does_not_pass_off_the_users_label_as_lexkits(english):
    lines = lexkit.concordance(tokens_of(english, ["A child"], label=["good"]), "lemma=child")
    assert lines[["label", "meta_label"]].to_numpy().tolist() == [["child", "good"]]


def test_categories_are_named_beside_their_codes(chinese):
    tokens, words = Annotator(chinese)("工资。"), lexkit.annotate(chinese, ["工资", "。"])
    for rows in (tokens, words):
        assert rows["category_names"].tolist() == ["抽象事物; 经济", ""]
    pd.testing.assert_frame_equal(lexkit.annotate(chinese, words), words)
    assert "category_names" not in lexkit.count(tokens[:1])


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_table_with_very_few_labels_is_counted(english, tmp_path, size):
    table = made_up(english, [["child"] * size, ["the"]])
    assert lexkit.count(table, by="side")["noun.person"].tolist() == [size, 0]
    assert lexkit.count(table)["noun.person"].tolist() == [size, 0]
    lexkit.keyness(table, by="side=0", html=tmp_path / "page.html")
    assert "noun.person" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_document_whose_first_part_is_blank_has_one_row(english):
    table = made_up(english, [["child"]]).assign(start=50, end=55)
    blank = table[:0].copy()
    blank.attrs["empty_documents"] = [{"document": 0}]
    assert lexkit.count([blank, table])["words"].tolist() == [1]
