"""What a run shows of a word: its definitions, how they are used, and its labels by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexkit.lexicon._word_parts import Part, WordEvidence, meanings, segmentation, stated
from lexkit.store._manifest import Json
from lexkit_model.arrays import Floats, Indices
from lexkit_model.reverse._filters import Selection
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._offence import RUDE, Offence
from lexkit_model.reverse._word_parts import WordParts
from lexkit_model.reverse._words import CandidateWords, PredictedLabels

_LABELS = 5


@dataclass(frozen=True)
class Entries:
    lexicon: CandidateWords
    glosses: Glosses
    predictions: PredictedLabels | None = None
    stored_parts: WordParts | None = None

    @cached_property
    def offence(self) -> Offence:
        return Offence(self.glosses, self.lexicon.zipf)

    def entry(self, word_id: int) -> Json:
        lexicon = self.lexicon
        return {
            "word": lexicon.words[word_id],
            "zipf": round(float(lexicon.zipf[word_id]), 2),
            "definitions": [self._definition(row) for row in self.glosses.rows_of(word_id).tolist()],
            "labels": {name: table.of_word(word_id) for name, table in lexicon.tables.items()},
            "word_parts": self.word_parts(word_id),
            "predicted": self._predicted(word_id),
            "names": self.label_names(word_id),
        }

    def word_parts(self, word_id: int) -> list[Json]:
        """Return the parts that are likely. A run that has none stored is judged by its glosses."""
        lexicon = self.lexicon
        if "morphemes" not in lexicon.tables:
            return []
        morphemes = lexicon.tables["morphemes"].of_word(word_id)
        if lexicon.language.character_morphemes:
            return stated([Part(piece, piece) for piece in morphemes], 1.0)
        if self.stored_parts:
            return stated(*self.stored_parts.of_word(word_id))

        def zipf_of(word: str) -> float | None:
            return float(lexicon.zipf[lexicon.ids[word]]) if word in lexicon.ids else None

        texts = [self.glosses.texts.text(row) for row in self.glosses.rows_of(word_id).tolist()]
        return stated(*segmentation(WordEvidence(lexicon.words[word_id], morphemes, [], texts, zipf_of)))

    def label_names(self, word_id: int) -> dict[str, dict[str, str]]:
        predicted = self._predicted(word_id)
        names = {
            table: self.names(table, [*labels.of_word(word_id), *predicted.get(table, ())])
            for table, labels in self.lexicon.tables.items()
        }
        if "morphemes" in names:
            names["morphemes"] = meanings(self.word_parts(word_id))
        return {table: found for table, found in names.items() if found or table in self.lexicon.names}

    def names(self, table: str, labels: Sequence[str]) -> dict[str, str]:
        """A run may lack a name, as all of format 1 do, but sememes and lexnames spell theirs out."""
        given = self.lexicon.names.get(table, {})
        return self._spelt_out(table, [label for label in labels if label not in given]) | {
            label: given[label] for label in labels if label in given
        }

    def _spelt_out(self, table: str, labels: Sequence[str]) -> dict[str, str]:
        if table == "sememes":
            return {label: self.lexicon.language.sememe_name(label) for label in labels}
        return {label: label.replace(".", ": ") for label in labels if table == "lexnames"}

    def suggested_labels(self, word_id: int, predicted: list[Floats]) -> dict[str, list[str]]:
        """Return the word's labels that have the highest `predicted` scores, by table."""
        labels = {}
        for (channel, table), scores in zip(self.lexicon.channels.items(), predicted, strict=True):
            own = table.rows[word_id]
            ranked = [table.labels[index] for index in own[np.argsort(-scores[own])]]
            if channel.table == "morphemes" and not self.lexicon.language.character_morphemes:
                likely = {part["surface"] for part in self.word_parts(word_id)}
                ranked = [label for label in ranked if label in likely]
            labels[channel.table] = ranked[:_LABELS]
        return labels

    def own_tags(self, word_id: int) -> str | None:
        return "/".join(self.lexicon.pos.of_word(word_id)) or None

    def best_definition(
        self, word_id: int, match: Callable[[Indices], Floats], selection: Selection, offence: int
    ) -> tuple[int, Json]:
        """Return the row, or -1, and the fields of the best definition that passes the filters."""
        every = self.glosses.rows_of(word_id)
        own = [tag for tag in self.lexicon.pos.of_word(word_id) if tag in (selection.tags or [tag])]
        rows = every if selection.senses is None else every[selection.senses[every]]
        if not len(rows):
            return -1, {"pos": "/".join(own) or None, "definition": None}
        row = self.offence.shown(rows, match(rows), offence)
        found = self._definition(row)
        return row, found | {
            "pos": found["pos"] or "/".join(own) or None,
            "offensive": offence >= RUDE or "offensive" in found,
        }

    def _definition(self, row: int) -> Json:
        glosses, text = self.glosses, self.glosses.texts.text(row)
        notes: Json = {name: texts.text(row) for name, texts in glosses.notes.items()}
        notes["offensive"] = bool(self.offence.levels[row])
        said = {name: note for name, note in notes.items() if note}
        return {"pos": glosses.tag(row) or None, "definition": text} | said

    def _predicted(self, word_id: int) -> dict[str, dict[str, float]]:
        return self.predictions.of_word(word_id) if self.predictions else {}
