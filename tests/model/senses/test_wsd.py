import io
import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tiny_senses
from lexkit import InputError, write_dataset
from lexkit_model import senses
from lexkit_recipes import Annotator


@pytest.fixture(scope="module")
def tagger(wsd):
    return senses.Disambiguator(wsd, "wmfvec")


def test_the_scores_are_precision_recall_and_f1(cli, wsd):
    sets = json.loads(cli("wsd", "eval", wsd, "--json").stdout)["sets"]
    assert list(sets) == ["senseval2", "senseval3", "combined"] and len(sets["combined"]) == 8
    first = sets["combined"]["first-sense"]  # of 7 words, one is wrong and one has no sense
    assert (first["precision"], first["recall"], first["f1"]) == pytest.approx((500 / 6, 500 / 7, 1000 / 13))
    assert (first["pos"]["noun"]["n"], first["pos"]["verb"]["f1"]) == (6, 0)
    assert "(60.5)" in cli("wsd", "eval", wsd).stdout


def test_raw_text_is_scored_with_our_own_lemmas_and_tags(cli, wsd):
    report = senses.evaluate(wsd, methods="wmfvec", semcor=True)
    assert list(report["raw_text"]) == ["senseval2", "senseval3", "combined"]
    assert report["raw_text"]["senseval2"]["wmfvec"]["f1"] == 100
    assert report["raw_text"]["combined"]["wmfvec"]["answered"] == 6
    assert "Raw text" in cli("wsd", "eval", wsd, "--method", "random").stdout


def test_annotate_gives_the_senses_that_tag_does(cli, wsd, wordnet):
    text = "A keyboard and a mouse."
    printed = cli("annotate", wordnet.path, "-", "--text", "--senses", wsd, input=text).stdout
    keys = pd.read_csv(io.StringIO(printed))["sense_id"].dropna().tolist()
    assert keys == [tag.sense_id for tag in senses.Disambiguator(wsd).tag(text)]
    assert keys[1] == "mouse%mouse.n.02"


@pytest.mark.parametrize("method", ["elesk", "ldavec", "wmfvec", "jcn+elesk", "jcn+wmfvec", "best"])
def test_a_method_uses_the_context(wsd, method):
    assert senses.evaluate(wsd, methods=method)["sets"]["senseval2"][method]["f1"] == 100


def test_key_files_have_the_scorers_format(wsd, tmp_path):
    senses.evaluate(wsd, methods=["first-sense"], keys=tmp_path)
    answers, gold = ((tmp_path / f"senseval3.{name}.key.txt").read_text() for name in ("first-sense", "gold"))
    assert answers == "d2.t0 screen%screen.n.01\nd2.t1 mouse%mouse.n.01\n"
    assert gold.splitlines()[1] == "d2.t1 mouse%mouse.n.02 mouse%mouse.n.01"
    assert (tmp_path / "combined.gold.key.txt").read_text().startswith("senseval2.d0.t1 ")


def test_semcor_runs_on_request_and_marks_the_methods_that_counted_it(cli, wsd):
    report = senses.evaluate(wsd, semcor=True)
    assert (report["unresolved"], report["sets"]["semcor"]["best"]["n"]) == (1, 2)
    marked = [name for name, scores in report["sets"]["semcor"].items() if scores["uses_own_counts"]]
    assert marked == ["first-sense", "jcn+elesk", "jcn+wmfvec", "best"]
    assert "first-sense*" in cli("wsd", "eval", wsd, "--semcor").stdout


def test_tag_finds_lemmas_and_expressions_and_says_what_has_no_sense(tagger):
    tags = tagger.tag("She gutted the Mice. The guinea\npigs gave up, and a null zork’s gut.")
    assert [(tag.text, tag.lemma, tag.synset) for tag in tags] == [
        ("gutted", "gut", "gut.v.01"),
        ("Mice", "mouse", "mouse.n.01"),
        ("guinea\npigs", "guinea pig", "guinea_pig.n.01"),
        ("gave up", "give up", "give_up.v.01"),
        ("null", "null", "null.a.01"),
        ("zork", "zork", None),
        ("gut", "gut", "gut.n.01"),
    ]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Guinea-pigs", ["guinea pig"]),
        ("The cát isn't", ["cat"]),
        ("İzmir-cat", ["izmir", "cat"]),
        ("guinea_pigs", ["guinea pig"]),
        ("gutting", ["gut"]),
    ],
)
def test_hyphens_accents_and_clitics_hide_no_word(tagger, text, lemmas):
    tags = tagger.tag(text)
    assert [tag.lemma for tag in tags] == lemmas and all(tag.end <= len(text) for tag in tags)


@given(
    st.lists(
        st.sampled_from(
            ["mice", "İ", "-", "'s", "n't", " ", "\n\n", ".", "guinea pig", "_", "😀", "e.g.", "4"]
        )
    )
)
def test_any_text_gives_ordered_spans_of_itself(tagger, pieces):
    tags = tagger.tag(text := "".join(pieces))
    assert all(text[tag.start : tag.end] == tag.text for tag in tags)
    assert (edges := [edge for tag in tags for edge in (tag.start, tag.end)]) == sorted(edges)


