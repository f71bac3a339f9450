import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from lexkit import InputError
from lexkit_model import reverse
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import Scope
from lexkit_model.reverse._words import channel_of
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._tuning import SpellerNetwork
from lexkit_recipes import complete

QUERIES = ["a red fish", "quite otherwise", "the tree that is blue"]
WITHOUT = "sys.modules.update(dict.fromkeys(['torch', 'transformers', 'pandas', 'scipy']))"


def scores(search):
    return [
        dict(zip(found.word_ids.tolist(), found.scores.tolist(), strict=True)) for found in search(QUERIES)
    ]


def test_fused_is_the_default_and_finds_seen_and_unseen_words(fused):
    report = reverse.evaluate(fused)
    assert report["model"] == "fused"
    assert report["sets"]["seen"]["acc1"] >= 0.9
    assert report["sets"]["unseen"]["acc10"] == 1
    for summary in report["sets"].values():
        assert all(
            low <= summary[key] <= high and low < high for key, (low, high) in summary["intervals"].items()
        )


def test_unseen_definitions_change_nothing_that_eval_scores_with(fused, tables, make_dataset, tiny, tmp_path):
    definitions = tables["definitions"]
    definitions.loc[definitions["split"] == "unseen", "definition"] += " quite otherwise"
    definitions.loc[999] = ["rufen", "a blue tree", "noun", "unseen", "model-written"]
    changed = reverse.train(make_dataset(tables), tmp_path / "run", **tiny)

    for scope in (Scope.BENCHMARK, Scope.ALL):
        assert scores(load_run(fused).model.search(scope)) == scores(load_run(changed).model.search(scope))
    assert reverse.evaluate(changed) == reverse.evaluate(fused)
    first = reverse.ReverseDictionary(changed).lookup("a red fish quite otherwise")[0]
    assert (first.word, first.definition) == ("rufen", "a red fish quite otherwise")


def test_predicted_labels_tell_eval_neither_a_definition_nor_that_it_is_withheld(
    tables, make_dataset, tiny, tmp_path
):
    tables["sememes"] = tables["sememes"].query("word not in ['rufen', 'botal', 'wonus', 'pakor']")
    definitions, settings = tables["definitions"], tiny | {"min_confidence": 0.3}
    before = complete(make_dataset(tables))
    definitions.loc[definitions["split"] == "unseen", "definition"] = "a white hat"
    after = complete(make_dataset(tables))
    definitions["split"] = "train"
    tables["queries"] = tables["queries"].query("test_set != 'unseen'")
    none_withheld = complete(make_dataset(tables))
    assert not before.predictions().equals(after.predictions())
    assert before.predictions(glosses=False).equals(none_withheld.predictions(glosses=False))

    runs = [reverse.train(own, tmp_path / name, **settings) for own, name in [(before, "a"), (after, "b")]]
    first, second = map(load_run, runs)
    for scope in (Scope.BENCHMARK, Scope.ALL):
        assert scores(first.model.search(scope)) == scores(second.model.search(scope))
    assert reverse.evaluate(runs[0]) == reverse.evaluate(runs[1])
    assert "fish" in first.lexicon.channels[channel_of("sememes")].of_word(first.lexicon.ids["rufen"])


def test_a_run_shows_predicted_labels_and_by_default_learns_from_none(
    cli, dataset, completed, tiny, tmp_path
):
    run = reverse.train(completed, tmp_path / "run", **tiny | {"epochs": 1})
    entry, lexicon = reverse.ReverseDictionary(run).entry("quafen"), load_run(run).lexicon
    assert entry["labels"]["sememes"] == [] and set(entry["predicted"]["sememes"]) == {"blue", "fish"}
    assert lexicon.channels[channel_of("sememes")].of_word(lexicon.ids["quafen"]) == []
    too_early = cli("train", dataset.path, "--out", tmp_path / "other", "--min-confidence", 0.5)
    assert "Run: lexkit complete" in too_early.stderr


def test_on_unseen_no_score_tells_whether_a_candidate_has_glosses(fused, monkeypatch):
    run = load_run(fused)
    hidden = replace(
        run.glosses, unseen=run.glosses.word_ids % 3 == 0
    )  # The targets' come back, and rivals' go.
    changed = replace(run, model=replace(run.model, components=replace(run.model.components, glosses=hidden)))
    for glosses in (True, False):
        before, after = (scores(own.model.search(Scope.BENCHMARK, glosses=glosses)) for own in (run, changed))
        assert (before == after) != glosses
    report = reverse.evaluate(fused)
    monkeypatch.setattr("lexkit_model.reverse._evaluate.load_run", lambda *_: changed)
    again = reverse.evaluate(fused, sets=["seen", "unseen"])["sets"]
    assert again["unseen"] == report["sets"]["unseen"] and again["seen"] != report["sets"]["seen"]
    assert any("retrieval of that very text" in note for note in report["notes"])


