"""The `transformers` package is the oracle of lexkit's own BERT."""

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, BertConfig, BertForMaskedLM, DistilBertConfig

from lexkit import SourceError
from lexkit_model.encoder import Transformer, _transformer

TEXTS = ["red fish", "blue tree"]


@pytest.fixture(autouse=True)
def in_float32(monkeypatch):
    monkeypatch.setattr(_transformer, "fast_dtype", lambda: torch.float32)


def save(network, encoder, folder):
    torch.manual_seed(0)
    for weights in network.parameters():
        weights.data.normal_(0, 0.3)
    network.eval().save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
    return AutoTokenizer.from_pretrained(encoder)(TEXTS, return_tensors="pt")["input_ids"]


def test_bert_gives_the_same_logits_fetched_and_saved(encoder, tmp_path):
    oracle = BertForMaskedLM(BertConfig.from_pretrained(encoder, num_hidden_layers=2))
    ids = save(oracle, encoder, tmp_path / "hub")
    fetched = Transformer.pretrained(tmp_path / "hub", masked=True)
    fetched.save(tmp_path / "run")
    for model in (
        fetched,
        Transformer.saved(tmp_path / "run"),
        Transformer.pretrained(tmp_path / "run", masked=True),
    ):
        torch.testing.assert_close(model.fill(model.states(model.tokens(TEXTS, 9))), oracle(ids).logits)


def test_another_architecture_survives_saving(encoder, tmp_path):
    oracle = AutoModel.from_config(
        DistilBertConfig(vocab_size=99, dim=16, hidden_dim=16, n_layers=1, n_heads=2)
    )
    ids = save(oracle, encoder, tmp_path / "hub")
    Transformer.pretrained(tmp_path / "hub").save(tmp_path / "run")
    model = Transformer.saved(tmp_path / "run")
    torch.testing.assert_close(model.states(model.tokens(TEXTS, 9)), oracle(ids).last_hidden_state)
    assert model.config["hidden_size"] == 16


def test_texts_read_together_do_not_see_each_other(encoder):
    model = Transformer.pretrained(encoder)
    tokens = model.tokens(["red", "a blue fish", "red tree"], 9)
    torch.testing.assert_close(model.ragged_states(tokens), [model.states([own])[0] for own in tokens])


def test_a_long_text_is_cut_and_keeps_its_end_mark(encoder):
    model = Transformer.pretrained(encoder)
    assert model.tokens(["red fish blue tree"], 4) == model.tokens(["red fish"], 4)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(SourceError, match="could not be loaded"):
        Transformer.pretrained(tmp_path)
