"""Requests for opposites, and sentences with a blank."""

import shutil

import onnx
import pandas as pd
import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from lexkit import InputError, Language
from lexkit_model import reverse
from lexkit_model.encoder import Graph
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import Scope
from lexkit_model.reverse.fused import _retriever
from lexkit_model.reverse.fused._kinds import recognise
from tiny_encoder import write_encoder

ENGLISH = Language.of("en")


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("opposite of generous", "generous"),
        ("What’s the OPPOSITE of 'generous'?", "generous"),
        ("I need a word that means the opposite of a coward", "coward"),
        ("antonyms for slow down", "slow down"),
        ("antonym: increase", "increase"),
        ("generous antonym", "generous"),
        ("singular's opposite", "singular"),
        ("the reverse of lock", "lock"),
        ("opposite of sharp (of a knife)", "sharp"),
        ("opposite of credit in accounting", "credit"),
        ("flat and level, opposite of vertical", "vertical"),
        ("the opposite of brave is ___", "brave"),
        ("not very brave", "brave"),
    ],
)
def test_an_opposite_is_asked_for_in_many_ways(query, term):
    request = recognise(query, ENGLISH)
    assert (request.kind, request.term) == ("opposite", term)


@pytest.mark.parametrize("blank", ["___", "_", "_ _ _", "____s", "[blank]", "(BLANK)", "...", "…", "[...]"])
def test_a_blank_is_written_in_many_ways(blank):
    assert recognise(f"she blew out the {blank} on her cake", ENGLISH).sentence == (
        "she blew out the ",
        " on her cake.",
    )


@pytest.mark.parametrize(
    "query",
    [
        "contrary to the law",
        "the reverse of a coin",
        "a French (?) pastry",
        "the side that is opposite to the wind",
        "directly opposite",
        "a word with the opposite meaning",
        "not able to be seen",
        "that thing... for opening bottles",
        "that thing ... you know ... for bottles",
        "a pet, spelt c_t",
        "ice_cream",
    ],
)
def test_a_description_is_not_mistaken_for_either(query):
    assert recognise(query, ENGLISH).kind == ""


def write_masked_lm(folder, following):
    """It knows that each word comes, in the plural, after another, which no definition says."""
    write_encoder(folder, [*following, *(f"{word}s" for word in following), "after", "."])
    tokenizer = BertTokenizer.from_pretrained(folder)
    sizes = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    model = BertForMaskedLM(BertConfig.from_pretrained(folder, **sizes))
    asked = torch.tensor(tokenizer([f"[MASK] after {word}." for word in following])["input_ids"])
    answers = torch.tensor(tokenizer.convert_tokens_to_ids([f"{word}s" for word in following.values()]))
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(100):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(asked).logits[:, 1], answers).backward()
        optimizer.step()
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def toy(wordnet_dataset, make_dataset, tiny, tmp_path_factory):
    """Return a run, and the opposites and followers of the words that it has not learnt from."""
    tables = {name: wordnet_dataset.table(name) for name in wordnet_dataset.tables}
    words = tables["senses"].query("word == synset and word != 'fish'")["word"].tolist()
    opposites = dict(zip(words, words[::-1], strict=True))
    following = dict(zip(words, words[7:] + words[:7], strict=True))
    pairs = {"synset": words, "target": words[::-1], "word": words, "target_word": words[::-1]}
    tables["relations"] = pd.DataFrame(pairs).assign(relation="antonym")[1::2]
    listed = pd.DataFrame({"word": words, "antonym": words[::-1], "source": "model-written"})
    tables["antonyms"] = listed[::2]
    tables["inflections"] = pd.DataFrame({"form": [f"{w}s" for w in words], "pos": "noun", "lemma": words})
    dev = [(opposites[word], f"opposite of {word}") for word in words[:28]]
    dev += [(following[word], f"___ after {word}") for word in words[:28]]
    dev = pd.DataFrame(dev, columns=["word", "query"]).assign(test_set="dev", source="model-written")
    tables["queries"] = pd.concat([tables["queries"], dev])
    folder = tmp_path_factory.mktemp("kinds")
    settings = tiny | {"masked_lm": write_masked_lm(folder / "lm", following), "reranker": tiny["encoder"]}
    run = reverse.train(make_dataset(tables), folder / "run", **settings)
    return run, {word: (opposites[word], following[word]) for word in words[28:]}


