"""From the files of a corpus to token tables with the documents' metadata, or to CoNLL-U."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa

from lexkit import Dataset, InputError, Language
from lexkit.dataset._dataset import as_dataset
from lexkit.files import Hints, write_table
from lexkit.files._documents import TOKEN_TYPES, DocumentTable, add_types
from lexkit.progress import say, warn
from lexkit.store._places import StrPath
from lexkit.store._replacing import replacing_file
from lexkit.text._models import SenseChooser
from lexkit.text._passages import Passage, passages
from lexkit_recipes.annotation._annotator import Annotator, labelled_batches
from lexkit_recipes.annotation._columns import metadata_names
from lexkit_recipes.annotation._conllu import ConlluWriter, read_conllu
from lexkit_recipes.annotation._inputs import Input, find_inputs

_REPORT_EVERY = 1_000_000  # tokens
_METADATA_BYTES = 50_000_000  # in one table, where each token repeats its document's


def token_tables(
    dataset: Dataset | StrPath, corpus: StrPath | Iterable[StrPath], **options: Any
) -> Iterator[pd.DataFrame]:
    """Label the texts in some files and folders, and yield their tokens in order, a DataFrame at a time.

    There is at least one DataFrame, and their size is bounded, so the corpus need not fit in memory.

    The keywords `senses`, `all_senses`, `terms` and `min_confidence` are those of `Annotator`, and `columns`,
    `encoding`, `delimiter` and `sheet` say how to read the files. `jobs` is the number of processes. The
    files in `exclude` are left out of a folder. If one of several files is unreadable, it is skipped with a
    warning, and the function `on_error`, if given, is called with the error.
    """
    with open_corpus(dataset, corpus, **options) as files:
        yield from files.tables()


@contextmanager
def open_corpus(
    dataset: Dataset | StrPath, corpus: StrPath | Iterable[StrPath], **options: Any
) -> Iterator["CorpusFiles"]:
    paths = [Path(corpus)] if isinstance(corpus, str | os.PathLike) else list(map(Path, corpus))
    with tempfile.TemporaryFile() as spool:
        yield CorpusFiles(as_dataset(dataset), paths, spool, **options)


class _Piece(NamedTuple):
    passage: Passage
    metadata: dict[str, Any]
    lines: Sequence[str] = ()  # of a CoNLL-U file


class _Part(NamedTuple):
    tokens: pd.DataFrame
    pieces: list[_Piece] | None  # None for tokens that were read as such


class CorpusFiles:
    """Every file is inspected first, so that all tables have the same columns. It can be read once."""

    def __init__(
        self,
        dataset: Dataset,
        paths: Sequence[Path],
        spool: IO[bytes],
        *,
        senses: SenseChooser | StrPath | None = None,
        all_senses: bool = False,
        terms: bool = True,
        min_confidence: float | None = None,
        columns: Mapping[str, str | int] | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        sheet: str | None = None,
        jobs: int = 1,
        exclude: Iterable[StrPath] = (),
        on_error: Callable[[InputError], object] | None = None,
    ) -> None:
        self._annotator = Annotator(
            dataset, senses=senses, all_senses=all_senses, terms=terms, min_confidence=min_confidence
        )
        self._dataset, self._language = dataset, Language.of(dataset.language)
        self._hints, self._jobs = Hints(columns or {}, encoding, delimiter, sheet), jobs
        self._on_error, self._documents, self._is_alone = on_error, 0, False
        self._name = ", ".join(map(str, paths[:3])) + ", ..." * (len(paths) > 3) or "The corpus"
        found = list(find_inputs(paths, map(Path, exclude), self._report))
        if not found:
            raise InputError(f"{self._name} holds no files, or only hidden ones.")
        self._is_alone = len(found) == 1
        self._inputs = _without_earlier_output([own for own in found if self._inspected(own, spool)])
        self._is_labelled = any(map(_is_tokens, self._inputs))
        if self._is_labelled and (senses or all_senses or not terms or min_confidence is not None):
            warn("A token table is taken as it is. Options for labelling apply only to texts.")
        self._with_places = len(found) > 1 or not all(own.table for own in self._inputs)

    def tables(self) -> Iterator[pd.DataFrame]:
        schema = None
        for part in self._parts():
            if part.pieces is None:
                yield part.tokens
                continue
            schema = self._metadata_schema(part.tokens.columns) if schema is None else schema
            yield from self._with_metadata(part.tokens, part.pieces, schema)

    def write(self, out: StrPath | TextIO) -> None:
        """Write the format of a file's ending, or CSV to a stream."""
        if not (isinstance(out, str | os.PathLike) and is_conllu_name(out)):
            return write_table(map(without_empty_documents, self.tables()), out)
        with replacing_file(Path(out)) as draft, draft.open("w", encoding="utf-8", newline="\n") as text:
            return text.writelines(f"{line}\n" for line in self._conllu_lines())

    def _conllu_lines(self) -> Iterator[str]:
        tables, writer = self._dataset.label_tables, None
        ours = {*TOKEN_TYPES, "sememes_from", *tables, *(f"lexkit_{name}" for name in tables)}
        for tokens, pieces in self._parts():
            columns = tokens.columns if pieces is not None else [name for name in tokens if name in ours]
            writer = writer or ConlluWriter(self._language, columns)
            if pieces and pieces[0].passage.tokens is not None:
                yield from writer.relabelled(chain.from_iterable(own.lines for own in pieces), tokens)
            else:
                files = [own for own in pieces or () if own.metadata.keys() == {"path", "folder"}]
                yield from writer.sentences(tokens, {own[0].document: own.metadata["path"] for own in files})

    def _parts(self) -> Iterator[_Part]:
        done = 0
        for part in self._read_parts() if self._is_labelled else self._labelled_parts():
            yield part
            if (done + len(part.tokens)) // _REPORT_EVERY > done // _REPORT_EVERY:
                say(f"{done + len(part.tokens):,} tokens are done.")
            done += len(part.tokens)

    def _labelled_parts(self) -> Iterator[_Part]:
        waiting = deque[_Piece]()

        def stream() -> Iterator[Passage]:
            for piece in self._pieces():
                waiting.append(piece)
                yield piece.passage

        for batch, tokens in labelled_batches(self._annotator, stream(), self._jobs):
            yield _Part(tokens, [waiting.popleft() for _ in batch])

    def _pieces(self) -> Iterator[_Piece]:
        is_any_read = False
        for own in self._inputs:
            try:
                yield from self._rows(own, own.table) if own.table else self._text_pieces(own)
                is_any_read = True
            except InputError as error:
                self._report(error)
        if not (is_any_read or self._documents):
            raise InputError(f"No file of {self._name} could be read.")

    def _text_pieces(self, own: Input) -> Iterator[_Piece]:
        text = own.text(self._language, self._hints)
        if not own.is_conllu:
            yield from self._document(text, own.place)
            return
        for stretch in read_conllu(text, own.path):
            self._documents += not stretch.start
            passage = Passage(self._documents - 1, stretch.start, stretch.text, stretch.tokens)
            yield _Piece(passage, own.place | {"id": stretch.id}, stretch.lines)

    def _rows(self, own: Input, table: DocumentTable) -> Iterator[_Piece]:
        place = own.place if self._with_places else {}
        for chunk in table.chunks():
            texts = _conformed(chunk, {table.text: pa.string()})[table.text].to_pylist()
            keys = {name: self._key(name) for name in chunk.column_names if name != table.text}
            cells = {key: chunk[name].cast(self._types[key], safe=False) for name, key in keys.items()}
            rows = pa.table(cells).to_pylist() if cells else [{}] * len(texts)
            for text, metadata in zip(texts, rows, strict=True):
                yield from self._document(text or "", place | metadata)

    def _document(self, text: str, metadata: dict[str, Any]) -> Iterator[_Piece]:
        self._documents += 1
        return (_Piece(passage, metadata) for passage in passages(text, self._documents - 1))

    def _key(self, column: str) -> str:
        return f"meta_{column}" if self._with_places and column.lower() in ("path", "folder") else column

    @cached_property
    def _types(self) -> dict[str, pa.DataType]:
        types: dict[str, pa.DataType] = {}
        for own in self._inputs:
            names = [*(own.place if self._with_places else ()), *["id"] * own.is_conllu]
            add_types(types, dict.fromkeys(names, pa.string()))
            if table := own.table:
                others = {name: kind for name, kind in table.types.items() if name != table.text}
                add_types(types, {self._key(name): kind for name, kind in others.items()})
        return _without_nulls(types)

    def _metadata_schema(self, ours: Iterable[str]) -> pa.Schema:
        return pa.schema(zip(metadata_names(self._types, ours), self._types.values(), strict=True))

    def _with_metadata(
        self, tokens: pd.DataFrame, pieces: list[_Piece], schema: pa.Schema
    ) -> Iterator[pd.DataFrame]:
        if not (schema and pieces):
            yield tokens
            return
        rows = pa.Table.from_pylist([own.metadata for own in pieces], pa.schema(self._types))
        rows, first = rows.rename_columns(schema.names), pieces[0].passage.document
        empty = tokens.attrs.pop("empty_documents", [])
        for document in empty:
            document.update(rows.slice(document["document"] - first, 1).to_pylist()[0])
        places = tokens["document"].to_numpy() - first
        step = max(1, _METADATA_BYTES * len(rows) // max(rows.nbytes, 1))
        for start in range(0, max(len(tokens), 1), step):
            own = tokens.iloc[start : start + step].reset_index(drop=True)
            table = pd.concat([own, _to_pandas(rows.take(places[start : start + step]))], axis=1)
            # An empty document goes with the first table that reaches past it.
            bound = own["document"].iat[-1] if start + step < len(tokens) else np.inf
            due = [document for document in empty if document["document"] < bound]
            table.attrs, empty = tokens.attrs | ({"empty_documents": due} if due else {}), empty[len(due) :]
            yield table

    def _read_parts(self) -> Iterator[_Part]:
        """The documents of each token table are numbered on from those of the one before."""
        tables = [own.table for own in self._inputs if own.table]
        types: dict[str, pa.DataType] = {}
        for table in tables:
            add_types(types, table.types)
        types = _without_nulls(TOKEN_TYPES | types | TOKEN_TYPES)
        is_empty = True
        for table in tables:
            first = self._documents
            try:
                for chunk in filter(len, table.chunks()):
                    tokens, is_empty = self._read_tokens(chunk, types), False
                    tokens["document"] += first
                    self._documents = max(self._documents, tokens["document"].max() + 1)
                    yield _Part(tokens, None)
            except InputError as error:
                self._report(error)
        if is_empty:
            yield _Part(self._read_tokens(pa.schema(types).empty_table(), types), None)

    def _read_tokens(self, chunk: pa.Table, types: dict[str, pa.DataType]) -> pd.DataFrame:
        tokens = _to_pandas(_conformed(chunk, types))
        counts = ["document", "sentence", "start", "end"]
        if tokens[counts].isna().any(axis=None):
            raise InputError(f"A token table has empty cells among its columns {', '.join(counts)}.")
        tokens = tokens.astype(dict.fromkeys(counts, int))
        tokens.attrs = {"dataset": str(self._dataset.path.resolve())}
        return tokens

    def _inspected(self, own: Input, spool: IO[bytes]) -> bool:
        try:
            own.inspect(self._language, self._hints, spool)
        except InputError as error:
            self._report(error)
            return False
        if own.table and (messages := own.table.skipped.messages()):
            self._warn(InputError("\n".join(messages)))
        return True

    def _report(self, error: InputError) -> None:
        if self._is_alone:
            raise error
        self._warn(error)

    def _warn(self, error: InputError) -> None:
        warn(str(error))
        if self._on_error:
            self._on_error(error)


def is_conllu_name(out: StrPath) -> bool:
    return Path(out).suffix.lower() == ".conllu"


def _is_tokens(own: Input) -> bool:
    return bool(own.table and own.table.is_tokens)


def _without_earlier_output(inputs: list[Input]) -> list[Input]:
    """Our output that lies among texts was most likely made from them, and would count them twice."""
    if all(map(_is_tokens, inputs)):
        return inputs
    has_texts, kept = not all(own.is_output for own in inputs), []
    for own in inputs:
        if _is_tokens(own) and own.is_named:
            raise InputError(f"{own.path} is a token table, unlike other inputs. Annotate those first.")
        if _is_tokens(own) or (own.is_output and has_texts and not own.is_named):
            say(f"{own.path} is left out, since lexkit wrote it and it lies among texts.")
        else:
            kept.append(own)
    return kept


def without_empty_documents(tokens: pd.DataFrame) -> pd.DataFrame:
    """Parquet would store the first table's list of them as that of the whole."""
    bare = tokens.copy(deep=False)
    bare.attrs.pop("empty_documents", None)
    return bare


def _without_nulls(types: dict[str, pa.DataType]) -> dict[str, pa.DataType]:
    return {name: pa.string() if kind == pa.null() else kind for name, kind in types.items()}


def _conformed(chunk: pa.Table, types: Mapping[str, pa.DataType]) -> pa.Table:
    cells = {name: chunk[name] if name in chunk.column_names else pa.nulls(len(chunk)) for name in types}
    return pa.table({name: cells[name].cast(kind, safe=False) for name, kind in types.items()})


def _to_pandas(table: pa.Table) -> pd.DataFrame:
    """A column's type must not depend on whether some part of it has a null."""

    def nullable(kind: pa.DataType) -> pd.api.extensions.ExtensionDtype | None:
        if pa.types.is_integer(kind):
            return pd.UInt64Dtype() if kind == pa.uint64() else pd.Int64Dtype()
        if pa.types.is_date(kind) or pa.types.is_time(kind):
            return pd.ArrowDtype(kind)
        return pd.BooleanDtype() if pa.types.is_boolean(kind) else None

    return table.to_pandas(types_mapper=nullable)
