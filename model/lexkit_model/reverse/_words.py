"""All that a run knows of its words and their labels, so that it works without its dataset."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from lexkit import Language
from lexkit_model.arrays import Floats, Indices, Mask, Rows, map_arrays, write_arrays

if TYPE_CHECKING:
    from scipy import sparse


# These do not follow the core's `FUNCTION_ZIPF`, because the fusions of stored runs are fitted to them.
_FUNCTION_WORD = 6.3  # Zipf frequencies: from here on a word says nothing of the meaning,
_RARE_WORD = 3.0  # and below this it says no more than any other rare one.

_PREDICTIONS = "predictions"

_SENSE_LABELS = "sense-labels"  # which earlier runs lack


@dataclass(frozen=True)
class Channel:
    """How a label table is used.

    A `token` channel predicts labels at each token and keeps the highest score; a `sentence` channel predicts
    them once. Labels that fewer than `min_words` benchmark words have are dropped. With `fills`, a word with
    no label gets the channel's mean score. In a table with levels, a label of level k (from 1) weighs
    `level_decay ** (k - 1)`.
    """

    table: str
    pooling: Literal["sentence", "token"] = "sentence"
    weight: float = 1.0
    min_words: int = 1
    fills: bool = True
    level_decay: float = 1.0


_PAPER_CHANNELS = {
    "pos": Channel("pos", fills=False),
    "morphemes": Channel("morphemes", "token", min_words=20),
    "categories": Channel("categories", weight=1 / 3, level_decay=0.6),
    "sememes": Channel("sememes", "token"),
}


def channel_of(table: str) -> Channel:
    return _PAPER_CHANNELS.get(table, Channel(table))


def every_channel(tables: Sequence[str]) -> list[str]:
    """Lexnames hold the part of speech, so the paper has no POS channel beside them."""
    return [name for name in tables if name != "pos" or "lexnames" not in tables]


@dataclass(frozen=True)
class LabelRows:
    """Each word's row holds places in `labels`, and each label has one of the `weights`."""

    labels: list[str]
    rows: Rows
    weights: Floats

    def of_word(self, word_id: int) -> list[str]:
        return [self.labels[place] for place in self.rows[word_id]]

    @cached_property
    def matrix(self) -> "sparse.csr_array":
        """Words by labels."""
        from scipy import sparse

        parts = (self.weights[self.rows.values], self.rows.values, self.rows.starts)
        return sparse.csr_array(parts, (len(self.rows), len(self.labels)), copy=True)


