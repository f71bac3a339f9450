"""An LSTM's states. The library finds them, except in training in bfloat16 on a CPU.

There the library reorders its weights at every call, and finds the gradient of inputs that are fixed.
"""

from typing import Any

import torch
from torch import Tensor, nn

_sigmoid_backward, _tanh_backward = torch.ops.aten.sigmoid_backward, torch.ops.aten.tanh_backward
_TILE = 32  # AMX multiplies rows of this many values


def lstm_states(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    """Map [queries, tokens, width] to [queries, tokens, directions * hidden], as `lstm` of one layer does."""
    is_cpu_bfloat16 = inputs.is_cpu and torch.is_autocast_enabled("cpu")
    if is_cpu_bfloat16 and not inputs.requires_grad:
        return own_states(lstm, inputs.bfloat16())
    # Under autocast cuDNN copies the weights at every step, and may take float16, which underflows.
    with torch.autocast(inputs.device.type, torch.bfloat16, enabled=is_cpu_bfloat16):
        states: Tensor = lstm(inputs.float())[0]
    return states


def own_states(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    """Like `lstm_states`, in the precision of the `inputs`, which get no gradient."""
    ways = [
        _OneWay.apply(inputs, bool(way), from_state, from_input, bias + other_bias)  # type: ignore[no-untyped-call]
        for way, (from_input, from_state, bias, other_bias) in enumerate(lstm.all_weights)
    ]
    return torch.cat(ways, 2)


class _OneWay(torch.autograd.Function):
    """A step is one product, of the weights and what each query reads: its state, its input and a 1.

    The gates are [4, hidden, queries], so that each is contiguous: input, forget, cell, output.
    """

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, is_reversed: bool, from_state: Tensor, from_input: Tensor, bias: Tensor
    ) -> Tensor:
        (queries, tokens, width), hidden = inputs.shape, from_state.shape[1]
        own, size = slice(hidden, hidden + width), ((hidden + width) // _TILE + 1) * _TILE
        weight, read = inputs.new_zeros(4 * hidden, size), inputs.new_zeros(tokens, queries, size)
        weight[:, :hidden], weight[:, own], weight[:, -1] = from_state, from_input, bias
        read[..., own], read[..., -1] = inputs.transpose(0, 1), 1
        states = inputs.new_empty(queries, tokens, hidden)
        cell, spare = inputs.new_zeros(2, hidden, queries)
        steps: list[tuple[int, Tensor, Tensor, Tensor]] = []
        for token in reversed(range(tokens)) if is_reversed else range(tokens):
            if steps:
                read[token, :, :hidden] = states[:, steps[-1][0]]
            gates = (weight @ read[token].T).view(4, hidden, queries)
            enter, keep, new, leave = gates
            before, cell = cell, (enter.sigmoid_() * new.tanh_()).addcmul_(keep.sigmoid_(), cell)
            squashed = cell.tanh()
            states[:, token] = torch.mul(leave.sigmoid_(), squashed, out=spare).T
            steps.append((token, gates, before, squashed))
        ctx.saved = weight, read, own, steps
        return states

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        """Each gate is overwritten with its gradient. Fresh memory would cost more than the arithmetic."""
        weight, read, own, steps = ctx.saved
        queries, tokens, hidden = gradient.shape
        to_state = weight[:, :hidden].T.contiguous()
        by_gates = read.new_empty(4, hidden, tokens, queries)
        by_state, by_cell, spare = read.new_zeros(3, hidden, queries)
        while steps:
            token, gates, before, squashed = steps.pop()
            enter, keep, new, leave = gates
            by_state += gradient[:, token].T.contiguous()
            by_cell += _tanh_backward(torch.mul(by_state, leave, out=spare), squashed, grad_input=spare)
            _sigmoid_backward(by_state.mul_(squashed), leave, grad_input=leave)
            torch.mul(by_cell, enter, out=spare)
            _sigmoid_backward(torch.mul(by_cell, new, out=by_state), enter, grad_input=enter)
            _tanh_backward(spare, new, grad_input=new)
            torch.mul(by_cell, before, out=spare)
            by_cell *= keep
            _sigmoid_backward(spare, keep, grad_input=keep)
            by_gates[:, :, token] = gates
            if steps:
                torch.mm(to_state, gates.flatten(0, 1), out=by_state)
        by_weight = by_gates.view(4 * hidden, -1) @ read.flatten(0, 1)
        return None, None, by_weight[:, :hidden], by_weight[:, own], by_weight[:, -1]
