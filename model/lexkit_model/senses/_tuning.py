"""Learning from SemCor: a vector for each synset, and with it the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from lexkit.lexicon._graph import HYPERNYMS
from lexkit.progress import say, stage, track
from lexkit_model.arrays import Floats, Indices, Mask, equal_length_batches
from lexkit_model.encoder import Encoder
from lexkit_model.encoder._pretrained import Pretrained
from lexkit_model.senses._best import PRIOR, SHARPNESS, log_prior
from lexkit_model.senses._inventory import Inventory
from lexkit_model.senses._semcor import Example
from lexkit_model.senses._windows import Window, windows, word_vectors
from lexkit_model.tensors import device, one_core_each, sent

_SIZES = (24, 128)  # Windows vary in size, as users' documents do.
_BATCH = 10  # windows
_ENCODER_RATE, _PROJECTION_RATE, _OFFSET_RATE = 2e-4, 5e-4, 4e-3
_WARM_UP = 0.05
_FROZEN_EPOCHS = 2


@dataclass(frozen=True)
class _Question:
    """A window with only the words that are asked. The other arrays have an item for each of their nodes."""

    window: Window
    owners: Indices
    synsets: Indices
    priors: Floats
    right: Mask


class _Output(nn.Module):
    """A synset's vector is its projected meaning, plus offsets for itself, its hypernym and its lexname.

    It is small, and stays on the CPU, since not every device has sparse gradients.
    """

    def __init__(self, inventory: Inventory, meaning: Floats, centre: Tensor) -> None:
        super().__init__()
        size, width = meaning.shape
        links = inventory.graph.links([*HYPERNYMS, "similar_to"], loops=False)
        # An adjective's place is taken by the head of its cluster.
        has_one = (np.diff(links.indptr) > 0) & ~inventory.synsets["synset"].str.contains(r"\.a\.\d+$")
        hypernyms = np.where(has_one, np.append(links.indices, 0)[links.indptr[:-1]], np.arange(size))
        lexnames = size + inventory.synsets["lexname"].factorize()[0]
        self.meaning = torch.from_numpy(meaning)
        self.parts = torch.from_numpy(np.column_stack([np.arange(size), hypernyms, lexnames]))
        self.centre, self.projection = nn.Parameter(centre), nn.Parameter(torch.eye(width))
        zeros = torch.zeros(lexnames.max() + 1, width)
        self.offsets = nn.Embedding.from_pretrained(zeros, freeze=False, sparse=True)  # type: ignore[no-untyped-call]

    def forward(self, words: Tensor, owners: Tensor, synsets: Tensor) -> Tensor:
        """Return the score of each node."""
        queries = F.normalize(words - self.centre)
        by_meaning = (queries @ self.projection)[owners] * self.meaning[synsets]
        by_offsets = queries[owners] * self.offsets(self.parts[synsets]).sum(1)
        scores: Tensor = SHARPNESS * (by_meaning + by_offsets).sum(1)
        return scores

    @torch.no_grad()
    def arrays(self) -> dict[str, Floats]:
        vectors = self.meaning.float() @ self.projection.T
        vectors += F.embedding_bag(self.parts, self.offsets.weight, mode="sum")
        return {"learnt": vectors.half().numpy(), "centre": self.centre.numpy()}


def tune(
    encoder: Encoder | Pretrained,
    examples: Sequence[Example],
    inventory: Inventory,
    meaning: Floats,
    seed: int,
) -> dict[str, Floats]:
    """Return each synset's `learnt` vector, and the `centre` of the words' vectors that it is to meet.

    A `Pretrained` learns too, for one epoch. An `Encoder` stays as it is, and reads a sentence at a time.
    """
    rng = np.random.default_rng(seed)
    reader = _Frozen(encoder) if isinstance(encoder, Encoder) else _Learning(encoder, rng)
    questions = [
        question
        for example in examples
        for question in _questions(example, inventory, reader.tokenizer, reader.sizes)
    ]
    # Windows of about one length need little padding.
    lengths = np.array([len(question.window.ids) // 4 for question in questions])
    batches = [
        [questions[index] for index in batch]
        for _ in range(reader.epochs)
        for batch in equal_length_batches(lengths, reader.batch, rng)
    ]
    with stage(f"Learning from {sum(len(own.window.pooling) for own in questions):,} words of SemCor"):
        reader.prepare(questions)
        with torch.no_grad():
            centre = torch.cat([reader(batch) for batch in batches[:8]]).mean(0)
        output = _Output(inventory, meaning, centre)
        _fit(reader, output, batches)
    return output.arrays()


class _Learning:
    """Gives the vectors of a batch's words, with gradients for all but the embeddings."""

    epochs, batch = 1, _BATCH

    def __init__(self, model: Pretrained, rng: np.random.Generator) -> None:
        # It stays in evaluation mode: one epoch needs no dropout, which is slow on a CPU.
        for name, weights in model.to(device()).named_parameters():
            weights.requires_grad_("embed" not in name)
        self._model, self.tokenizer = model, model.tokenizer
        self.sizes: Iterator[int] = (int(rng.integers(*_SIZES)) for _ in count())
        self.parameters = [weights for weights in model.parameters() if weights.requires_grad]

    def prepare(self, questions: Sequence[_Question]) -> None:
        pass

    def __call__(self, batch: Sequence[_Question]) -> Tensor:
        ids = [sent(question.window.ids) for question in batch]
        mask = pad_sequence([torch.ones_like(own) for own in ids], batch_first=True)
        states = self._model(pad_sequence(ids, batch_first=True), mask)[1]
        poolings = [sent(question.window.pooling) for question in batch]
        words = [pooling @ own[: pooling.shape[1]] for pooling, own in zip(poolings, states, strict=True)]
        return F.normalize(torch.cat(words)).cpu()


