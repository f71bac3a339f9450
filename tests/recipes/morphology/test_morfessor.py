"""The words and annotations here are model-written."""

import os
import random
import subprocess
import sys
import tarfile

import pandas as pd
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st

from lexkit import InputError
from lexkit_recipes.morphology.gold import boundary_score, gold_split
from lexkit_recipes.morphology.segmenter import Segmenter, learn_morphemes
from lexkit_recipes.readers.segmentations import read_morpho_challenge, read_sigmorphon

GOLD_FILE = "goldstd_combined.segmentation.eng"
STEMS = ["walk", "jump", "paint", "climb", "hunt", "print", "kick", "farm", "mend", "pick", "boil", "work"]
ENDINGS = ["s", "ed", "er", "ing"]
ANNOTATIONS = [f"{stem}{end}\t{stem}:{stem}_V {end}:{end}_s" for stem in STEMS for end in ENDINGS]
WORDS = [stem + end for stem in STEMS for end in ["", *ENDINGS]] + ["farmer's pick", "4-wheel", "café"]


def frame(words):
    return pd.DataFrame({"word": words, "zipf": 3.0, "benchmark": True})


def pieces(table):
    return table.sort_values("position").groupby("word")["label"].agg(list).to_dict()


def write_gold(folder, lines):
    (folder / GOLD_FILE).write_text("\n".join(lines), "latin-1")
    return folder


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return write_gold(tmp_path_factory.mktemp("gold"), ANNOTATIONS)


def test_annotations_teach_the_morphs_of_other_words(gold):
    table, model = learn_morphemes(frame(WORDS), gold, 0)
    segmenter, analyses = Segmenter.from_json(model), read_morpho_challenge(gold)
    assert segmenter.annotations == sorted(gold_split(analyses, "annotations"))
    held_out = {word: analyses[word] for word in analyses.keys() - segmenter.annotations}
    assert boundary_score(pieces(table).get, held_out).f1 == 1
    assert segmenter.segment("growling") == ["growl", "ing"]
    assert pieces(table)["farmer's pick"] == ["farm", "er", "'s", " ", "pick"]


@given(words=st.lists(st.text("abés -'.42", min_size=1), min_size=1, unique=True), supervised=st.booleans())
def test_pieces_spell_the_word_and_the_saved_model_repeats_them(gold, words, supervised):
    table, model = learn_morphemes(frame(words), gold if supervised else None, 0)
    found, segmenter = pieces(table), Segmenter.from_json(model)
    assert found == {word: segmenter.segment(word) for word in words}
    assert all("".join(found[word]) == word for word in words)
    assert all(len(label) == 1 for label in table["label"] if " " in label or "-" in label)
    assert table["position"].tolist() == table.groupby("word").cumcount().tolist()


def test_training_twice_gives_the_same_bytes(gold, tmp_path):
    script = (
        "import pathlib, sys, pandas as pd, wordfreq\n"
        "from lexkit_recipes.morphology.segmenter import learn_morphemes\n"
        "words = pd.DataFrame({'word': wordfreq.top_n_list('en', 500), 'zipf': 3.0, 'benchmark': True})\n"
        "table, model = learn_morphemes(words, pathlib.Path(sys.argv[1]), 7)\n"
        "print(ascii(table.to_csv()), model)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, gold],
            env=os.environ | {"LEXKIT_HOME": str(tmp_path / run), "PYTHONHASHSEED": run},
        )
        for run in "12"
    )
    assert first == second


def test_training_is_quiet_and_leaves_the_global_generator_alone(gold, capsys):
    state = random.getstate()
    learn_morphemes(frame(WORDS), gold, 11)
    assert random.getstate() == state
    assert capsys.readouterr() == ("", "")


def test_the_cache_serves_the_same_inputs_only(gold, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path))
    table, model = learn_morphemes(frame(WORDS), gold, 0)
    files = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    again, model_again = learn_morphemes(frame(WORDS[::-1]), gold, 0)
    assert again.equals(table) and model_again == model
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")} == files
    assert learn_morphemes(frame(WORDS), gold, 1)[1] != model
    assert Segmenter.from_json(learn_morphemes(frame(WORDS), None, 0)[1]).annotations == []


@pytest.mark.parametrize("lines", [ANNOTATIONS, ["walks walk:walk v s:+3sg"]])
def test_annotations_are_refused_as_a_word_list(lines):
    with pytest.raises(InputError, match="is an annotation, not a word"):
        learn_morphemes(frame(lines), None, 0)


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
        learn_morphemes(frame(WORDS), write_gold(tmp_path, lines), 0)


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


def test_a_word_is_judged_by_its_nearest_analysis():
    gold = {"axes": [["ax", "es"], ["axe", "s"]], "bus": [["bus"]]}
    score = boundary_score(lambda word: [word[:-1], word[-1]], gold)
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 2, 1, 2 / 3))


@pytest.mark.mirror
def test_boundaries_of_held_out_gold_words(mirror, tmp_path):
    with tarfile.open(mirror / "morphochallenge-2010.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = next(tmp_path.rglob(GOLD_FILE)).parent
    _, model = learn_morphemes(frame(wordfreq.top_n_list("en", 5000)), folder, 0)
    dev = gold_split(read_morpho_challenge(folder), "dev")
    assert boundary_score(Segmenter.from_json(model).segment, dev).f1 >= 0.75
