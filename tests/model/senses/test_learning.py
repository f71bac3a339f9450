"""What `best` learns from SemCor, and its use for other wordnets."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import tiny_senses
from lexkit import Annotator, Draft, InputError, annotate, write_dataset
from lexkit_model import senses
from lexkit_model.senses._inventory import Inventory
from lexkit_model.senses._semcor import examples

# Against the glosses, so only SemCor can teach it. The mouse beside a gut is either, by chance.
USES = {"cat": ["mouse.n.02"], "keyboard": ["mouse.n.01"], "gut": ["mouse.n.01", "mouse.n.02"]}


def semcor(documents, sentences):
    rng, rows = np.random.default_rng(0), []
    for document in range(documents):
        for sentence in range(sentences):
            word = rng.choice(list(USES))
            key = tiny_senses.key("mouse", rng.choice(USES[word]))
            rows += [
                (f"d{document:02}", sentence, 0, word, None),
                (f"d{document:02}", sentence, 1, "mouse", key),
            ]
    text = pd.DataFrame(rows, columns=["document", "sentence", "position", "text", "senses"])
    text["instance"] = ("t" + text.index.astype(str)).where(text["senses"].notna())
    return text.assign(corpus="semcor", source="semcor", tag="NN", pos="noun", lemma=text["text"])


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    draft = tiny_senses.draft()
    tables = draft.tables | {"tagged_text": semcor(14, 40)}
    return write_dataset(replace(draft, tables=tables), tmp_path_factory.mktemp("english") / "data")


@pytest.fixture(scope="module")
def multilingual(wordnet, few, tmp_path_factory):
    return senses.train(wordnet, tmp_path_factory.mktemp("multilingual") / "run", multilingual=True, **few)


def french(folder, suffix=""):
    words = {"souris": ["mouse.n.01", "mouse.n.02"], "chat": ["cat.n.01"], "clavier": ["keyboard.n.01"]}
    rows = pd.DataFrame(
        {"word": word, "sense_id": f"{word}%{name}", "synset": name + suffix, "rank": rank}
        | {"lexname": tiny_senses.SYNSETS[name][0], "pos": "noun", "count": 0}
        for word, synsets in (words | {"zork": ["gut.n.01"]}).items()
        for rank, name in enumerate(synsets, 1)
    ).replace({"synset": {"gut.n.01": "zork.n.01"}})
    return write_dataset(
        Draft("fr", {"words": rows.assign(zipf=3.0, benchmark=True), "senses": rows}, {}), folder
    )


@pytest.mark.parametrize("frozen", [False, True])
def test_semcor_overrules_the_glosses_and_calibrates_the_confidence(
    english, few, frozen, tmp_path, monkeypatch
):
    monkeypatch.setattr("lexkit_model.senses._semcor._FEWEST_WORDS", 30)
    run = senses.train(english, tmp_path / "run", multilingual=frozen, **few)
    disambiguator = senses.Disambiguator(run)
    cat, keyboard, gut = (annotate(english, f"{word} mouse", senses=disambiguator).iloc[1] for word in USES)
    assert [cat["sense_id"], keyboard["sense_id"]] == ["mouse%mouse.n.02", "mouse%mouse.n.01"]
    assert gut["sense_confidence"] < 0.8 < min(cat["sense_confidence"], keyboard["sense_confidence"])
    held_out = json.loads((run / "manifest.json").read_text())["training"]["best"]["held_out"]
    assert held_out["words"] == 40 and held_out["accuracy"] > held_out["by_count"]


def test_a_documents_own_answers_are_taken_out_of_the_counts(wordnet):
    text = semcor(1, 2).assign(senses=[None, "mouse%mouse.n.01"] * 2)
    (example,) = examples(text, Inventory(wordnet.table), seed=0)
    assert example.counts[-2:].tolist() == [1, 3] and example.ranks[-2:].tolist() == [2, 1]
    assert example.right[-2:].tolist() == [True, False]


def test_a_multilingual_run_chooses_among_another_wordnets_senses(multilingual, tmp_path):
    texts = ["Le chat et la souris.", "Le clavier et la souris.", "Le zork."]
    dataset, disambiguator = french(tmp_path / "fr"), senses.Disambiguator(multilingual)
    chosen = [annotate(dataset, text, senses=disambiguator)["sense_id"].dropna().iloc[-1] for text in texts]
    assert chosen == ["souris%mouse.n.01", "souris%mouse.n.02", "zork%gut.n.01"]
    assert annotate(dataset, "Le chat.", senses=disambiguator)["sense_confidence"].max() == 0.75
    assert disambiguator.tag("A cat.")[0].sense_id == "cat%cat.n.01"


def test_a_run_refuses_a_dataset_that_it_cannot_serve(wsd, multilingual, tmp_path):
    dataset = french(tmp_path / "fr")
    for disambiguator in (senses.Disambiguator(wsd), senses.Disambiguator(multilingual, "wmfvec")):
        with pytest.raises(InputError, match=r"only English.*--multilingual"):
            annotate(dataset, "La souris.", senses=disambiguator)
    with pytest.raises(InputError, match="none of the synsets"):
        annotate(french(tmp_path / "other", "x"), "La souris.", senses=senses.Disambiguator(multilingual))


def test_an_annotator_takes_a_runs_folder_and_pickles_as_a_reference(english, few, tmp_path):
    run = senses.train(english, tmp_path / "run", **few)
    expected = annotate(english, "a mouse", senses=senses.Disambiguator(run))
    pickled = pickle.dumps(Annotator(english, senses=run))
    assert len(pickled) < 1000 and pickle.loads(pickled)("a mouse").equals(expected)
