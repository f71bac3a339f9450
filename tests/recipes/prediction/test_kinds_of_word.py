import pandas as pd
import pytest

import lexkit
import tiny_gaps
from lexkit import Draft, write_dataset
from lexkit_recipes import annotate, complete

ODD = {"with": "noun", "whoso": "pron", "yikes": "interj", "1999": None, "?!": None, "рыба": "noun"}
ODD |= dict.fromkeys(["ouch", "thee", "quotals"], "noun")  # but also an interjection, a pronoun and a plural
PRONOUNS = list("我你他她它这那谁")


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    """Each odd word is defined like a fish, so only its kind speaks against a prediction."""
    tables = tiny_gaps.tables()
    odd = pd.DataFrame({"word": list(ODD), "label": list(ODD.values()), "source": "model-written"})
    other_tags = pd.DataFrame(
        {"word": ["ouch", "thee"], "label": ["interj", "pron"], "source": "model-written"}
    )
    undefined = pd.DataFrame({"word": ["hmm"], "benchmark": True})
    changes = {
        "words": pd.concat([tables["words"], odd.assign(benchmark=True), undefined]).assign(zipf=4.1),
        "inflections": pd.DataFrame({"form": ["quotals"], "pos": "noun", "lemma": "quotal"}),
        "definitions": pd.concat([tables["definitions"], odd.assign(definition="a red fish", split="train")]),
        "pos": pd.concat([tables["senses"].assign(label="noun"), odd.dropna(), other_tags]),
    }
    dataset = write_dataset(tiny_gaps.draft(**changes), tmp_path_factory.mktemp("kinds") / "data")
    return complete(dataset, ["lexnames"])


@pytest.mark.parametrize("glosses", [True, False])
def test_a_kind_that_the_table_never_labels_has_no_stored_prediction(english, glosses):
    words = set(english.predictions(glosses=glosses)["word"])
    assert "quotal" in words and not words & {*ODD, "hmm"}


@pytest.mark.parametrize("definition", ["", "a red fish"])
def test_nor_does_it_get_one_from_annotate(english, definition):
    words = ["xyxfen", *(ODD.keys() - {"quotals"}), "hmm", "although", "they", "2024", "%", "魚"]
    rows = annotate(english, pd.DataFrame({"word": words, "definition": definition}), min_confidence=0)
    assert rows["word"][rows["lexnames"] != ""].tolist() == ["xyxfen"]


def test_nor_in_running_text(english):
    rows = annotate(english, "they xyxfen with the quotal , although 12", min_confidence=0)
    assert rows["lemma"][rows["lexnames"] != ""].tolist() == ["xyxfen", "quotal"]


def test_each_table_decides_by_its_own_words(tmp_path):
    """One table has every pronoun but 他. The other has two, as a source may have homographs."""
    nouns = [chr(0x7000 + number) + "鱼跑"[number % 2] for number in range(41)]
    rows = pd.DataFrame({"word": [*nouns, *PRONOUNS, "们"], "source": "model-written"})
    rows = rows.assign(label=rows["word"].str[-1], zipf=5.5, benchmark=False)
    known = rows[~rows["word"].isin([nouns[0], "他"])]
    tables = {"words": rows, "full": known, "partial": known[:42]}
    predicted = complete(write_dataset(Draft("zh", tables), tmp_path / "data")).predictions()
    assert predicted.groupby("table")["word"].agg(set).to_dict() == {
        "full": {nouns[0], "他"},
        "partial": {nouns[0]},
    }


def test_a_minimum_confidence_names_the_tables_that_were_never_completed(cli, english, tmp_path):
    (words := tmp_path / "words.csv").write_text("word\ncat\n")
    (text := tmp_path / "text.txt").write_text("A cat.")
    assert english.completed_tables == ["lexnames"]
    for command, *rest in [
        ("find", "lexnames=fish", "sememes=red"),
        ("annotate", words),
        ("annotate", text, "--text"),
        ("export", "--format", "csv", "--out", tmp_path / "out"),
    ]:
        result = cli(command, english.path, *rest, "--min-confidence", 0.5)
        assert result.exit_code == 0 and "--table sememes" in result.stderr
        assert "--table lexnames" not in result.stderr
    with pytest.raises(lexkit.InputError, match="no predictions for sememes"):
        lexkit.find(english, "sememes=red", min_confidence=0.5)
    with pytest.raises(lexkit.InputError, match="no predictions for sememes"):
        english.label_matrix("sememes", min_confidence=0.5)
