import json

import numpy as np
import pandas as pd
import pytest

from lexkit import InputError
from lexkit_model import reverse
from lexkit_model.reverse._evaluate import difference


@pytest.fixture(scope="module")
def untrained(dataset, small, tmp_path_factory):
    return reverse.train(dataset, tmp_path_factory.mktemp("untrained") / "run", **small, steps=1)


@pytest.fixture
def definitions(dataset, tmp_path):
    dataset.table("definitions").rename(columns={"definition": "query"}).to_csv(tmp_path / "all.csv")
    return tmp_path / "all.csv"


@pytest.mark.parametrize("model", ["bow", "rnn", "rdweci"])
def test_a_baseline_learns(dataset, small, tmp_path, model):
    run = reverse.train(dataset, tmp_path / "run", **small | {"model": model}, epochs=15)
    assert reverse.evaluate(run)["sets"]["seen"]["acc10"] >= 0.9
    assert len(reverse.ReverseDictionary(run).lookup("a red tree")) == 10


@pytest.mark.parametrize(
    ("prior", "fits"),
    [
        ("initial", lambda word, target: word[0] == target[0]),
        ("length", lambda word, target: len(word) == len(target)),
        ("pos", lambda word, target: (word == "swim") == (target == "swim")),
    ],
)
def test_a_prior_drops_the_answers_that_do_not_fit(untrained, tmp_path, prior, fits):
    dictionary = reverse.ReverseDictionary(untrained)
    for target in ("swim", "wozed", "fish"):
        answers = [
            answer.word for answer in dictionary.lookup("a green hat", k=100) if fits(answer.word, target)
        ]
        (tmp_path / "q.tsv").write_text(f"word\tquery\n{target}\ta green hat\n")
        report = reverse.evaluate(untrained, queries=tmp_path / "q.tsv", candidates="all", prior=prior)
        assert report["sets"]["q"]["median_rank"] == answers.index(target)


def test_a_prior_has_the_papers_figures_and_leaves_the_runs_report(cli, run):
    report = reverse.evaluate(run)
    assert ".62/.90/.97" in cli("eval", run, "--prior", "initial").stdout
    assert json.loads((run / "report.json").read_text()) == report


def test_compare_tells_a_real_difference_from_none(cli, run, untrained, definitions):
    arguments = ["compare", untrained, run, untrained, "--queries", definitions]
    first, better, same = json.loads(cli(*arguments, "--json").stdout)["sets"]["all"]
    assert (better["verdict"], same["verdict"]) == ("better", "no clear difference")
    assert better["changes"]["acc1"]["mean"] == pytest.approx(better["acc1"] - first["acc1"])
    assert better.items() >= reverse.evaluate(run, queries=definitions)["sets"]["all"].items()
    assert "worse" in cli("compare", run, untrained, "--queries", definitions).stdout


def test_compare_leaves_out_sets_that_differ(run, tables, make_dataset, small, tmp_path):
    queries = tables["queries"]
    tables["queries"] = pd.concat([queries, queries.tail(1).assign(test_set="description")])
    other = reverse.train(make_dataset(tables), tmp_path / "run", **small, steps=1)
    report = reverse.compare([run, other])
    assert list(report["sets"]) == ["seen", "unseen"] and "description is left out" in report["notes"][-1]
    assert report["sets"]["seen"][1]["verdict"] == "too few queries"
    with pytest.raises(InputError, match="at least two"):
        reverse.compare([run])


def test_equal_models_are_seldom_called_different(monkeypatch):
    monkeypatch.setattr("lexkit_model.reverse._evaluate._RESAMPLES", 200)
    rng = np.random.default_rng(0)
    verdicts = [difference(*rng.geometric(0.2, (2, 200)) - 1)["verdict"] for _ in range(100)]
    assert 88 <= verdicts.count("no clear difference") < 100
