import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from lexkit_model import reverse
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._signals import SCALE
from lexkit_model.reverse.scoring import Candidates, Scope, best, channel_parts

QUERIES = ["a red fish", "quite otherwise", "the tree that is blue"]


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

    def scores(run, scope):
        return load_run(run).model.search(scope)(QUERIES).scores

    for scope in (Scope.BENCHMARK, Scope.ALL):
        assert torch.equal(scores(fused, scope), scores(changed, scope))
    assert reverse.evaluate(changed) == reverse.evaluate(fused)
    first = reverse.ReverseDictionary(changed).lookup("a red fish quite otherwise")[0]
    assert (first.word, first.definition) == ("rufen", "a red fish quite otherwise")


def test_in_training_a_definition_never_matches_itself(fused):
    run = load_run(fused)
    retriever = Retriever(run.model.components, Scope.BENCHMARK)

    def overlap(**training):
        evidence = retriever(["an animal that swims"], **training)
        return evidence.signals["lexical", "root"][evidence.word_ids == run.lexicon.ids["fish"]].max()

    assert overlap() > 0
    assert overlap(dropped=torch.zeros(1, len(retriever.candidates), dtype=torch.bool)) == 0


def test_a_second_run_does_not_encode_again(cli, dataset, encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "home"))
    first, second = (
        cli("train", dataset.path, "--out", tmp_path / "run", "--encoder", encoder) for _ in range(2)
    )
    assert first.stderr.index("Expected time") < first.stderr.index("Encoding")
    assert second.exit_code == 0 and "Encoding" not in second.stderr


def test_a_moved_run_answers_with_no_dataset_encoder_or_network(tables, make_dataset, tiny, tmp_path):
    dataset, encoder = make_dataset(tables), shutil.copytree(tiny["encoder"], tmp_path / "encoder")
    run = reverse.train(dataset, tmp_path / "run", **tiny | {"encoder": str(encoder)})
    assert {file.suffix for file in run.rglob("*.*")} == {".json", ".jsonl", ".safetensors", ".toml"}
    shutil.rmtree(dataset.path)
    shutil.rmtree(encoder)
    program = "import socket; socket.socket.connect = None; from lexkit.cli import main; main()"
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
    bias = load_file(run / "speller" / "model.safetensors")["cls.predictions.bias"]
    assert bias.any()  # it started at 0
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


def test_the_shortlist_has_the_channel_scores_that_the_head_was_trained_on(fused):
    run = load_run(fused)
    model = run.model.components
    evidence = Retriever(model, Scope.LOOKUP)(QUERIES)
    everyone = Candidates.of(run.lexicon, model.word_vectors, benchmark_only=False)
    for name, scores in channel_parts(model.head(model.encoder(QUERIES)), run.lexicon, everyone).items():
        expected = scores.gather(1, evidence.word_ids)
        torch.testing.assert_close(SCALE * evidence.signals[name, "predicted"], expected, atol=0.1, rtol=0.02)


@pytest.mark.parametrize("columns", [3, 333, 40_007])
def test_the_quick_selection_finds_the_highest_scores(columns):
    scores = torch.rand(3, columns, generator=torch.manual_seed(columns))
    scores[0, -1] = 2
    assert torch.equal(best(scores, 5).sort().values, scores.topk(min(5, columns)).indices.sort().values)


def test_sketched_definitions_are_near_their_exact_vectors(tables, make_dataset, tiny, tmp_path):
    tables["words"]["benchmark"] &= tables["words"]["word"] != "yezed"
    dataset, settings = make_dataset(tables), tiny | {"epochs": 1}
    runs = (
        reverse.train(dataset, tmp_path / str(sketch), **settings, sketch=sketch) for sketch in (False, True)
    )
    exact, sketched = (load_run(run).model.components.gloss_vectors.exact.float() for run in runs)
    other = torch.tensor(dataset.table("definitions")["word"].isin(["yezed", "swim"]).to_numpy())
    assert torch.equal(exact[~other], sketched[~other]) and not torch.equal(exact, sketched)
    nearest = (sketched[-4:] @ exact.T).argmax(1)  # those of the last word, yezed
    assert (sketched[-4:] * exact[-4:]).sum(1).min() > 0.95 and nearest.min() >= len(exact) - 4
