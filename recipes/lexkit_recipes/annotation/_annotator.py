"""`Annotator`, which labels documents in this process or in several."""

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lexkit import Dataset, InputError, load
from lexkit.dataset._dataset import as_dataset
from lexkit.store._manifest import digest
from lexkit.store._places import StrPath
from lexkit.text._models import SenseChooser
from lexkit.text._passages import Passage, batches, passages
from lexkit_recipes.annotation._columns import metadata_names
from lexkit_recipes.annotation._loaded import SenseRunFolder, loaded
from lexkit_recipes.annotation._text import TokenLabeller

Documents: TypeAlias = str | Iterable[str] | pd.DataFrame | Mapping[str, Any]

_WAITING_BATCHES = 3  # for each process, which bounds the memory
_IDLE_SECONDS = 60  # after which a worker ends, as when its parent was killed
_LOCK = threading.Lock()  # Threads share what is loaded, which fills its indexes as it meets words.


class Annotator:
    """Labels the words of texts with a dataset. Call it with a text, a list of texts or a DataFrame.

    Each token gets the labels of the sense that it has in its context. The dataset's own model chooses that
    sense, unless `senses` gives a `Disambiguator` or the folder that `lexkit wsd train` wrote. With
    `all_senses`, a token gets the labels of every sense with its part of speech, the commonest first. With
    `terms`, a multiword term such as "gave up" is one row. With `min_confidence`, predicted labels fill the
    empty cells.

    An annotator can be pickled and sent to other processes, each of which loads the dataset once.
    """

    def __init__(
        self,
        dataset: Dataset | StrPath,
        *,
        senses: SenseChooser | StrPath | None = None,
        all_senses: bool = False,
        terms: bool = True,
        min_confidence: float | None = None,
    ) -> None:
        dataset = as_dataset(dataset)
        if senses and not dataset.has("senses"):
            raise InputError(f"{dataset.path} has no senses to choose among. Leave out --senses.")
        loaded(dataset).check_min_confidence(min_confidence)
        self._dataset, self._folder = dataset, dataset.path.resolve()
        self._senses = SenseRunFolder(senses) if isinstance(senses, str | os.PathLike) else senses
        self._all_senses, self._terms, self._min_confidence = all_senses, terms, min_confidence
        # Tools that cache a result by its function's pickle must notice a dataset that was built again.
        self._version = digest(dataset.manifest)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_dataset", "_labeller")}

    def __call__(self, documents: Documents, text: str = "text") -> pd.DataFrame:
        """Return a row for each token or multiword term of one text, of many, or of a table's column `text`.

        A table is a DataFrame or a mapping of columns. Its other columns are repeated on each token.
        """
        texts, metadata = _texts_and_metadata(documents, text)
        tokens = joined(self.parts(texts))
        if metadata is None:
            return tokens
        empty = tokens.attrs.pop("empty_documents", [])
        metadata.columns = metadata_names(map(str, metadata.columns), tokens.columns)
        # Parquet stores a table's attributes as JSON, and so they hold no dates.
        cells = metadata.take([document["document"] for document in empty])
        cells = cells.astype({name: "str" for name, own in cells.dtypes.items() if own.kind not in "biuf"})
        for document, (_, own) in zip(empty, cells.astype(object).iterrows(), strict=True):
            document.update(own.dropna().to_dict())
        repeated = metadata.take(tokens["document"].to_numpy()).set_axis(tokens.index)
        return self._described(pd.concat([tokens, repeated], axis=1), empty)

    def parts(self, texts: Iterable[str]) -> Iterator[pd.DataFrame]:
        """Yield the rows of some texts in tables of a bounded size, and at least one table."""
        stream = (
            own for number, text in enumerate(texts) for own in passages(_checked(text, number), number)
        )
        return (tokens for _, tokens in labelled_batches(self, stream))

    @cached_property
    def _dataset(self) -> Dataset:
        return load(self._folder)

    @cached_property
    def _labeller(self) -> TokenLabeller:
        return TokenLabeller(
            loaded(self._dataset), self._senses, self._all_senses, self._terms, self._min_confidence
        )

    def _label(self, batch: list[Passage]) -> pd.DataFrame:
        with _LOCK:
            return self._labeller.label(batch)

    def _described(self, tokens: pd.DataFrame, empty: list[dict[str, Any]]) -> pd.DataFrame:
        tokens.attrs = {"dataset": str(self._folder)} | ({"empty_documents": empty} if empty else {})
        return tokens


