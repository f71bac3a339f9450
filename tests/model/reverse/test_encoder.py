"""sentence-transformers is the oracle of an exported encoder."""

import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
from transformers import AutoModel, AutoTokenizer, DistilBertConfig, ModernBertConfig

from lexkit import SourceError
from lexkit_model import reverse
from lexkit_model.encoder import token_ids
from lexkit_model.encoder._exports import open_encoder

TEXTS = ["red fish", "a blue tree that is not a stone"]
SIZES = {
    "vocab_size": 99,
    "pad_token_id": 0,
    "num_hidden_layers": 2,
    "hidden_size": 16,
    "num_attention_heads": 2,
}


def saved(config, encoder, folder):
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
    return str(folder)


def test_a_models_pooling_dense_layer_and_prefix_are_used(encoder, tmp_path):
    torch.manual_seed(0)
    modules = [Transformer(encoder), Pooling(32, "max"), Dense(32, 8)]
    oracle = SentenceTransformer(modules=modules, prompts={"query": "pink hat "}, device="cpu")
    oracle.save(str(tmp_path), create_model_card=False)
    vectors = open_encoder(tmp_path)(TEXTS)
    right, unprefixed = (
        oracle.encode(TEXTS, prompt=prompt, normalize_embeddings=True) for prompt in ("pink hat ", "")
    )
    assert np.vecdot(vectors, right).min() > 0.999 > np.vecdot(vectors, unprefixed).min()


@pytest.mark.parametrize(
    "config", [DistilBertConfig(**SIZES, hidden_dim=16), ModernBertConfig(**SIZES, intermediate_size=16)]
)
def test_a_run_with_a_cut_encoder_of_another_architecture_opens(config, dataset, tiny, tmp_path):
    folder = saved(config, tiny["encoder"], tmp_path / "encoder")
    run = reverse.train(
        dataset, tmp_path / "run", **tiny | {"encoder": folder, "epochs": 1}, encoder_layers=1
    )
    assert len(reverse.ReverseDictionary(run).lookup("a red tree")) == 10
    assert (run / "encoder" / "model.onnx").stat().st_size < len(open_encoder(folder).graph.model)


def test_a_checkpoint_that_lacks_weights_is_refused(encoder, tmp_path):
    file = shutil.copytree(encoder, tmp_path / "encoder") / "model.safetensors"
    save_file({name: weights for name, weights in load_file(file).items() if "query" not in name}, file)
    with pytest.raises(SourceError, match=r"lack 2 of its weights, such as .*query"):
        open_encoder(file.parent)


def test_a_runs_encoder_serves_another_run(fused, dataset, tiny, tmp_path):
    run = reverse.train(dataset, tmp_path / "run", **tiny | {"encoder": fused / "encoder"}, tuning_pairs=5)
    assert reverse.evaluate(run) == reverse.evaluate(fused)


def test_a_long_text_is_truncated_and_keeps_its_end_mark(encoder):
    graph = open_encoder(encoder).graph
    assert token_ids(graph.tokenizer, ["red fish blue tree"], 4) == token_ids(
        graph.tokenizer, ["red fish"], 4
    )


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(SourceError, match="could not be loaded"):
        open_encoder(tmp_path)
