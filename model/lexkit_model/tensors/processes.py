"""The processes that `torchrun` starts. Without it there is one, and all of this does nothing."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr
from datetime import timedelta

import torch
from torch import distributed

from lexkit_model.tensors._device import device


@contextmanager
def joined() -> Iterator[None]:
    """Join the other processes. Only the first one reports progress."""
    if "WORLD_SIZE" not in os.environ or "RANK" not in os.environ or distributed.is_initialized():
        yield
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    # The others wait for as long as the first one encodes.
    distributed.init_process_group(timeout=timedelta(days=1))
    try:
        with redirect_stderr(io.StringIO()) if rank() else nullcontext():
            yield
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def total(*values: float) -> list[float]:
    """Return each value's sum over the processes. None returns before all have called it."""
    if count() == 1:
        return list(values)
    sums = torch.tensor(values, dtype=torch.float64, device=device())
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
