"""A user's glossary, searched with a run's encoder and with no training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexkit import InputError, Language
from lexkit.cleaning._definitions import reported_cleaning, without_shares
from lexkit.cleaning._markup import without_html
from lexkit.files import Hints, read_dictionary
from lexkit.progress import stage, warn
from lexkit_model.arrays import Floats, Mask, Rows, Vectors, one_blas_thread, unit
from lexkit_model.reverse._glosses import Glosses, TermIndex, phrase_terms, spelling_terms
from lexkit_model.reverse._run import ReverseRun
from lexkit_model.reverse._scoring import Found
from lexkit_model.reverse._words import CandidateWords, LabelRows
from lexkit_model.reverse.fused._components import HEADWORD, Components, GlossVectors, Match, Matcher
from lexkit_model.reverse.fused._model import FusedModel

MAX_DEFINITIONS = 10_000
MAX_MEGABYTES = 20

_WEIGHTS = {"dense": 20.0, "lexical": 2.0, "spelling": 1.0}
_TOO_LARGE = "For a larger dictionary, give it to lexkit build with --dictionary, and train a run on that."


def read_glossary(path: Path, language: Language, hints: Hints, clean: bool) -> pd.DataFrame:
    """Return word, spelling, definition, tags, usage and language for each sense, term by term."""
    if path.is_file() and path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise InputError(f"{path} is larger than {MAX_MEGABYTES} MB. {_TOO_LARGE}")
    rows, _ = read_dictionary(path, language, hints, line_breaks=clean)
    _check_size(path, rows)
    rows["pos"] = without_shares(rows["pos"])
    if clean:
        written = rows["spelling"].map(without_html)
        spellings = dict(
            zip(zip(rows["line"], written.map(language.normalize_word), strict=True), written, strict=True)
        )
        rows, _, _ = reported_cleaning(path, rows, language, to_show=True)
        rows["spelling"] = [
            spellings.get(key, key[1]) for key in zip(rows["line"], rows["word"], strict=True)
        ]
        _check_size(path, rows)
    rows = rows.fillna({"usage": ""}).drop_duplicates(["spelling", "definition", "pos"])
    if (code := rows["language"].mode()[0]) not in ("", language.code):
        warn(
            f"The definitions in {path} seem not to be in {language.name}, but in the language {code}. "
            "The answers will be poor unless the run's encoder knows that language."
        )
    rows.loc[rows["spelling"] == rows["word"], "spelling"] = ""
    rows.loc[rows["language"] == language.code, "language"] = ""
    rows = rows.assign(word_id=pd.factorize(rows["word"])[0], tags=rows["pos"].map(language.tags_in))
    return rows.sort_values("word_id", kind="stable")


def _check_size(path: Path, rows: pd.DataFrame) -> None:
    if len(rows) > MAX_DEFINITIONS:
        raise InputError(
            f"{path} has {len(rows):,} definitions, and a glossary may have {MAX_DEFINITIONS:,}. {_TOO_LARGE}"
        )


@dataclass(frozen=True)
class Glossary:
    """It is a `Search` that scores every term, even one that the query uses: the user may well mean it."""

    model: Components  # the run's
    lexicon: CandidateWords
    glosses: Glosses
    matcher: Matcher
    word_vectors: Vectors
    spelling: TermIndex
    vocabulary: frozenset[str]  # of the terms and their definitions

    @classmethod
    def read(cls, path: Path, run: ReverseRun, hints: Hints, clean: bool) -> Self:
        if not isinstance(run.model, FusedModel):
            raise InputError(
                f"A glossary is searched with the encoder of a fused run, and {run.path} is of another model "
                "or of format 1. Make one with lexkit train."
            )
        model, language = run.model.components, run.lexicon.language
        rows = read_glossary(path, language, hints, clean)
        lexicon, ids = _lexicon(rows, language), rows["word_id"].to_numpy()
        texts = list(map(language.normalize_text, rows["definition"].tolist()))
        terms = rows["word"].tolist()
        index = TermIndex.of(phrase_terms, texts, np.ones(len(texts), bool))
        tags = [own[0] if len(own) == 1 else "" for own in rows["tags"]]
        notes = {name: rows[name].tolist() for name in ("usage", "language", "spelling")}
        unseen = np.zeros(len(texts), bool)
        glosses = Glosses.of(ids, len(lexicon.words), rows["definition"].tolist(), tags, unseen, index, notes)
        with stage(f"Encoding the {len(lexicon.words):,} terms of {path}"):
            definitions, words = (model.space(model.encoder(own)) for own in (texts, lexicon.words))
        vectors = GlossVectors.of(Vectors.of([unit(definitions + HEADWORD * words[ids])]))
        return cls(
            model,
            lexicon,
            glosses,
            Matcher(glosses, vectors, ~unseen),
            Vectors.of([words]),
            TermIndex.of(spelling_terms, lexicon.words, lexicon.benchmark),
            frozenset(token for text in (*texts, *terms) for token in language.tokenize(text)),
        )

    @property
    def words(self) -> Mask:
        return self.lexicon.benchmark

    def corrected(self, text: str) -> str:
        """The glossary's words come before the run's, which would take "laches" for a slip."""

        def chosen(typed: str, corrected: str) -> str:
            tokens = self.lexicon.language.tokenize(typed)
            if corrected == typed or self.vocabulary.intersection(tokens):
                return typed
            own = process.extractOne(
                "".join(tokens), sorted(self.vocabulary), scorer=OSA.distance, score_cutoff=1
            )
            return own[0] if own else corrected

        return " ".join(map(chosen, text.split(" "), self.model.corrected(text).split(" ")))

    def __call__(
        self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0, senses: Mask | None = None
    ) -> list[Found]:
        with one_blas_thread():
            return [self._found(self.corrected(text), allowed, senses) for text in texts]

    def _found(self, text: str, allowed: Mask | None, senses: Mask | None) -> Found:
        model, ids = self.model, np.flatnonzero(self.words if allowed is None else allowed)
        vector = unit(model.space(model.encoder([text])[0]) - model.style)
        match = Match(self.matcher, text, vector).within(senses)
        owners, rows = match.glosses_of(ids)
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        signals: dict[str, Floats] = {
            "dense": np.maximum.reduceat(match.dense(rows), starts),
            "lexical": np.maximum.reduceat(match.terms.cosines(rows), starts),
            "spelling": self.spelling.overlap(text).cosines(ids),
        }
        return Found(ids, {part: _WEIGHTS[part] * scores for part, scores in signals.items()}, [], match)


def _lexicon(rows: pd.DataFrame, language: Language) -> CandidateWords:
    words = rows["word"].unique().tolist()
    tagged = rows[["word_id", "tags"]].explode("tags").dropna().drop_duplicates()
    places, tags = pd.factorize(tagged["tags"], sort=True)
    by_word = Rows.of_pairs(tagged["word_id"].to_numpy(), places, len(words))
    tables = {"pos": LabelRows(tags.tolist(), by_word, np.ones(len(tags), np.float32))} if len(tags) else {}
    every, unknown = np.ones(len(words), bool), np.zeros(len(words), np.float32)
    return CandidateWords(language, words, every, unknown, {}, tables, {})