def joined(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Join token tables, and their lists of the documents that have no tokens."""
    parts = list(tables)
    empty = [document for part in parts for document in part.attrs.pop("empty_documents", ())]
    tokens = pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]
    tokens.attrs |= {"empty_documents": empty} if empty else {}
    return tokens


def labelled_batches(
    annotator: Annotator, stream: Iterable[Passage], jobs: int = 1
) -> Iterator[tuple[list[Passage], pd.DataFrame]]:
    """Yield each batch of passages with its tokens, in order. The batches do not depend on `jobs`."""
    if jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    work = batches(stream)
    done = (
        _in_processes(annotator, work, jobs) if jobs > 1 else ((own, annotator._label(own)) for own in work)
    )
    last_document, next_sentence = -1, 0
    for batch, tokens in done:
        numbers = tokens["document"].to_numpy()
        if len(numbers):
            if numbers[0] == last_document:
                tokens["sentence"] += np.where(numbers == last_document, next_sentence, 0)
            last_document, next_sentence = numbers[-1], tokens["sentence"].iat[-1] + 1
        filled = set(np.unique(numbers).tolist())
        empty = [{"document": own.document} for own in batch if not (own.start or own.document in filled)]
        yield batch, annotator._described(tokens, empty)


def _in_processes(
    annotator: Annotator, work: Iterable[list[Passage]], jobs: int
) -> Iterator[tuple[list[Passage], pd.DataFrame]]:
    from joblib.externals import loky  # Its workers, unlike Python's own, do not run the user's script again.

    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    pool = loky.ProcessPoolExecutor(jobs, timeout=_IDLE_SECONDS, env=one_thread)
    waiting = deque[tuple[list[Passage], Any]]()
    try:
        for batch in work:
            waiting.append((batch, pool.submit(annotator._label, batch)))
            if len(waiting) > _WAITING_BATCHES * jobs:
                batch, future = waiting.popleft()
                yield batch, future.result()
        yield from ((batch, future.result()) for batch, future in waiting)
    except loky.BrokenProcessPool:
        raise InputError(
            "A worker process ended early, perhaps for lack of memory. Use fewer jobs."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _texts_and_metadata(documents: Documents, column: str) -> tuple[Iterable[str], pd.DataFrame | None]:
    if isinstance(documents, pd.DataFrame | Mapping):
        if column not in documents:
            names = ", ".join(repr(str(name)) for name in list(documents)[:20])
            raise InputError(f"The table has no column {column!r}, but {names}. Name yours with text=NAME.")
        if not isinstance(documents, pd.DataFrame):
            is_record = isinstance(documents[column], str)
            documents = pd.DataFrame([dict(documents)] if is_record else dict(documents))
        texts = documents[column]
        if texts.dtype.kind == "O" and any(map(pd.api.types.is_list_like, texts)):
            raise InputError(f"The column {column!r} holds lists or records. Join each into one string.")
        return texts.astype("str").fillna("").tolist(), documents.drop(columns=column)
    if isinstance(documents, str):
        return [documents], None
    if isinstance(documents, bytes) or not isinstance(documents, Iterable):
        raise InputError(f"Give a string, a list of strings or a DataFrame, and not {documents!r:.60}.")
    return documents, None


def _checked(text: object, number: int) -> str:
    if not isinstance(text, str):
        raise InputError(f'Document {number} is {text!r:.60}, and no string. Give "" for a missing text.')
    return text
