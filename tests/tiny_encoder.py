"""A real transformer folder with one small layer of random weights."""

import string

import torch
from transformers import BertConfig, BertModel, BertTokenizer


def write_encoder(folder, words, endings=()):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *string.ascii_lowercase]
    pieces += [f"##{piece}" for piece in [*endings, *string.ascii_lowercase]]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(dict.fromkeys(pieces))}).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)