def test_in_training_a_definition_never_matches_itself(fused):
    run = load_run(fused)
    retriever = Retriever(run.model.components, Scope.BENCHMARK, glosses=True)

    def overlap(**training):
        evidence = retriever("an animal that swims", **training)
        return evidence.signals["lexical", "cosine"][evidence.word_ids == run.lexicon.ids["fish"]].item()

    assert overlap() == pytest.approx(1, abs=1e-3)
    assert overlap(hidden=np.zeros(len(run.lexicon.words), bool)) == 0


def test_a_second_run_does_not_encode_again(cli, dataset, encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "home"))
    first, second = (
        cli("train", dataset.path, "--out", tmp_path / "run", "--encoder", encoder) for _ in range(2)
    )
    assert first.stderr.index("Expected time") < first.stderr.index("Encoding")
    assert second.exit_code == 0 and "Encoding" not in second.stderr


def test_a_moved_run_answers_with_no_dataset_network_torch_or_pandas(tables, make_dataset, tiny, tmp_path):
    dataset, encoder = make_dataset(tables), shutil.copytree(tiny["encoder"], tmp_path / "encoder")
    run = reverse.train(dataset, tmp_path / "run", **tiny | {"encoder": str(encoder)})
    assert {file.suffix for file in run.rglob("*.*")} == {".json", ".jsonl", ".npy", ".onnx", ".toml"}
    shutil.rmtree(dataset.path)
    shutil.rmtree(encoder)
    program = (
        f"import socket, sys; socket.socket.connect = None; {WITHOUT}; from lexkit.cli import main; main()"
    )
    command = [
        sys.executable,
        "-c",
        program,
        "lookup",
        run.rename(tmp_path / "moved"),
        "a red tree",
        "--json",
    ]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[0]["word"] == "rutal"


def test_another_model_replaces_a_fused_run_whole(fused, dataset, small, tmp_path):
    copy = shutil.copytree(fused, tmp_path / "run")
    assert not (reverse.train(dataset, copy, **small, epochs=1) / "encoder").exists()


def test_a_speller_is_tuned_saved_and_heard(dataset, tiny, tmp_path):
    folder = tmp_path / "speller"
    BertTokenizer.from_pretrained(tiny["encoder"]).save_pretrained(folder)
    BertForMaskedLM(BertConfig.from_pretrained(tiny["encoder"])).save_pretrained(folder)
    run = reverse.train(dataset, tmp_path / "run", **tiny, speller=str(folder))
    assert load_run(run).model.components.speller.graph.about != SpellerNetwork(folder).export().about
    answer = reverse.ReverseDictionary(run).lookup("a red tree")[0]
    assert answer.word == "rutal" and "speller" in [reason.part for reason in answer.reasons]


@pytest.mark.parametrize("model", ["fused", "bilstm"])
def test_a_dataset_with_no_labels_or_dev_data_trains(tables, make_dataset, encoder, tmp_path, model):
    unlabelled = {
        "words": tables["words"],
        "definitions": tables["definitions"].replace({"split": {"dev": "train"}}),
        "queries": tables["queries"].query("test_set == 'seen'"),
    }
    run = reverse.train(make_dataset(unlabelled), tmp_path / "run", model=model, encoder=encoder, epochs=1)
    assert len(reverse.ReverseDictionary(run).lookup("a red tree")) == 10


def test_the_channels_score_words_as_they_did_in_training(fused, dataset):
    run, dev = load_run(fused), dataset.table("queries").query("test_set == 'dev'")
    retriever, firsts = Retriever(run.model.components, Scope.BENCHMARK, glosses=False), []
    for query in dev["query"]:
        evidence = retriever(query)
        total = sum(values for (_, name), values in evidence.signals.items() if name == "predicted")
        firsts.append(run.lexicon.words[evidence.word_ids[total.argmax()]])
    training = run.manifest["training"]
    recorded = training["epochs"][training["best_epoch"] - 1]["dev"]["dev descriptions"]["acc1"]
    assert (dev["word"] == firsts).mean() == recorded > 0.5


def test_sketched_definitions_are_near_their_exact_vectors(tables, make_dataset, tiny, tmp_path):
    tables["words"]["benchmark"] &= tables["words"]["word"] != "yezed"
    dataset, settings = make_dataset(tables), tiny | {"epochs": 1, "exact_texts": 129}
    runs = (
        reverse.train(dataset, tmp_path / str(sketch), **settings, sketch=sketch) for sketch in (False, True)
    )
    rows = np.arange(len(dataset.table("definitions")))
    exact, sketched = (load_run(run).model.components.gloss_vectors.exact[rows] for run in runs)
    last = sketched[-4:] @ exact.T  # those of the last word, yezed
    assert 0.8 < last[:, -4:].diagonal().min() < 0.999 and last.argmax(1).min() >= len(exact) - 4