class _Frozen:
    """Gives the vectors of a batch's words, which are encoded once."""

    epochs, batch = _FROZEN_EPOCHS, 3 * _BATCH

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.tokenizer = encoder, encoder.graph.tokenizer
        self.sizes: Iterator[int] = repeat(0)
        self.parameters: list[nn.Parameter] = []

    def prepare(self, questions: Sequence[_Question]) -> None:
        def encode(question: _Question) -> Floats:
            return word_vectors(self._encoder, question.window).astype(np.float16)

        with one_core_each() as pool:
            jobs = {id(question): pool.submit(encode, question) for question in questions}
            self._vectors = {key: jobs[key].result() for key in track(list(jobs), "Encoding")}

    def __call__(self, batch: Sequence[_Question]) -> Tensor:
        return torch.from_numpy(np.concatenate([self._vectors[id(question)] for question in batch])).float()


def _questions(
    example: Example, inventory: Inventory, tokenizer: Tokenizer, sizes: Iterator[int]
) -> Iterator[_Question]:
    document, asked = example.document, example.asked
    priors = log_prior(example.counts, example.ranks).astype(np.float32)
    for window in windows(tokenizer, document, sizes):
        if asked[window.words].any():
            nodes = np.arange(*document.starts[[window.words.start, window.words.stop]])
            nodes = nodes[asked[document.owners[nodes]]]
            yield _Question(
                Window(window.ids, window.words, window.pooling[asked[window.words]]),
                np.unique(document.owners[nodes], return_inverse=True)[1],
                inventory.synset_of[document.senses[nodes]],
                priors[nodes],
                example.right[nodes],
            )


def _fit(reader: _Learning | _Frozen, output: _Output, batches: list[list[_Question]]) -> None:
    groups = [
        {"params": reader.parameters, "lr": _ENCODER_RATE},
        {"params": [output.projection], "lr": _PROJECTION_RATE},
        {"params": [output.centre], "lr": _ENCODER_RATE},
    ]
    dense = torch.optim.Adam(groups, fused=True)
    # Adam would push an unlikely sense, whose gradient is tiny, as far as any other.
    sparse = torch.optim.Adagrad([output.offsets.weight], _OFFSET_RATE, initial_accumulator_value=1)
    steps, warm_up, losses = len(batches), 1 + _WARM_UP * len(batches), []
    schedule = torch.optim.lr_scheduler.LambdaLR(
        dense, lambda step: min((step + 1) / warm_up, 1 - step / steps)
    )
    for done, batch in enumerate(track(batches, "Learning"), 1):
        loss = _losses(output, reader(batch), batch)
        loss.sum().backward()  # type: ignore[no-untyped-call]
        with torch.sparse.check_sparse_tensor_invariants(False):  # type: ignore[no-untyped-call]
            for optimizer in (dense, sparse):
                optimizer.step()
                optimizer.zero_grad()
        schedule.step()
        losses.append(loss.detach())
        if done % (1 + steps // 10) == 0 or done == steps:
            say(f"Step {done:,} of {steps:,}: loss {torch.cat(losses).mean():.3f}")
            losses = []


def _losses(output: _Output, words: Tensor, batch: Sequence[_Question]) -> Tensor:
    """Return each word's negative log probability of its right senses."""
    firsts = np.cumsum([0, *(len(question.window.pooling) for question in batch[:-1])])
    owners = torch.from_numpy(
        np.concatenate([first + own.owners for first, own in zip(firsts, batch, strict=True)])
    )
    synsets, priors, right = (
        torch.from_numpy(np.concatenate([getattr(question, name) for question in batch]))
        for name in ("synsets", "priors", "right")
    )
    odds: Tensor = (output(words, owners, synsets) + PRIOR * priors).exp()
    zeros = odds.new_zeros(len(words))
    return zeros.index_add(0, owners, odds).log() - zeros.index_add(0, owners, odds * right).log()
