"""A run, with what the server asks of it besides lookups."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from lexkit._folders import Json
from lexkit._spelling import near_spellings
from lexkit._text import normalize_script, normalize_word
from lexkit_model.reverse import Answer, ReverseDictionary
from lexkit_model.reverse._lookup import row_columns


class Served(ReverseDictionary):
    def about(self) -> Json:
        sources = self._manifest["dataset"]["sources"].items()
        return {
            "language": self._lexicon.language,
            "model": self._manifest["settings"]["model"],
            "words": len(self._lexicon.words),
            "pos": self._lexicon.pos.labels,
            "credits": [
                {"source": name, "citation": source.get("citation"), "terms": source["terms"]}
                for name, source in sources
                if "missing" not in source and name not in ("semcor", "wordnet-ic", "wsd-eval")
            ],
        }

    def check(self, query: str) -> None:
        """Refuse a query before it waits, and before it can fail the others in its batch."""
        self._check(query)

    def bare_lookup(self, queries: Sequence[str], k: int, pattern: str | None) -> list[list[Answer]]:
        """Give only words and scores, since the reasons of a hundred words take as long as finding them."""
        lexicon, answers = self._lexicon, []
        texts = [normalize_script(text, lexicon.language) for text in queries]
        found = self._search(texts, self._allowed(None, pattern, None))
        for ids, scores, valid in zip(found.word_ids, found.scores, found.valid, strict=True):
            ranked, places = (scores[valid] - scores[valid].mean()).sort(descending=True, stable=True)
            best = zip(ids[valid][places[:k]].tolist(), ranked[:k].tolist(), strict=True)
            answers.append([Answer(lexicon.words[word], score, None, None, []) for word, score in best])
        return answers

    def commonest(self, k: int, pos: str | None, pattern: str | None, length: int | None) -> list[Answer]:
        """With no description, the words that pass the filters are ranked by frequency."""
        pos = None if pos is None else self._tag(pos)
        allowed = self._allowed(pos, pattern, length)
        if allowed is None:
            return []
        ids = allowed.nonzero()[:, 0]
        return self._ranked(ids[self._lexicon.zipf[ids].argsort(descending=True, stable=True)[:k]], pos)

    def spelt_like(self, word: str, k: int) -> list[Answer]:
        lexicon = self._lexicon
        near = near_spellings(normalize_word(word, lexicon.language), lexicon.words, lexicon.zipf.tolist(), k)
        return self._ranked(lexicon.ids_of(near), None)

    def _ranked(self, ids: Tensor, pos: str | None) -> list[Answer]:
        equal = np.zeros(len(self._glosses.texts))
        return [
            Answer(self._lexicon.words[word], len(ids) - place, *self._best_gloss(word, equal, pos), [])
            for place, word in enumerate(ids.tolist())
        ]

    def entry(self, word: str) -> Json | None:
        lexicon, glosses = self._lexicon, self._glosses
        if (
            word_id := lexicon.ids.get(word, lexicon.ids.get(normalize_word(word, lexicon.language)))
        ) is None:
            return None
        rows = self._gloss_rows(word_id)
        return {
            "word": lexicon.words[word_id],
            "zipf": round(float(lexicon.zipf[word_id]), 2),
            "definitions": [
                {"pos": glosses.pos[row] or None, "definition": glosses.texts[row]} for row in rows
            ],
            "labels": {
                name: [table.labels[it] for it in row_columns(table.matrix, word_id)]
                for name, table in lexicon.tables.items()
            },
        }
