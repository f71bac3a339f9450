"""The words and annotations here are model-written."""

import json
import os
import random
import subprocess
import sys
import tarfile

import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

from lexkit import InputError
from lexkit_recipes.morphology._gold import boundary_score, gold_split
from lexkit_recipes.morphology._learning import learn_morphemes
from lexkit_recipes.morphology._segmenter import Segmenter
from lexkit_recipes.readers._morphemes import (
    read_morpho_challenge,
    read_respelt_sigmorphon,
    read_sigmorphon,
)
from tiny_morphology import lessons

GOLD_FILE = "goldstd_combined.segmentation.eng"
STEMS = ["walk", "jump", "paint", "climb", "hunt", "print", "kick", "farm", "mend", "pick", "boil", "work"]
ENDINGS = ["s", "ed", "er", "ing"]
ANNOTATIONS = [f"{stem}{end}\t{stem}:{stem}_V {end}:{end}_s" for stem in STEMS for end in ENDINGS]
WORDS = [stem + end for stem in STEMS for end in ["", *ENDINGS]] + [
    "farmer's pick",
    "4-wheel",
    "café",
    "growl",
]


def learn(words, gold, seed):
    taught = lessons(words, {"morphochallenge-2010": gold} if gold else {})
    tables, model = learn_morphemes(taught, taught.words["word"], seed)
    return tables["morphemes"], model


def pieces(table):
    return table.sort_values("position").groupby("word")["label"].agg(list).to_dict()


def write_gold(folder, lines):
    (folder / GOLD_FILE).write_text("\n".join(lines), "latin-1")
    return folder


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return write_gold(tmp_path_factory.mktemp("gold"), ANNOTATIONS)


def test_annotations_teach_the_morphs_of_other_words(gold):
    table, model = learn(WORDS, gold, 0)
    segmenter, analyses = Segmenter.from_json(model), read_morpho_challenge(gold)
    assert segmenter.annotations == sorted(gold_split(analyses, "annotations"))
    held_out = {word: analyses[word] for word in analyses.keys() - segmenter.annotations}
    assert boundary_score(pieces(table).get, held_out).f1 == 1
    assert segmenter.segment("growling") == ["growl", "ing"]
    assert pieces(table)["farmer's pick"] == ["farm", "er", "'s", " ", "pick"]


@settings(max_examples=15, deadline=None)
@given(words=st.lists(st.text("abés -'.42", min_size=1), min_size=1, unique=True), supervised=st.booleans())
def test_pieces_spell_the_word_and_the_saved_model_repeats_them(gold, words, supervised):
    table, model = learn(words, gold if supervised else None, 0)
    found, segmenter = pieces(table), Segmenter.from_json(model)
    assert found == {word: segmenter.segment(word) for word in words}
    assert all("".join(found[word]) == word for word in words)
    assert all(len(label) == 1 for label in table["label"] if " " in label or "-" in label)
    assert table["position"].tolist() == table.groupby("word").cumcount().tolist()


def test_training_twice_gives_the_same_bytes(gold, tmp_path):
    script = (
        "import pathlib, sys, wordfreq\n"
        "from lexkit_recipes.morphology._learning import learn_morphemes\n"
        "from tiny_morphology import lessons\n"
        "folders = {'morphochallenge-2010': pathlib.Path(sys.argv[1])}\n"
        "given = lessons(wordfreq.top_n_list('en', 500), folders)\n"
        "tables, model = learn_morphemes(given, given.words['word'], 7)\n"
        "print(ascii(tables['morphemes'].to_csv()), model)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, gold],
            env=os.environ
            | {
                "LEXKIT_HOME": str(tmp_path / run),
                "PYTHONHASHSEED": run,
                "PYTHONPATH": os.pathsep.join(sys.path),
            },
        )
        for run in "12"
    )
    assert first == second


def test_training_is_quiet_and_leaves_the_global_generator_alone(gold, capsys):
    state = random.getstate()
    learn(WORDS, gold, 11)
    assert random.getstate() == state
    assert capsys.readouterr() == ("", "")


def test_the_cache_serves_the_same_inputs_only(gold, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path))
    table, model = learn(WORDS, gold, 0)
    files = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    again, model_again = learn(WORDS[::-1], gold, 0)
    assert again.equals(table) and model_again == model
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")} == files
    learn(WORDS, gold, 1)
    assert len(list(tmp_path.rglob("*.parquet"))) == 2 * len(files)
    assert Segmenter.from_json(learn(WORDS, None, 0)[1]).annotations == []


@pytest.mark.parametrize("lines", [ANNOTATIONS, ["walks walk:walk v s:+3sg"]])
def test_annotations_are_refused_as_a_word_list(lines):
    with pytest.raises(InputError, match="is an annotation, not a word"):
        learn(lines, None, 0)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (WORDS, "line 1: .* a word list cannot serve as annotations"),
        (["12 walks"], "line 1: .* a word list cannot serve as annotations"),
        ([ANNOTATIONS[0], "ran\trun:run_V"], "line 2: .* morphs that spell it"),
        ([""], "holds no annotations"),
    ],
)
def test_a_file_that_is_not_annotations_is_refused(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        learn(WORDS, write_gold(tmp_path, lines), 0)


def test_gold_files_are_read_as_surface_morphs(tmp_path):
    lines = [
        "née\tnée:née_A\r",
        "",
        "re-ran\tre:re_p -:~ ran:run_V ~:+PAST",
        "axes\tax:ax_N es:+PL, axes:axis_N",
    ]
    assert read_morpho_challenge(write_gold(tmp_path, lines)) == {
        "née": [["née"]],
        "re-ran": [["re", "-", "ran"]],
        "axes": [["ax", "es"], ["axes"]],
    }
    (tmp_path / "eng.word.dev.tsv").write_text("Walks\tWalk @@s\t100\nbaking\tbake @@ing\t100\n")
    assert read_sigmorphon(tmp_path) == {"walks": [["walk", "s"]]}
    assert read_respelt_sigmorphon(tmp_path) == {"baking": [["bak", "ing"]]}


def test_a_model_of_format_1_still_weighs_its_contexts():
    costs = {"new_morph_cost": 4.0, "new_letter_cost": 2.5, "context_weight": 2.0, "context_epochs": 10}
    saved = {"counts": {"s": 9, "kirt": 1}, "annotations": [], "settings": costs}
    assert Segmenter.from_json(json.dumps(saved | {"contexts": {}})).segment("skirt") == ["s", "kirt"]
    assert Segmenter.from_json(json.dumps(saved | {"contexts": {"<s|": -9.0}})).segment("skirt") == ["skirt"]


def test_a_word_is_judged_by_its_nearest_analysis():
    gold = {"axes": [["ax", "es"], ["axe", "s"]], "bus": [["bus"]]}
    score = boundary_score(lambda word: [word[:-1], word[-1]], gold)
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 2, 1, 2 / 3))


@pytest.mark.mirror
def test_boundaries_of_held_out_gold_words(mirror, tmp_path):
    with tarfile.open(mirror / "morphochallenge-2010.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = next(tmp_path.rglob(GOLD_FILE)).parent
    _, model = learn(wordfreq.top_n_list("en", 5000), folder, 0)
    dev = gold_split(read_morpho_challenge(folder), "dev")
    assert boundary_score(Segmenter.from_json(model).segment, dev).f1 >= 0.75
