"""Torch's part in training: devices, processes, matrix products and safetensors files.

The processes are those that `torchrun` starts. Without it there is one, and their functions do nothing.
The products take the forms that are quickest on a CPU.
"""

import io
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, redirect_stderr
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save
from scipy import sparse
from torch import Tensor, distributed, nn, tensor
from torch.nn import functional as F

from lexkit.progress import warn
from lexkit_model._devices import REQUESTED, on_device
from lexkit_model.arrays import CSR_PARTS, Floats


def device() -> torch.device:
    """Return the device that was asked for, or the CPU if that one does not work."""
    return _usable(REQUESTED.get())


@cache
def _usable(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        if name != "cpu":
            _try_out(name)
    except (RuntimeError, AssertionError) as error:  # the latter from a torch that was built without CUDA
        cause = str(error).partition("\n")[0].partition(". ")[0]
        warn(f"torch {torch.__version__} cannot use {name} ({cause}), so the CPU is used.")
        return torch.device("cpu")
    return torch.device(name)


def _try_out(name: str) -> None:
    """Torch calls a GPU available even if it has no kernels for it. Apple's had no bags before torch 2.10."""
    ones = torch.ones(2, 2, device=name)
    F.embedding_bag(ones.long(), ones @ ones, mode="sum").cpu()


def sent(values: np.ndarray | Tensor) -> Tensor:
    """Put values on the device. On CUDA this does not wait for the work that is queued there."""
    return torch.as_tensor(values).to(device(), non_blocking=device().type == "cuda")


def fast_dtype() -> torch.dtype:
    """Return bfloat16 where the hardware multiplies it natively. Emulated, it is slower than float32."""
    if device().type == "cuda":
        native = torch.cuda.get_device_capability(device()) >= (8, 0)
    else:
        native = device().type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def one_core_each() -> Iterator[ThreadPoolExecutor]:
    """Cores that each take whole batches never wait for each other, as they do when they share one."""
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


@contextmanager
def joined_processes() -> Iterator[None]:
    """Join the other processes. Only the first one reports progress."""
    if "WORLD_SIZE" not in os.environ or "RANK" not in os.environ or distributed.is_initialized():
        yield
        return
    with redirect_stderr(io.StringIO()) if int(os.environ["RANK"]) else nullcontext():
        own, backend = _placement()
        # The others wait for as long as the first one encodes.
        distributed.init_process_group(backend, timeout=timedelta(days=1))
        try:
            with on_device(own):
                yield
        finally:
            distributed.destroy_process_group()


def _placement() -> tuple[str, str]:
    """Return this process's device, and a backend that can sum tensors there."""
    if device().type == "mps":
        warn("processes cannot share Apple's GPU, so the CPU is used. Without torchrun, the GPU is.")
    if device().type != "cuda":
        return "cpu", "gloo"
    gpus = range(torch.cuda.device_count()) if device().index is None else [device().index]
    own = gpus[int(os.environ.get("LOCAL_RANK", 0)) % len(gpus)]
    torch.cuda.set_device(own)
    # NCCL refuses two processes on one GPU, and Windows has none.
    has_nccl = int(os.environ.get("LOCAL_WORLD_SIZE", 1)) <= len(gpus) and distributed.is_nccl_available()
    return f"cuda:{own}", "cpu:gloo,cuda:nccl" if has_nccl else "gloo"


def process_rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def process_count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def process_sums(*values: float) -> list[float]:
    """Return each value's sum over the processes. None returns before all have called it."""
    if process_count() == 1:
        return list(values)
    sums = torch.tensor(values, dtype=torch.float64)
    distributed.all_reduce(sums)
    return sums.tolist()


@contextmanager
def first_goes_first() -> Iterator[None]:
    """Let the first process write files, and the others then read them."""
    if process_rank():
        process_sums(0)
    yield
    if not process_rank():
        process_sums(0)


def linear(rows: Tensor, weight: Tensor) -> Tensor:
    """Return `rows @ weight.T` for two matrices.

    PyTorch gives float32 products to MKL and convolutions to oneDNN, which is far quicker on AMD.
    """
    if not rows.is_cpu or rows.dtype != torch.float32 or torch.is_autocast_enabled("cpu"):
        return F.linear(rows, weight)
    image = rows[None, None].permute(0, 3, 1, 2)  # [1, width, 1, rows], with the channels last in memory
    return F.conv2d(image, weight[:, :, None, None]).permute(0, 2, 3, 1).reshape(len(rows), len(weight))


def max_over_tokens(scores: Tensor) -> Tensor:
    """Map [queries, tokens, labels] to [queries, labels]. A CPU vectorises pooling, and not `max`."""
    if not scores.is_cpu:
        return scores.max(1).values
    return F.max_pool2d(scores[:, None].permute(0, 3, 1, 2), (1, scores.shape[1])).flatten(1)


def pooled_linear(tokens: Tensor, weight: Tensor) -> Tensor:
    """Map [queries, tokens, width] by `weight` [labels, width], and keep each label's highest score."""
    if not tokens.is_cpu or torch.is_autocast_enabled("cpu"):  # There dense products are the quicker.
        return max_over_tokens(F.linear(tokens, weight))
    pooled: Tensor = _PooledLinear.apply(tokens, weight)  # type: ignore[no-untyped-call]
    return pooled


class _PooledLinear(torch.autograd.Function):
    """Only the token that won a label gets its gradient, so the backward products are sparse."""

    @staticmethod
    def forward(ctx: Any, tokens: Tensor, weight: Tensor) -> Tensor:
        queries, length = tokens.shape[:2]
        scores = linear(tokens.flatten(0, 1), weight).view(queries, 1, length, -1).permute(0, 3, 1, 2)
        pooled, winners = F.max_pool2d_with_indices(scores, (1, length))
        rows = winners.flatten(1) + length * torch.arange(queries)[:, None]
        ctx.save_for_backward(tokens, weight, rows)  # rows: [queries, labels]
        return pooled.flatten(1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        tokens, weight, rows = (tensor.detach() for tensor in ctx.saved_tensors)
        states, gradient = tokens.flatten(0, 1).contiguous(), gradient.contiguous()
        by_label = F.embedding_bag(rows.T, states, mode="sum", per_sample_weights=gradient.T)
        rows, order = rows.flatten().int().sort(stable=True)
        starts = torch.searchsorted(rows, torch.arange(len(states), dtype=rows.dtype))
        by_token = F.embedding_bag(
            order.int() % len(weight),
            weight,
            starts.int(),
            mode="sum",
            per_sample_weights=gradient.flatten()[order],
        )
        return by_token.view_as(tokens), by_label


@dataclass(frozen=True)
class Sparse:
    """A fixed sparse matrix, which multiplies float32 tensors and passes their gradient back."""

    matrix: sparse.csr_array

    def __matmul__(self, dense: Tensor) -> Tensor:
        product: Tensor = _SparseProduct.apply(self, dense)  # type: ignore[no-untyped-call]
        return product

    @cached_property
    def transposed(self) -> "Sparse":
        return Sparse(self.matrix.T.tocsr())

    @cached_property
    def bags(self) -> list[Tensor]:
        arrays = (self.matrix.indices, self.matrix.indptr[:-1], self.matrix.data)
        return [sent(array.copy()) for array in arrays]  # A mapped array is read-only, which torch warns of.


class _SparseProduct(torch.autograd.Function):
    """PyTorch's own backward pass would transpose the matrix at every step."""

    @staticmethod
    def forward(ctx: Any, matrix: Sparse, dense: Tensor) -> Tensor:
        ctx.matrix = matrix
        columns, starts, weights = matrix.bags
        return F.embedding_bag(
            columns, dense.detach().contiguous(), starts, mode="sum", per_sample_weights=weights
        )

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, ctx.matrix.transposed @ gradient


def save_tensors(file: Path, tensors: dict[str, Tensor], notes: dict[str, str] | None = None) -> None:
    file.write_bytes(save(tensors, notes))  # `save_file` would report a full disk as no OSError


def save_arrays(file: Path, arrays: Mapping[str, Any]) -> None:
    tensors: dict[str, Tensor] = {}
    for name, array in arrays.items():
        if sparse.issparse(array):
            tensors |= {f"{name}/{part}": tensor(np.asarray(getattr(array, part))) for part in CSR_PARTS}
        else:
            tensors[name] = tensor(array)
    save_tensors(file, tensors)


def with_bias(layer: nn.Linear) -> Floats:
    """Return [inputs + 1, outputs] for numpy, with the bias last."""
    return np.vstack([layer.weight.detach().cpu().T, layer.bias.detach().cpu()])
