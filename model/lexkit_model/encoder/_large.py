"""Exporting a large encoder or masked language model in bytes, in a few seconds.

ONNX Runtime's own quantiser ruins such models, because a few of their activations are a hundred times the
others. Here those are scaled down and their weights up (SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from lexkit.store._places import StrPath
from lexkit_model.arrays import unit
from lexkit_model.encoder._encoder import MAX_TOKENS, Encoder, Graph, token_ids
from lexkit_model.encoder._pretrained import (
    AGREEMENT,
    PROBES,
    Pretrained,
    checked,
    load_tokenizer,
    loading,
    onnx_of,
)

_MASKS = ("[MASK]", "<mask>")
_ORDINARY = 0.9  # This share of a layer's inputs is scaled alike.
_WEIGHT_LEVELS = 64  # With all eight bits, sums overflow on processors that lack VNNI.


def export_large(name: StrPath) -> Encoder:
    """An export that is wrong is refused."""
    model = Pretrained(name)
    with loading(model.name), torch.no_grad():
        probes = token_ids(model.tokenizer, [model.prefix + text for text in PROBES], MAX_TOKENS)
        expected = unit(np.vstack([model(torch.tensor([ids]))[0].numpy() for ids in probes]))
        exported = _onnx_in_bytes(model, model.model.transformers_model, probes, ["sentence", "tokens"])
        about = {"width": expected.shape[1], "prefix": model.prefix}
        encoder = Encoder(Graph(exported, model.tokenizer, about))
        if not np.vecdot(encoder(PROBES), expected).min() >= AGREEMENT:
            raise ValueError("its weights cannot be stored as bytes")
    return encoder


def export_masked_lm(name: str) -> Graph:
    """Its output is `logits` [texts, tokens, vocabulary], and `about` has its `mask`."""
    with loading(name):
        model, tokenizer = _Logits(checked(AutoModelForMaskedLM, name)), load_tokenizer(name)
        if not (masks := [mask for mask in _MASKS if tokenizer.token_to_id(mask) is not None]):
            raise ValueError("it has no mask token")
        probes = token_ids(tokenizer, [*PROBES, f"a small {masks[0]}."], MAX_TOKENS)
        return Graph(_onnx_in_bytes(model, model.network, probes, ["logits"]), tokenizer, {"mask": masks[0]})


class _Logits(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        self.eval()

    def forward(self, ids: Tensor) -> Tensor:
        logits: Tensor = self.network(input_ids=ids).logits
        return logits


@torch.no_grad()
def _onnx_in_bytes(
    model: nn.Module, transformer: Any, probes: Sequence[list[int]], outputs: Sequence[str]
) -> bytes:
    """Export a model, and use it up. The `probes` show which activations are large."""
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = peak.maximum(peaks.get(layer, peak))

    for layer in model.modules():
        if isinstance(layer, nn.Linear):
            layer.register_forward_pre_hook(record)
    for ids in probes:
        model(torch.tensor([ids]))
    embeddings, tied = transformer.get_input_embeddings().weight, None
    for path, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear) and layer in peaks:
            model.set_submodule(path, in_bytes := _ByteLinear(layer, peaks[layer]))
            tied = _TiedEmbedding(in_bytes) if layer.weight is embeddings else tied
    transformer.set_input_embeddings(tied or _ByteEmbedding(embeddings))
    return onnx_of(model, torch.tensor([probes[0]] * 2), outputs, quantised=False)


def _in_bytes(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1).clamp(min=1e-12) / levels
    return (rows / scales[:, None]).round_().to(torch.int8), scales


class _ByteEmbedding(nn.Module):
    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self.codes, self.scales = map(nn.Buffer, _in_bytes(weights, 127))

    def forward(self, ids: Tensor) -> Tensor:
        return self.codes[ids].float() * self.scales[ids][..., None]


class _ByteLinear(nn.Module):
    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        smoothing = peaks.clamp(min=peaks.quantile(_ORDINARY).clamp(min=1e-6)).sqrt()
        codes, scales = _in_bytes(layer.weight * smoothing, _WEIGHT_LEVELS)
        self.codes, self.scales = nn.Buffer(codes.T.contiguous()), nn.Buffer(scales)
        self.shrinking, self.bias = nn.Buffer(1 / smoothing), layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        product: Tensor = _ByteProduct.apply(inputs * self.shrinking, self.codes, self.scales)  # type: ignore[no-untyped-call]
        return product if self.bias is None else product + self.bias


class _TiedEmbedding(nn.Module):
    """It reads a masked language model's output layer, which has the same weights, to store them once."""

    def __init__(self, output: _ByteLinear) -> None:
        super().__init__()
        self.output = output

    def forward(self, ids: Tensor) -> Tensor:
        codes = self.output.codes[:, ids].permute(1, 2, 0)
        return codes.float() * self.output.scales[ids][..., None] * self.output.shrinking


class _ByteProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, codes: Tensor, scales: Tensor) -> Tensor:
        return inputs @ codes.float() * scales

    @staticmethod
    def symbolic(graph: Any, inputs: Any, codes: Any, scales: Any) -> Any:
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", inputs, codes, scales)
        sizes = [None] * inputs.type().dim() if inputs.type().dim() else None
        return product.setType(inputs.type().with_sizes(sizes) if sizes else inputs.type())
