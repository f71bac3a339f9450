"""A sentence encoder as ONNX Runtime runs it."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from lexkit import InputError
from lexkit.store import cached
from lexkit.store._manifest import Json, write_json
from lexkit_model.arrays import Floats, equal_length_batches, unit

_MODEL, _TOKENIZER, _ABOUT = "model.onnx", "tokenizer.json", "graph.json"

MAX_TOKENS = 64
_BATCH = 16  # larger ones leave the processor's cache
_MAX_SENTENCE = 256

# For the Windows builds that are older than ORT_DISABLE_TELEMETRY, and report through the system.
onnxruntime.disable_telemetry_events()


@dataclass(frozen=True)
class Graph:
    """It reads token ids [texts, tokens]. `about` has a `key`, which stands for its weights."""

    model: bytes | Path  # A stored one is not read into memory beside its session.
    tokenizer: Tokenizer
    about: Json
    threads: int = 1  # Callers' threads that each take whole batches never wait.

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _ABOUT).exists()

    @classmethod
    def load(cls, folder: Path, threads: int = 1) -> Self:
        about = json.loads((folder / _ABOUT).read_bytes())
        try:
            graph = cls(folder / _MODEL, Tokenizer.from_file(str(folder / _TOKENIZER)), about, threads)
            graph._session  # noqa: B018
        except Exception as error:  # Neither library has a narrower class.
            raise ValueError(f"{folder.name} cannot be read") from error
        return graph

    @classmethod
    def cached(cls, key: str, make: Callable[[], "Graph"]) -> Self:
        """Return what `make` gives, from lexkit's cache if it has been made under this key."""
        import pandas as pd

        def as_table() -> pd.DataFrame:
            graph = make()
            return pd.DataFrame(
                [[graph.model, graph.tokenizer.to_str(), json.dumps(graph.about)]],
                columns=[_MODEL, _TOKENIZER, _ABOUT],
            )

        model, tokenizer, about = cached("onnx", key, as_table).iloc[0]
        return cls(model, Tokenizer.from_str(tokenizer), json.loads(about))

    def save(self, folder: Path) -> None:
        folder.mkdir()
        (folder / _MODEL).write_bytes(self.model.read_bytes() if isinstance(self.model, Path) else self.model)
        (folder / _TOKENIZER).write_text(self.tokenizer.to_str(), encoding="utf-8")
        write_json(folder / _ABOUT, self.about)

    def __call__(self, output: str, tokens: Sequence[Sequence[int]]) -> Floats:
        """Run texts of one length. Bytes are scaled by the batch, so the others shift a result a little."""
        return np.asarray(self._session.run([output], {"ids": np.array(tokens, np.int64)})[0])

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or they starve other work
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(self.model, options, ["CPUExecutionProvider"])


class LazyGraph:
    """A run's graph that is opened on first use, so that a lookup which does without it pays nothing."""

    def __init__(self, source: Graph | Path, threads: int = 1) -> None:
        self._source, self._threads, self._lock = source, threads, threading.Lock()

    def __call__(self) -> Graph:
        with self._lock:
            if isinstance(source := self._source, Path):
                try:
                    self._source = Graph.load(source, self._threads)
                except (OSError, ValueError) as error:
                    raise InputError(
                        f"{source.parent} is damaged ({error}). Copy it again, or train it again."
                    ) from None
            assert isinstance(self._source, Graph)
            return self._source


def token_ids(tokenizer: Tokenizer, texts: Sequence[str], limit: int) -> list[list[int]]:
    """Return at most `limit` tokens for each text. The mark that ends a text stays."""
    tokens = (encoding.ids or [0] for encoding in tokenizer.encode_batch_fast(list(texts)))
    return [ids if len(ids) <= limit else [*ids[: limit - 1], ids[-1]] for ids in tokens]


class Encoder:
    """It gives unit vectors in float32."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.width: int = graph.about["width"]

    def tokens(self, texts: Sequence[str], limit: int = MAX_TOKENS) -> list[list[int]]:
        prefixed = [self.graph.about["prefix"] + text for text in texts]
        return token_ids(self.graph.tokenizer, prefixed, limit)

    def __call__(self, texts: Sequence[str], limit: int = MAX_TOKENS) -> Floats:
        """Return [texts, width], from at most `limit` tokens of each text."""
        tokens, vectors = self.tokens(texts, limit), np.empty((len(texts), self.width), np.float32)
        for batch in equal_length_batches(np.array(list(map(len, tokens))), _BATCH):
            vectors[batch] = self.graph("sentence", [tokens[index] for index in batch])
        return unit(vectors)

    def in_context(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """Return the vectors [words, width] of each sentence's words. Those past the limit are zero."""
        encodings = self.graph.tokenizer.encode_batch(list(sentences), is_pretokenized=True)
        return [
            self._word_vectors(encoding.ids, encoding.word_ids, len(words))
            for encoding, words in zip(encodings, sentences, strict=True)
        ]

    def _word_vectors(self, tokens: list[int], word_of_token: list[int | None], words: int) -> Floats:
        states = self.graph("tokens", [tokens[:_MAX_SENTENCE]])[0]
        rows = [words if word is None else word for word in word_of_token[:_MAX_SENTENCE]]
        sums = np.zeros((words + 1, states.shape[1]), np.float32)  # The last row takes the marks.
        np.add.at(sums, rows, states)
        return unit(sums[:words])