def test_tag_takes_an_argument_a_file_or_standard_input(cli, wsd, tmp_path):
    text = "A keyboard, a mouse and a zork."
    (tmp_path / "text.txt").write_bytes(text.encode("utf-16"))
    printed = cli("wsd", "tag", wsd, text).stdout
    assert "mouse%mouse.n.02" in printed and "noun.artifact" in printed and "No sense" in printed
    assert cli("wsd", "tag", wsd, input=text).stdout == printed
    assert cli("wsd", "tag", wsd, "--file", tmp_path / "text.txt").stdout == printed
    assert cli("wsd", "tag", wsd, tmp_path / "text.txt").stdout == printed
    assert json.loads(cli("wsd", "tag", wsd, "", "--json").stdout) == []


@pytest.mark.parametrize("name", ["mouse%mouse.n.02", "Mouse.n.02", "mouse#n#2", "keyboards"])
def test_similar_senses_are_of_the_same_field(tagger, name):
    assert [near.lexname for near in tagger.similar(name, 2)] == ["noun.artifact"] * 2


def test_sense_vectors_are_a_parquet_table(wsd, wordnet):
    vectors = pd.read_parquet(wsd / "sense_vectors.parquet")
    assert vectors["sense_id"].tolist() == wordnet.table("senses")["sense_id"].tolist()
    assert np.stack(vectors["vector"]).shape == (14, 4)


def test_a_run_without_semcor_or_test_sets_still_tags_after_it_is_moved(few, tmp_path):
    draft = tiny_senses.draft()
    tables = {
        name: rows for name, rows in draft.tables.items() if name not in ("tagged_text", "concept_counts")
    }
    run = senses.train(
        write_dataset(replace(draft, tables=tables), tmp_path / "data"), tmp_path / "run", **few
    )
    shutil.rmtree(tmp_path / "data")
    moved = run.rename(tmp_path / "moved")
    assert [tag.lemma for tag in senses.Disambiguator(moved).tag("The cat and the mice.")] == ["cat", "mouse"]
    with pytest.raises(InputError, match="without wsd-eval"):
        senses.evaluate(moved)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "{run}", "zork"], "No sense"),
        (["similar", "{run}", "mouse#n#3"], "No sense"),
        (["tag", "{run}", "cat", "--method", "oracle"], "'oracle' is not a method"),
        (["eval", "{data}"], "is a lexkit dataset"),
        (["train", "{data}", "--out", "{run}", "--dimensions", "0"], "dimensions must be above 0"),
    ],
)
def test_mistakes_get_a_message(cli, wsd, wordnet, arguments, message):
    result = cli("wsd", *(argument.format(run=wsd, data=wordnet.path) for argument in arguments))
    assert result.exit_code == 1 and message in result.stderr


def test_a_participle_that_is_tagged_as_an_adjective_has_its_verbs_senses(wsd):
    tokens = pd.DataFrame({"text": ["gutted"], "lemma": "gutted", "tag": "adj", "pos": "adj", "sentence": 0})
    chosen = senses.Disambiguator(wsd, method="first-sense").choose(tokens)
    assert chosen.loc[0, ["lemma", "tag", "sense_id"]].tolist() == ["gut", "verb", "gut%gut.v.01"]


def test_tagging_and_evaluation_need_no_torch(wsd, wordnet, tmp_path):
    (tmp_path / "text.txt").write_text("A keyboard and a mouse.")
    commands = [
        ["wsd", "tag", wsd, "a mouse", "--method", "elesk"],
        ["wsd", "eval", wsd, "--method", "best", "--keys", tmp_path],
        ["annotate", wordnet.path, tmp_path / "text.txt", "--text", "--senses", wsd],
    ]
    code = "import sys; sys.modules.update(torch=None, transformers=None); from lexkit.cli import main\n"
    code += "".join(f"main({list(map(str, command))}, standalone_mode=False)\n" for command in commands)
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert "mouse%mouse.n.02" in result.stdout.splitlines()[-2]


def test_a_documents_senses_do_not_depend_on_its_neighbours(wsd, wordnet):
    annotator = Annotator(wordnet, senses=senses.Disambiguator(wsd))
    texts = ["A keyboard and a screen.", "A mouse.", "", "The cat and the mouse. " * 60]
    alone = pd.concat([annotator(text) for text in texts], ignore_index=True)
    columns = ["text", "sense_id", "sense_confidence"]
    pd.testing.assert_frame_equal(annotator(texts)[columns], alone[columns])


def test_the_end_of_a_very_long_sentence_is_read(wsd):
    tags = senses.Disambiguator(wsd).tag("and " * 600 + "a keyboard and a mouse")
    assert [tag.synset for tag in tags] == ["keyboard.n.01", "mouse.n.02"]


def test_a_name_never_gets_the_common_nouns_sense(wsd):
    tokens = pd.DataFrame({"text": "Mouse", "lemma": "mouse", "pos": "noun", "entity": ["person", ""]})
    chosen = senses.Disambiguator(wsd).choose(tokens.assign(tag="noun", sentence=0))
    assert chosen["sense_id"].astype(bool).tolist() == [False, True]
    assert chosen["sense_confidence"].notna().tolist() == [False, True]


def test_a_pickle_is_small_and_loads_once(tagger):
    tags, pickled = tagger.tag("A keyboard and a mouse."), pickle.dumps(tagger)
    assert len(pickled) < 1000 and pickle.loads(pickled) is pickle.loads(pickled)
    assert pickle.loads(pickled).tag("A keyboard and a mouse.") == tags


def test_tag_lists_a_name_that_has_no_sense(tagger):
    tags = tagger.tag("She gutted the cat of Zork Quux.")
    assert "Zork" in " ".join(tag.text for tag in tags if tag.pos == "noun" and tag.sense_id is None)