def holding(answer):
    return {reason.part for reason in answer.reasons if reason.holds and reason.score > 0}


def test_the_antonym_comes_first_and_only_it_is_called_one(toy):
    dictionary = reverse.ReverseDictionary(toy[0])
    for word, (opposite, _) in toy[1].items():
        first, *others = dictionary.lookup(f"antonym for {word}")
        assert first.word == opposite and "antonym" in holding(first)
        assert not any("antonym" in holding(other) for other in others)


def test_a_blank_is_filled_with_the_lemma_of_the_expected_form(toy):
    dictionary = reverse.ReverseDictionary(toy[0])
    for word, (_, follower) in toy[1].items():
        first = dictionary.lookup(f"[blank] after {word}")[0]
        assert first.word == follower and "blank" in holding(first)
    assert len(dictionary.lookup("x " * 240 + "___ " + "y " * 240)) == 10


def test_only_descriptions_get_the_second_stage_and_only_the_kinds_their_parts(toy):
    dictionary = reverse.ReverseDictionary(toy[0])

    def parts(query):
        special = {"rerank", "antonym", "opposite", "blank"}
        return special.intersection(reason.part for reason in dictionary.lookup(query)[0].reasons)

    assert parts("a red fish") == {"rerank"}
    assert parts("a red ___") == {"blank"}
    assert parts("opposite of rufen") == parts("opposite of xqzjkw") == {"antonym", "opposite"}


def test_gibberish_is_a_poor_match_in_both_kinds(toy):
    dictionary = reverse.ReverseDictionary(toy[0])
    assert all(map(reverse.are_poor, dictionary.lookup(["an antonym for xqzjkw", "xqzjkw ___ wkjzqx"])))
    assert not any(map(reverse.are_poor, dictionary.lookup(["opposite of rufen", "a red ___", "the ___"])))


def test_filters_hold_for_both_kinds(toy):
    for query in ("opposite of rufen", "___ after rufen"):
        answers = reverse.ReverseDictionary(toy[0]).lookup(query, pattern="gi*")
        assert len(answers) == 6 and all(answer.word.startswith("gi") for answer in answers)


def test_a_run_that_has_learnt_neither_kind_takes_them_for_descriptions(fused):
    assert reverse.ReverseDictionary(fused).lookup("a red ___ tree")[0].word == "rutal"
    assert not (fused / "masked-lm").exists()


def test_tied_embeddings_are_stored_once(toy):
    folder = toy[0] / "masked-lm"
    vocabulary = Graph.load(folder).tokenizer.get_vocab_size()
    weights = onnx.load(folder / "model.onnx").graph.initializer
    assert sum(len(own.dims) == 2 and vocabulary in own.dims for own in weights) == 1


def test_the_masked_language_model_is_opened_only_for_a_query_that_needs_it(toy, tmp_path):
    (shutil.copytree(toy[0], tmp_path / "run") / "masked-lm" / "model.onnx").write_bytes(b"cut")
    dictionary = reverse.ReverseDictionary(tmp_path / "run")
    assert dictionary.lookup("a red tree")[0].word == "rutal"
    with pytest.raises(InputError, match="damaged"):
        dictionary.lookup("a red ___")


def test_an_idiom_keeps_a_place_in_a_full_shortlist(tables, make_dataset, tiny, tmp_path, monkeypatch):
    rows = tables["definitions"]
    rows["usage"] = rows["word"].map({"wonus": "idiomatic"})
    run = reverse.train(make_dataset(tables), tmp_path / "run", **tiny | {"epochs": 1})
    monkeypatch.setattr(_retriever, "_SHORTLIST", dict.fromkeys(_retriever._SHORTLIST, 2))
    loaded = load_run(run)
    shortlist = loaded.model.search(Scope.ALL)(["a red fish"])[0].word_ids
    assert loaded.lexicon.ids["wonus"] in shortlist and len(shortlist) < 10
