import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from safetensors.numpy import load_file
from scipy import sparse

import lexkit
from lexkit import InputError
from lexkit_model import reverse
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse.paper._ms_lstm import _transitions, _walks
from lexkit_model.server import create_app
from tiny_lexicon import without_withheld

pytest.importorskip("gensim", reason="ms-lstm needs it, and it has no wheel for Python 3.14")

MODELS = ["supersense", "ms-lstm"]


@pytest.fixture(scope="module")
def runs(wordnet_dataset, small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    return {
        model: reverse.train(wordnet_dataset, folder / model, **small | {"model": model}, epochs=15)
        for model in MODELS
    }


@pytest.fixture
def one_step(make_dataset, small, tmp_path_factory):
    """Return the sense vectors that some tables give."""

    def train(tables, model, **settings):
        out = tmp_path_factory.mktemp("step") / "run"
        reverse.train(make_dataset(tables), out, **small | {"model": model}, steps=1, **settings)
        return load_file(out / "senses.safetensors")["vectors"]

    return train


def reworded(tables, old, new):
    return {name: rows.replace(old, new) for name, rows in tables.items()}


@pytest.mark.parametrize("model", MODELS)
def test_it_learns_and_is_compared_and_served(cli, runs, model):
    assert reverse.evaluate(runs[model])["sets"]["seen"]["acc10"] >= 0.9
    assert model in cli("compare", *runs.values()).stdout
    answers = [answer.word for answer in reverse.ReverseDictionary(runs[model]).lookup("a green tree")]
    assert "gital" in answers
    with TestClient(create_app(runs[model])) as client:
        assert [word["word"] for word in client.get("/words?ml=a green tree&max=10").json()] == answers


@pytest.mark.parametrize("model", MODELS)
def test_a_word_scores_as_its_nearest_sense(runs, model):
    run = load_run(runs[model])
    senses, ids = run.model.senses, run.lexicon.ids
    assert len(senses.of_word[ids["bass"]]) == 2
    assert len(senses.of_word[ids["swim"]]) == (model == "supersense")
    for query in ("one blue boat", "one white boat"):
        cosines = senses.vectors @ run.model.reader.predict([query]).vector[0].detach().cpu().numpy()
        answers = reverse.ReverseDictionary(runs[model]).lookup(query, k=100)
        expected = np.array([cosines[senses.of_word[ids[answer.word]]].max(initial=-1) for answer in answers])
        assert len(answers) == len(ids)
        assert [answer.score for answer in answers] == pytest.approx(expected - expected.mean(), abs=1e-4)


def test_senses_of_one_lexname_are_one_group(wordnet_tables, one_step):
    apart = one_step(wordnet_tables, "supersense")
    together = one_step(reworded(wordnet_tables, "noun.hat", "noun.fish"), "supersense")
    assert len(apart) - 1 == len(together) == len(wordnet_tables["words"])


def test_the_commoner_word_of_a_synset_comes_first(runs, tmp_path):
    (tmp_path / "q.tsv").write_text("word\tquery\nredfin\ta red boat\n")
    words = [answer.word for answer in reverse.ReverseDictionary(runs["ms-lstm"]).lookup("a red boat", k=100)]
    report = reverse.evaluate(runs["ms-lstm"], queries=tmp_path / "q.tsv", candidates="all")
    assert report["sets"]["q"]["median_rank"] == words.index("redfin") == words.index("rufen") - 1


@pytest.mark.parametrize("model", MODELS)
def test_no_held_out_gloss_shapes_a_vector(wordnet_tables, one_step, model):
    """`rufen` is unseen and `yemip` is dev, each with a synonym in training. `gifen`'s gloss is a query."""
    asked = pd.DataFrame(
        {"test_set": ["description"], "word": "fish", "query": "a green fish", "source": "x"}
    )
    tables = changed = wordnet_tables | {"queries": pd.concat([wordnet_tables["queries"], asked])}
    for gloss in ("a red fish", "a yellow bird", "a green fish"):
        changed = reworded(changed, gloss, f"{gloss} that is any white hat")
    vectors = one_step(tables, model)
    np.testing.assert_array_equal(one_step(changed, model), vectors)
    other = one_step(reworded(tables, "a pink tree", "a pink tree that is any white hat"), model)
    assert np.array_equal(other, vectors) == (model == "supersense")


def test_no_model_trains_on_a_synonyms_copy_of_a_held_out_gloss(runs, wordnet_dataset):
    rows = wordnet_dataset.table("definitions").query("word != 'swim'")
    assert rows.query("split == 'withheld'")["word"].tolist() == ["canary", "redfin"]
    assert load_run(runs["supersense"]).manifest["training"]["pairs"] == (rows["split"] == "train").sum()


def test_a_dataset_of_format_2_is_protected_when_it_is_trained_on(runs, wordnet_dataset, small, tmp_path):
    old = shutil.copytree(wordnet_dataset.path, tmp_path / "old")
    without_withheld(old, 2)
    run = reverse.train(old, tmp_path / "run", **small | {"model": "supersense"}, epochs=1)
    pairs = [load_run(own).manifest["training"]["pairs"] for own in (run, runs["supersense"])]
    assert pairs[0] == pairs[1]
    words = lexkit.load(old).table("definitions")["word"]
    assert set(words[load_run(run).glosses.unseen]) & {"canary", "redfin"} == {"redfin"}


def test_synset_vectors_follow_the_seed_and_are_cached(wordnet_tables, one_step, monkeypatch, tmp_path):
    first = one_step(wordnet_tables, "ms-lstm")
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path))
    np.testing.assert_array_equal(one_step(wordnet_tables, "ms-lstm"), first)
    assert not np.array_equal(one_step(wordnet_tables, "ms-lstm", seed=1), first)
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    np.testing.assert_array_equal(one_step(wordnet_tables, "ms-lstm"), first)


def test_walks_follow_links_and_shared_terms_by_tf_idf():
    links = sparse.csr_array(([1.0, 1.0], ([0, 1], [1, 0])), (4, 4))
    terms = [["a", "x", "x", "y", "own"], ["a", "y"], ["a", "x", "y"], ["a"]]
    x, y = 2 * np.log(4 / 2), np.log(4 / 3)
    expected = [
        [0, 0.5, 0, 0, 0.5 * x / (x + y), 0.5 * y / (x + y)],
        [0.5, 0, 0, 0, 0, 0.5],
        [0, 0, 0, 0, x / (x + 2 * y), 2 * y / (x + 2 * y)],
        [0, 0, 0, 1, 0, 0],
        [2 / 3, 0, 1 / 3, 0, 0, 0],
        [1 / 3, 1 / 3, 1 / 3, 0, 0, 0],
    ]
    chances = _transitions(links, terms)
    np.testing.assert_allclose(chances.toarray(), expected)
    walks, steps = np.vstack([_walks(chances, 4, seed) for seed in range(50)]), np.zeros((6, 6))
    np.add.at(steps, (walks[:, :-1], walks[:, 1:]), 1)
    np.testing.assert_allclose(steps / steps.sum(1, keepdims=True), expected, atol=0.03)


@pytest.mark.parametrize("model", MODELS)
def test_a_wordnet_needs_no_relations(wordnet_tables, one_step, model):
    del wordnet_tables["relations"]
    vectors = one_step(wordnet_tables, model)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_a_dataset_with_no_wordnet_is_refused(dataset, tmp_path, model):
    with pytest.raises(InputError, match=f"{model} needs a wordnet, and .* has no senses"):
        reverse.train(dataset, tmp_path / "run", model=model)
    assert not (tmp_path / "run.partial").exists()
