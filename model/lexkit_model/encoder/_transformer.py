"""Hugging Face models.

Importing `transformers` takes longer than all the rest of a lookup. So it only fetches a BERT model, which is
then saved and run here. Any other architecture goes through it always.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from lexkit import SourceError
from lexkit.store import Json, write_json
from lexkit_model.tensors import device, fast_dtype


@dataclass(frozen=True)
class Transformer:
    config: Json
    tokenizer: Tokenizer
    weights: dict[str, Tensor]
    network: Any = None  # the module of `transformers` that owns the weights, if it has loaded them

    @classmethod
    def pretrained(cls, name: str | Path, *, masked: bool = False, layers: int = 0) -> Self:
        """Load from the hub or a folder: `masked` with the head for masks, and only the first `layers`."""
        from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer, logging

        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            config = AutoConfig.from_pretrained(name)
            config.num_hidden_layers = min(config.num_hidden_layers, layers or config.num_hidden_layers)
            kind = AutoModelForMaskedLM if masked else AutoModel
            network = kind.from_pretrained(name, config=config, dtype=fast_dtype()).to(device()).eval()
            tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        except (OSError, ValueError) as error:
            raise SourceError(
                f"The model {name} could not be loaded: {str(error).splitlines()[0]}\n"
                "Give the name of a model on huggingface.co, or a folder that holds one."
            ) from None
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # The pooler is not used, and is drawn at random where a checkpoint lacks it.
        weights = {
            key.removeprefix("bert."): tensor
            for key, tensor in network.named_parameters()
            if "pooler" not in key
        }
        # Some architectures save these two under other names.
        sizes = {key: getattr(config, key) for key in ("hidden_size", "num_hidden_layers")}
        return cls(config.to_diff_dict() | sizes, tokenizer, weights, network)

    @classmethod
    def saved(cls, folder: Path) -> Self:
        if not _is_bert(config := json.loads((folder / "config.json").read_bytes())):
            return cls.pretrained(folder)
        weights = {
            key: tensor.to(device(), fast_dtype())
            for key, tensor in load_file(folder / "model.safetensors").items()
        }
        return cls(config, Tokenizer.from_file(str(folder / "tokenizer.json")), weights)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        write_json(folder / "config.json", self.config)
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        # Without this, `transformers` would guess the kind of tokenizer from the architecture.
        write_json(folder / "tokenizer_config.json", {"tokenizer_class": "TokenizersBackend"})
        save_file(
            {key: tensor.detach().cpu().contiguous() for key, tensor in self.weights.items()},
            folder / "model.safetensors",
        )

    @property
    def is_bert(self) -> bool:
        return _is_bert(self.config)

    @property
    def size(self) -> int:
        """The number of weights that each token is multiplied by."""
        return sum(tensor.numel() for key, tensor in self.weights.items() if "embed" not in key)

    @contextmanager
    def upper_half_learning(self) -> Iterator[torch.nn.Module]:
        """Let the head and the upper layers learn, in float32, where small steps do not vanish."""
        for name, weights in self.weights.items():
            layer = re.search(r"\.(\d+)\.", name)
            upper = (
                int(layer[1]) >= self.config["num_hidden_layers"] // 2 if layer else name.startswith("cls")
            )
            if weights.requires_grad_(upper).requires_grad:
                weights.data = weights.data.float()
        yield self.network
        self.network.to(fast_dtype())

    def tokens(self, texts: Sequence[str], limit: int) -> list[list[int]]:
        """Return at most `limit` tokens for each text. The mark that ends a text stays."""
        tokens = (encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts)))
        return [ids if len(ids) <= limit else [*ids[: limit - 1], ids[-1]] for ids in tokens]

    def states(self, tokens: list[list[int]]) -> Tensor:
        """Return the last layer [texts, tokens, width] for texts of one length."""
        ids = torch.tensor(tokens, device=device())
        states: Tensor = self._bert(ids) if self.is_bert else self.network(input_ids=ids).last_hidden_state
        return states

    def ragged_states(self, tokens: list[list[int]]) -> list[Tensor]:
        """Return [tokens, width] for each of a few texts of any lengths. BERT reads its weights only once."""
        if not self.is_bert or len(tokens) < 2:
            return [self.states([own])[0] for own in tokens]
        rows = [(token, place, text) for text, own in enumerate(tokens) for place, token in enumerate(own)]
        ids, places, texts = torch.tensor(rows, device=device()).T
        states = self._bert(ids[None], places, apart=texts != texts[:, None])
        return list(torch.split(states[0], list(map(len, tokens))))

    def fill(self, states: Tensor) -> Tensor:
        """Return BERT's logits [..., vocabulary] for the states of masks."""
        head = "cls.predictions"
        states = self._norm(F.gelu(self._linear(states, f"{head}.transform.dense")), f"{head}.transform")
        return F.linear(
            states, self.weights["embeddings.word_embeddings.weight"], self.weights[f"{head}.bias"]
        )

    def _bert(self, ids: Tensor, places: Tensor | None = None, apart: Tensor | None = None) -> Tensor:
        """Tokens that are `apart` [tokens, tokens] do not attend to each other."""
        word, position, kind = (
            self.weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        x = self._norm(
            word[ids] + position[slice(ids.shape[1]) if places is None else places] + kind[0], "embeddings"
        )
        for index in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            query, key, value = (  # each [texts, heads, tokens, width / heads]
                self._linear(x, f"{layer}.attention.self.{role}")
                .view(*ids.shape, self.config["num_attention_heads"], -1)
                .transpose(1, 2)
                for role in ("query", "key", "value")
            )
            if apart is None:
                attended = (query @ key.mT * query.shape[3] ** -0.5).softmax(3) @ value
            else:
                attended = F.scaled_dot_product_attention(query, key, value, ~apart)
            attended = self._linear(attended.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense")
            x = self._norm(x + attended, f"{layer}.attention.output")
            wide = F.gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._norm(x + self._linear(wide, f"{layer}.output.dense"), f"{layer}.output")
        return x

    def _linear(self, x: Tensor, name: str) -> Tensor:
        # On a CPU, adding the bias afterwards is quicker than letting the product do it.
        product = F.linear(x, self.weights[f"{name}.weight"])
        return product.add_(self.weights[f"{name}.bias"])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return F.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_eps"])


def _is_bert(config: Json) -> bool:
    return bool(config["model_type"] == "bert" and config["hidden_act"] == "gelu")