@dataclass(frozen=True)
class CandidateWords:
    """Words in the order of their `word_id`, with the labels that each channel uses.

    `tables` has every label of every label table, to be shown, and `names` says what they mean.
    """

    language: Language
    words: list[str]
    benchmark: Mask
    zipf: Floats
    channels: dict[Channel, LabelRows]
    tables: dict[str, LabelRows]
    names: dict[str, dict[str, str]]

    @cached_property
    def pos(self) -> LabelRows:
        return self.tables.get("pos") or LabelRows(
            [], Rows.of([[]] * len(self.words)), np.ones(0, np.float32)
        )

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def ids_of(self, words: Sequence[str]) -> Indices:
        """A word that the lexicon lacks has the id -1."""
        return np.array([self.ids.get(word, -1) for word in words], np.int64)

    def save(self, folder: Path) -> None:
        groups = {f"channel-{channel.table}": labels for channel, labels in self.channels.items()}
        groups |= {f"table-{name}": labels for name, labels in self.tables.items()}
        arrays = {name: {"rows": group.rows, "weights": group.weights} for name, group in groups.items()}
        write_arrays(folder / "lexicon", arrays | {"benchmark": self.benchmark, "zipf": self.zipf})
        texts = {
            "language": self.language.code,
            "channels": list(map(asdict, self.channels)),
            "tables": list(self.tables),
            "labels": {name: group.labels for name, group in groups.items()},
            "names": self.names,
            "words": self.words,
        }
        (folder / "lexicon" / "texts.json").write_text(
            json.dumps(texts, ensure_ascii=False), encoding="utf-8"
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        texts = json.loads((folder / "lexicon" / "texts.json").read_bytes())
        arrays = map_arrays(folder / "lexicon")
        groups = {
            name: LabelRows(labels, Rows(**arrays[name]["rows"]), arrays[name]["weights"])
            for name, labels in texts["labels"].items()
        }
        return cls(
            Language.of(texts["language"]),
            texts["words"],
            arrays["benchmark"],
            arrays["zipf"],
            {Channel(**fields): groups[f"channel-{fields['table']}"] for fields in texts["channels"]},
            {name: groups[f"table-{name}"] for name in texts["tables"]},
            texts["names"],
        )


class ContentWords:
    """It finds the words of a text. `lemmas` gives the id of the word that an inflected form stands for."""

    def __init__(self, lexicon: CandidateWords, lemmas: Mapping[str, int]) -> None:
        self.lexicon, self.lemmas = lexicon, lemmas
        self.weights: Floats = (_FUNCTION_WORD - lexicon.zipf).clip(0, _FUNCTION_WORD - _RARE_WORD)

    def word_ids(self, text: str) -> list[int]:
        """Return the lemmas of a text's words, each once."""
        ids, lemmas = self.lexicon.ids, self.lemmas
        found = (lemmas.get(token, ids.get(token)) for token in self.lexicon.language.tokenize(text))
        return list(dict.fromkeys(word for word in found if word is not None))

    def phrase_ids(self, text: str) -> Indices:
        """Return the words that two neighbouring tokens make, or all of them."""
        language = self.lexicon.language
        tokens = language.tokenize(text)
        runs = [tokens, *(tokens[start : start + 2] for start in range(len(tokens) - 1))]
        ids = self.lexicon.ids_of([language.join(run) for run in runs if len(run) > 1])
        return ids[ids >= 0]


@dataclass(frozen=True)
class PredictedLabels:
    """A dataset's predicted labels, kept to be shown. No model scores with them.

    Each word's row holds places in `labels`. `confidence` runs beside the values of the rows.
    """

    labels: list[tuple[str, str]]  # each with its table first
    rows: Rows
    confidence: Floats

    def of_word(self, word_id: int) -> dict[str, dict[str, float]]:
        """Return the confidence by table and label."""
        found: dict[str, dict[str, float]] = {}
        for place in np.arange(*self.rows.starts[word_id : word_id + 2]):
            table, label = self.labels[self.rows.values[place]]
            found.setdefault(table, {})[label] = float(self.confidence[place])
        return found

    def save(self, run: Path) -> None:
        write_arrays(run / _PREDICTIONS, {"rows": self.rows, "confidence": self.confidence})
        (run / _PREDICTIONS / "labels.json").write_text(json.dumps(self.labels))

    @classmethod
    def load(cls, run: Path) -> Self | None:
        """Return None for a run whose dataset had no predictions."""
        if not (folder := run / _PREDICTIONS).is_dir():
            return None
        arrays, labels = map_arrays(folder), json.loads((folder / "labels.json").read_bytes())
        return cls(labels, Rows(**arrays["rows"]), arrays["confidence"])


@dataclass(frozen=True)
class SenseLabels:
    """The labels of each gloss's sense, so that a word under a label is shown in the sense that has it.

    In each of the `tables`, a gloss's row holds places in the labels of the lexicon's table.
    """

    tables: dict[str, Rows]

    def save(self, run: Path) -> None:
        write_arrays(run / _SENSE_LABELS, self.tables)

    @classmethod
    def load(cls, run: Path) -> Self:
        arrays = map_arrays(run / _SENSE_LABELS) if (run / _SENSE_LABELS).is_dir() else {}
        return cls({name: Rows(**parts) for name, parts in arrays.items()})
