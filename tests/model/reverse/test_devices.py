"""No GPU is needed: torch is told of one, and tensors without values stand in for its own."""

import contextlib
import json
import os

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from lexkit import InputError
from lexkit_model import reverse, tensors
from lexkit_model._devices import on_device
from lexkit_model.reverse._fit import Batch
from lexkit_model.reverse.paper import _model
from lexkit_model.tensors import (
    device,
    fast_dtype,
    joined_processes,
)

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def machine(monkeypatch):
    """Pretend that torch sees a kind of GPU, which may fail when it is tried."""

    def have(kind, failure=None, count=1):
        def try_out(name):
            if failure:
                raise RuntimeError(f"{failure}\nCompile with TORCH_USE_CUDA_DSA.")

        monkeypatch.setattr(torch.cuda, "is_available", lambda: kind == "cuda")
        monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: kind == "mps")
        monkeypatch.setattr(tensors, "_try_out", try_out)

    tensors._usable.cache_clear()
    yield have
    tensors._usable.cache_clear()


@pytest.mark.parametrize(
    ("kind", "asked", "used"),
    [
        ("cuda", "auto", "cuda"),
        ("mps", "auto", "mps"),
        (None, "auto", "cpu"),
        ("cuda", "CPU", "cpu"),
        ("cuda", torch.device("cuda", 1), "cuda:1"),
    ],
)
def test_the_device_is_the_one_asked_for_or_else_a_gpu(machine, kind, asked, used):
    machine(kind)
    with on_device(asked):
        assert str(device()) == used


def test_bfloat16_is_used_only_on_gpus_that_have_it(machine, monkeypatch):
    machine("mps")
    assert fast_dtype() == torch.float32
    for capability, dtype in {(7, 5): torch.float32, (8, 0): torch.bfloat16}.items():
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _, found=capability: found)
        with on_device("cuda"):
            assert fast_dtype() == dtype


def test_a_gpu_without_kernels_gives_one_warning_and_the_cpu(machine, cli, run):
    expected = cli("lookup", run, "a red fish", "--device", "cpu").stdout
    machine("cuda", NO_KERNEL)
    result = cli("lookup", run, "a red fish")
    assert result.stdout == expected
    assert result.stderr.count(f"cannot use cuda ({NO_KERNEL}), so the CPU is used.") == 1


def test_training_on_a_gpu_that_is_not_there_goes_on_and_records_no_device(
    machine, cli, dataset, encoder, tmp_path
):
    options = ["train", dataset.path, "--out", tmp_path / "run", "--model", "bow", "--encoder", encoder]
    result = cli(*options, "--steps", 1, "--device", "cuda:99")
    assert "cannot use cuda:99" in result.stderr and "definitions, on cpu." in result.stderr
    assert "device" not in json.loads((tmp_path / "run/manifest.json").read_text())["settings"]
    assert "finished already" in cli(*options, "--resume", "--device", "cpu").stderr


def test_cpu_keeps_every_function_off_the_gpu(machine, run, dataset, tiny, tmp_path):
    machine("mps")  # Whatever went there would fail, on all but a Mac.
    assert reverse.ReverseDictionary(run, device="cpu").lookup("a red fish")
    other = reverse.train(dataset, tmp_path / "run", **tiny | {"epochs": 1}, device="cpu")
    assert reverse.evaluate(run, sets=["seen"], device="cpu")["sets"]["seen"]["acc10"] > 0.5
    assert len(reverse.compare([run, other], sets=["seen"], device="cpu")["sets"]["seen"]) == 2


@pytest.mark.parametrize("name", ["gpu", "cuda:", "cuda:01", "cuda:-1", ""])
def test_an_unknown_device_gets_a_message(cli, run, dataset, small, tmp_path, name):
    for command in (["eval", run], ["compare", run, run], ["lookup", run, "a"], ["serve", run, "--port", 0]):
        result = cli(*command, "--device", name)
        assert result.exit_code == 1 and "The devices are auto, cpu" in result.stderr
    with pytest.raises(InputError, match="is not a device"):
        reverse.train(dataset, tmp_path / "run", **small, device=name)
    assert not (tmp_path / "run.partial").exists()


@pytest.mark.parametrize(
    ("kind", "gpus", "has_nccl", "used", "backend"),
    [
        ("cuda", 2, True, "cuda:1", "cpu:gloo,cuda:nccl"),
        ("cuda", 2, False, "cuda:1", "gloo"),
        ("cuda", 1, True, "cuda:0", "gloo"),
        ("mps", 1, False, "cpu", "gloo"),
        (None, 0, True, "cpu", "gloo"),
    ],
)
def test_torchrun_gets_a_backend_that_works(machine, monkeypatch, kind, gpus, has_nccl, used, backend):
    machine(kind, count=gpus)
    second = {"RANK": "1", "LOCAL_RANK": "1", "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    backends = []
    monkeypatch.setattr(os, "environ", os.environ | second)
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: has_nccl)
    monkeypatch.setattr(torch.distributed, "init_process_group", lambda name, timeout: backends.append(name))
    monkeypatch.setattr(torch.distributed, "destroy_process_group", lambda: None)
    with joined_processes():
        assert (str(device()), backends) == (used, [backend])


class LikeAGpu(TorchDispatchMode):
    """It refuses to mix devices, and has no float64 or sparse tensors, as Apple's has not."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        given, made = (
            [leaf for leaf in tree_leaves(part) if torch.is_tensor(leaf)] for part in (args, result)
        )
        assert len({tensor.device for tensor in given if tensor.dim()}) <= 1, function
        for tensor in made:
            assert tensor.is_cpu or (tensor.dtype != torch.float64 and tensor.layout == torch.strided), (
                function
            )
        return result


@pytest.mark.parametrize("negatives", [0, 4])
@pytest.mark.parametrize("model", ["bilstm", "bow", "rnn", "rdweci"])
def test_a_loss_and_its_gradients_never_read_from_the_device(
    monkeypatch, dataset, small, tmp_path, model, negatives
):
    def one_step(task, *_):
        with LikeAGpu():
            task.loss(Batch(np.arange(1), slice(None), np.random.default_rng(0))).backward()
        assert all(weight.grad.is_meta for weight in task.network.parameters())
        raise KeyboardInterrupt

    monkeypatch.setattr(tensors, "_usable", lambda name: torch.device("meta"))  # It has no values to read.
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: contextlib.nullcontext())
    monkeypatch.setattr(_model, "fit", one_step)
    with pytest.raises(KeyboardInterrupt):
        reverse.train(dataset, tmp_path / "run", **small | {"model": model}, negatives=negatives)
