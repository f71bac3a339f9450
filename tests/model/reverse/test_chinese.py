"""The same trainer on a model-written Chinese toy language, whose words are a colour and a thing."""

import itertools

import pandas as pd
import pytest
from transformers import BertConfig, BertForMaskedLM, BertModel, BertTokenizer

from lexkit_model import reverse
from lexkit_model.reverse._models import model_settings
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import Scope
from lexkit_model.reverse.fused import _retriever

COLOURS, THINGS = "红蓝绿黄黑白", "鱼树鸟船帽伞"
WORDS = list(map("".join, itertools.product(COLOURS, THINGS)))
TEMPLATES = ["{}色的{}。", "一种{1}，是{0}色的。", "颜色很{}的那种{}。"]


@pytest.fixture(scope="module")
def chinese(make_dataset):
    def table(rows, *columns):
        return pd.DataFrame(rows, columns=["word", *columns]).assign(source="model-written")

    codes = {word: f"A{'abcdef'[THINGS.index(word[1])]}0{COLOURS.index(word[0])}A" for word in WORDS}
    levels = [(word, codes[word][:end], level) for word in WORDS for level, end in enumerate((1, 2, 4, 5), 1)]
    tables = {
        "words": table([(word, 3.0, True) for word in WORDS], "zipf", "benchmark"),
        "definitions": table(
            [(word, template.format(*word), "train") for word in WORDS for template in TEMPLATES],
            "definition",
            "split",
        ),
        "queries": table(
            [(word, "这种{1}是{0}色的。".format(*word), "question") for word in WORDS], "query", "test_set"
        ),
        "pos": table([(word, "名") for word in WORDS], "label"),
        "categories": table(levels, "label", "level"),
    }
    return make_dataset(tables, "zh")


@pytest.fixture(scope="module", params=["bilstm", "fused"])
def trained(request, chinese, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chinese")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *COLOURS, *THINGS]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    BertModel(BertConfig.from_pretrained(encoder)).save_pretrained(folder)
    settings = {
        "encoder": str(folder),
        "speller": "",
        "hidden": 32,
        "batch_size": 16,
        "learning_rate": 0.01,
    }
    return reverse.train(chinese, folder / "run", model=request.param, **settings, epochs=20, tuning_pairs=30)


def test_it_learns_and_reports_the_papers_chinese_figures(trained):
    report = reverse.evaluate(trained)
    assert report["sets"]["question"]["acc1"] > 0.8
    assert report["paper"]["question"]["acc1"] == 0.5


def test_cilin_is_one_channel_with_a_weight_for_each_level(trained):
    channels = {
        channel.table: (channel, labels) for channel, labels in load_run(trained).lexicon.channels.items()
    }
    assert list(channels) == ["pos", "categories"]
    channel, labels = channels["categories"]
    weights = dict(zip(labels.labels, channel.weight * labels.matrix.toarray().max(0), strict=True))
    assert [weights[code] for code in ("A", "Aa", "Aa00", "Aa00A")] == pytest.approx(
        [0.6**k / 3 for k in range(4)]
    )


def test_traditional_script_finds_the_same_words(trained):
    dictionary = reverse.ReverseDictionary(trained)
    answers = dictionary.lookup("一種魚，是紅色的。", pos="名詞", pattern="？魚")
    assert answers == dictionary.lookup("一种鱼，是红色的。", pos="名", pattern="?鱼")
    assert answers[0].word == "红鱼"


def test_the_bilstm_has_the_papers_size_in_each_language():
    assert [model_settings(language, model="bilstm").hidden for language in ("en", "zh")] == [300, 200]


@pytest.fixture(scope="module")
def with_cloze(chinese, encoder, tmp_path_factory):
    """Its masked language model guesses 蓝 and 船 whatever it reads, and does not know 伞."""
    folder = tmp_path_factory.mktemp("cloze")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *COLOURS, *THINGS[:-1]]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    model = BertForMaskedLM(BertConfig.from_pretrained(encoder, vocab_size=len(pieces)))
    model.cls.predictions.bias.data[[pieces.index(piece) for piece in ("蓝", "船", "[UNK]")]] = 8
    model.save_pretrained(folder)
    settings = {"encoder": str(folder), "reranker": str(folder), "hidden": 8, "tuning_pairs": 0}
    return reverse.train(chinese, folder / "run", **settings, epochs=1)


def test_the_second_stage_favours_the_characters_that_it_guesses(with_cloze):
    answers = reverse.ReverseDictionary(with_cloze).lookup("一种东西[MASK]{}" * 50, k=len(WORDS))
    reasons = {a.word: reason for a in answers for reason in a.reasons if reason.part == "speller"}
    scores = [reasons[word].score for word in ("蓝船", "蓝鱼", "红鱼", "红伞")]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("glosses", [True, False])
def test_the_second_stage_needs_chinese_but_no_glosses(with_cloze, glosses):
    search = load_run(with_cloze).model.search(Scope.BENCHMARK, glosses=glosses)
    chinese, english = (found.reranked() for found in search(["红色的东西", "a red thing"]))
    assert "speller" in chinese.parts and "speller" not in english.parts
    assert chinese.true_of["speller"].tolist() == [sorted(WORDS).index("蓝船")]


def test_the_second_stage_takes_a_search_that_finds_nothing(with_cloze):
    assert reverse.ReverseDictionary(with_cloze).lookup("红鱼", pattern="红鱼") == []


def test_the_second_stage_adds_its_guesses_to_the_shortlist(with_cloze, monkeypatch):
    """Each source proposes one word, so that the shortlist leaves out most, as a real one does."""
    monkeypatch.setattr(_retriever, "_SHORTLIST", dict.fromkeys(_retriever._SHORTLIST, 1))
    monkeypatch.setattr(_retriever, "WORST_RANK", 1)
    run = load_run(with_cloze)
    first = run.model.search(Scope.BENCHMARK)(["红色的鱼。"])[0]
    assert run.lexicon.ids["蓝船"] in set(first.reranked().word_ids) - set(first.word_ids)