def test_misspelt_words_are_mended_and_the_user_is_told(cli, tables, make_dataset, tiny, tmp_path):
    for word, zipf in {"tree": 4.5, "free": 5.5, "green": 5.0, "grean": 0.5, "stone": 4.5}.items():
        tables["words"].loc[word] = [word, zipf, False]
    tables["inflections"] = pd.DataFrame({"form": ["stones"], "pos": "noun", "lemma": "stone"})
    run = reverse.train(make_dataset(tables), tmp_path / "run", **tiny)
    dictionary = reverse.ReverseDictionary(run)
    assert dictionary.correction("A grean trea, or stoness?") == "A green tree, or stones?"
    assert dictionary.correction('free stones, "grean" xylqz') is None
    assert dictionary.lookup("a green trea", 1) == dictionary.lookup("a green tree", 1)
    assert "Searched for: a green tree" in cli("lookup", run, "a grean trea").stderr
    assert dictionary.correction("grean") is None
    assert dictionary.correction("a stony tree") is None  # So small a dictionary lacks many right words.


@pytest.mark.parametrize(
    ("is_benchmark", "corrects", "correction"),
    [(False, True, "a green fish"), (True, True, None), (False, False, None)],
)
def test_a_rare_word_stays_if_it_is_in_the_benchmark_or_mending_is_off(
    tables, make_dataset, tiny, tmp_path, is_benchmark, corrects, correction
):
    tables["words"].loc["green"] = ["green", 5.0, False]
    tables["words"].loc["grean"] = ["grean", 0.5, is_benchmark]
    run = reverse.train(make_dataset(tables), tmp_path / "run", **tiny, mend_spelling=corrects)
    assert reverse.ReverseDictionary(run).correction("a grean fish") == correction


def test_a_fused_runs_settings_serve_another_model(fused, dataset, tmp_path):
    run = reverse.train(dataset, tmp_path / "run", config=fused / "settings.toml", model="bow", channels=[])
    assert reverse.ReverseDictionary(run).about()["model"] == "bow"


def test_a_words_own_glosses_leave_no_mark_on_its_traits(fused, tables, make_dataset, tiny, tmp_path):
    tables["definitions"].loc[999] = ["gital", "a gital is green", "noun", "train", "model-written"]
    changed = reverse.train(make_dataset(tables), tmp_path / "run", **tiny)
    before, after = (load_run(run).model.components.traits for run in (fused, changed))
    assert before and all(np.array_equal(before[name], after[name]) for name in before)


def test_the_relatives_of_the_querys_words_are_evidence(tables, make_dataset, tiny, tmp_path):
    senses = pd.DataFrame({"word": ["fish", "rufen", "bofen", "swim"], "synset": ["a", "a", "b", "c"]})
    tables["senses"] = senses.assign(
        sense_id=senses["word"], pos="noun", lexname="noun.fish", rank=1, count=0
    )
    tables["relations"] = pd.DataFrame(
        {"synset": "a", "relation": ["hyponym", "antonym"], "target": ["b", "c"]}
    )
    run = load_run(reverse.train(make_dataset(tables), tmp_path / "run", **tiny))
    evidence = Retriever(run.model.components, Scope.ALL, glosses=True)("some fish")
    found = {
        kind: [run.lexicon.words[word] for word in evidence.word_ids[evidence.signals["relations", kind] > 0]]
        for kind in ("synonyms", "hyponyms", "antonyms", "hypernyms")
    }
    assert found == {"synonyms": ["rufen"], "hyponyms": ["bofen"], "antonyms": ["swim"], "hypernyms": []}


@pytest.mark.parametrize("file", ["encoder/model.onnx", "fused/head/hidden.npy", "glosses/texts/values.npy"])
def test_a_damaged_file_gets_a_message(fused, tmp_path, file):
    damaged = shutil.copytree(fused, tmp_path / "run") / file
    damaged.write_bytes(damaged.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        reverse.ReverseDictionary(tmp_path / "run")


def test_completing_a_dataset_does_not_stop_a_resume(tables, make_dataset, tiny, tmp_path):
    dataset = make_dataset(tables)
    run = reverse.train(dataset, tmp_path / "run", **tiny | {"epochs": 1})
    assert reverse.train(complete(dataset), run, resume=True) == run


def test_linked_glosses_teach_the_fusion_nothing(wordnet_tables, make_dataset, tiny, tmp_path):
    rows = wordnet_tables["definitions"].dropna(subset="sense_id")
    wordnet_tables["queries"] = wordnet_tables["queries"].query("test_set == 'description'")
    for language, learns in {"en": True, "fr": False}.items():
        dataset = make_dataset(wordnet_tables | {"definitions": rows.assign(language="en")}, language)
        run = reverse.train(dataset, tmp_path / language, **tiny)
        assert load_run(run).model.fusion.gates[:-1].any() == learns
        assert reverse.evaluate(run)["sets"]["description"]["acc10"] >= 0.8
