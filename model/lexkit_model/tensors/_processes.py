"""The processes that `torchrun` starts. Without it there is one, and all of this does nothing."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr
from datetime import timedelta

import torch
from torch import distributed

from lexkit.progress import warn
from lexkit_model._devices import on_device
from lexkit_model.tensors._device import device


@contextmanager
def joined() -> Iterator[None]:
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


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def total(*values: float) -> list[float]:
    """Return each value's sum over the processes. None returns before all have called it."""
    if count() == 1:
        return list(values)
    sums = torch.tensor(values, dtype=torch.float64)
    distributed.all_reduce(sums)
    return sums.tolist()


@contextmanager
def first_goes_first() -> Iterator[None]:
    """Let the first process write files, and the others then read them."""
    if rank():
        total(0)
    yield
    if not rank():
        total(0)
