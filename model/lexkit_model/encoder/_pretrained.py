"""Hugging Face models: loading them, letting them learn, and exporting them to ONNX."""

import hashlib
import logging
import re
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from onnxruntime.quantization import quantize_dynamic
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from torch import Tensor, nn

from lexkit import SourceError
from lexkit.store._manifest import Json, digest
from lexkit.store._places import StrPath
from lexkit_model.arrays import unit
from lexkit_model.encoder._encoder import Encoder, Graph

PROBES = ("a small tree", "water that falls from the clouds in drops, and makes the roads wet")
AGREEMENT = 0.95  # the least cosine of an export's vectors and the model's own
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")


class Pretrained(nn.Module):
    """A model with its own pooling, dense layers and prefix, and only its first `layers` if given."""

    def __init__(self, name: StrPath, layers: int = 0, prefix: str = "") -> None:
        super().__init__()
        self.name = str(name)
        with loading(self.name):
            self.model = _cache_first(
                SentenceTransformer,
                self.name,
                ["modules.json", *_TOKENIZER_FILES],
                device="cpu",
                model_kwargs={"dtype": torch.float32},
            )
            network: Any = self.model.transformers_model
            if network is None:
                raise ValueError("it holds no transformer")
            checked(type(network), network.name_or_path)
            if self.model.tokenizer.pad_token is None:  # Nothing is padded, but the library asks for one.
                self.model.tokenizer.pad_token_id = 0
            self.tokenizer = plain_tokenizer(self.model.tokenizer)
        prompts = self.model.prompts
        # Queries, definitions and words share one space, and models ask for the query's prefix then.
        self.prefix = prefix or prompts.get(self.model.default_prompt_name or "query") or ""
        if 0 < layers < network.config.num_hidden_layers:
            _truncate(network, layers)
        self.layers: int = network.config.num_hidden_layers
        self.eval()

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Map [texts, tokens] to [texts, width] and [texts, tokens, width]."""
        found = self.model(
            {"input_ids": ids, "attention_mask": torch.ones_like(ids) if mask is None else mask}
        )
        return found["sentence_embedding"], found["token_embeddings"]

    def export(self, quantised: bool = True) -> Encoder:
        """Weights become bytes, unless the model cannot bear it. An export that is wrong is refused."""
        self.cpu().eval()
        with loading(self.name):
            expected = unit(
                np.asarray(
                    self.model.encode(list(PROBES), batch_size=1, prompt=self.prefix, show_progress_bar=False)
                )
            )
            about = {"width": expected.shape[1], "prefix": self.prefix}
            for in_bytes in (quantised, False):
                encoder = Encoder(exported(self, self.tokenizer, ["sentence", "tokens"], about, in_bytes))
                if np.vecdot(encoder(PROBES), expected).min() >= AGREEMENT:
                    return encoder
            raise ValueError("ONNX Runtime gives other vectors for it than sentence-transformers does")


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Keep the libraries quiet, and turn whatever they raise into one message."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise SourceError(
            f"The model {name} could not be loaded: {cause}.\n"
            "Give the name of a text encoder on huggingface.co, or a folder that holds one."
        ) from None


def checked(kind: Any, name: str) -> Any:
    """Load a network, but not if any weight that it uses would be drawn at random."""
    network, report = _cache_first(
        kind.from_pretrained, name, ["config.json"], dtype=torch.float32, output_loading_info=True
    )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ValueError(f"its files lack {len(missing)} of its weights, such as {missing[0]}")
    return network.eval()


def load_tokenizer(name: str) -> Tokenizer:
    return plain_tokenizer(_cache_first(transformers.AutoTokenizer.from_pretrained, name, _TOKENIZER_FILES))


def _cache_first(load: Callable[..., Any], name: str, files: Sequence[str], **options: Any) -> Any:
    """Ask the Hub only for a model that is not cached whole.

    The cache must hold each of `files`, or know that the model has none. Without them a loader does not
    fail, but makes up a pooling or a vocabulary.
    """
    with suppress(OSError, TypeError, ValueError):  # which the loaders raise for other missing files
        if Path(name).is_dir() or all(try_to_load_from_cache(name, file) for file in files):
            return load(name, local_files_only=True, **options)
    return load(name, **options)


def plain_tokenizer(tokenizer: Any) -> Tokenizer:
    plain = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    plain.no_padding()
    plain.no_truncation()
    return plain


def upper_half_learns(network: nn.Module, layers: int) -> None:
    """Freeze the embeddings and the lower layers."""
    for name, weights in network.named_parameters():
        layer = re.search(r"(?:layers?|h|block)\.(\d+)\.", name)
        weights.requires_grad_(int(layer[1]) >= layers // 2 if layer else "embed" not in name)


def exported(
    network: nn.Module, tokenizer: Tokenizer, outputs: Sequence[str], about: Json, quantised: bool = True
) -> Graph:
    """The key holds the weights themselves, since a name may come to mean another model."""
    weights = hashlib.sha256()
    for name, tensor in network.named_parameters():
        if "pooler" not in name:  # It is not used, and is drawn at random where a checkpoint lacks it.
            weights.update(tensor.detach().contiguous().numpy().data)
    ids = torch.tensor([tokenizer.encode(" ".join(PROBES)).ids[:12]] * 2)
    with torch.no_grad():
        example = network(ids)[0].numpy().round(2).tobytes().hex()  # tells poolings apart
    key = digest(weights.hexdigest(), example, tokenizer.to_str(), about, quantised)
    return Graph.cached(
        key, lambda: Graph(onnx_of(network, ids, outputs, quantised), tokenizer, about | {"key": key})
    )


def onnx_of(network: nn.Module, ids: Tensor, outputs: Sequence[str], quantised: bool) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model.onnx")
        axes = {"ids": {0: "texts", 1: "tokens"}}
        # The tracing exporter takes seconds, where the newer one takes a minute.
        torch.onnx.export(
            network, (ids,), file, input_names=["ids"], output_names=outputs, dynamic_axes=axes, dynamo=False
        )
        if quantised:
            with _root_logger_silent():
                # With all eight bits, sums overflow on processors that lack VNNI.
                quantize_dynamic(file, file, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
        return file.read_bytes()


@contextmanager
def _root_logger_silent() -> Iterator[None]:
    """The quantiser gives advice through the root logger, which would also set up logging for the caller."""
    logging.root.addHandler(handler := logging.NullHandler())
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


def _truncate(network: Any, layers: int) -> None:
    stacks = [
        module
        for module in network.modules()
        if isinstance(module, nn.ModuleList) and len(module) == network.config.num_hidden_layers
    ]
    for stack in stacks:
        del stack[layers:]
    network.config.num_hidden_layers = layers
