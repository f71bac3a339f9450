"""What a tagger needs to know about a form, when it has only a treebank to learn from."""

from functools import cached_property, lru_cache

import numpy as np

from lexkit.dataset._dataset import Dataset
from lexkit.dataset._sorted import ByWord
from lexkit.text._forms import FormIndex
from lexkit.text._grammar import AUXILIARY, CLASSES, CONTENT, VERB
from lexkit.text._lemmatizer import CACHED_FORMS
from lexkit.text._linear import hashes
from lexkit.text._treebank import Treebank, rule_between

ATTRIBUTES: tuple[str, ...] = (
    *(f"last {size}" for size in (1, 2, 4, 5)),
    *("first 1", "first 3", "length"),
    *CONTENT,  # the evidence for the form's likeliest lemma in that class
    *("lemmas", "tables", "change", "guess", "guess ending", "usual", "categories"),
)
_LONG_WORD = 6
_USUAL_RULE = 0.3  # a probability


class FormFeatures:
    def __init__(self, dataset: Dataset, index: FormIndex, treebank: Treebank) -> None:
        self._dataset, self._index, self._treebank = dataset, index, treebank
        self._of_form = lru_cache(CACHED_FORMS)(self._attributes)
        self._classes_of = lru_cache(CACHED_FORMS)(self._classes)

    def of(self, forms: list[str]) -> dict[str, np.ndarray]:
        """Return the hashes of each of the `ATTRIBUTES`."""
        rows = np.array(list(map(self._of_form, forms)), np.uint32).reshape(-1, len(ATTRIBUTES))
        return dict(zip(ATTRIBUTES, rows.T, strict=True))

    def possible_classes(self, forms: list[str]) -> np.ndarray:
        """Return [forms, classes]. The tables may lack a word's part of speech, so a content word has all."""
        return np.array(list(map(self._classes_of, forms)), bool).reshape(-1, len(CLASSES))

    def _classes(self, form: str) -> list[bool]:
        index, treebank = self._index, self._treebank
        is_open = index.may_be_name(form) and not form.replace(",", "").replace(".", "").isnumeric()
        kinds = set(range(AUXILIARY)) if is_open or (index.usual_tag and form.isalpha()) else set()
        # A Chinese treebank's particles include nouns such as 省, so its function words are not used.
        if form[0].isalnum() and not index.usual_tag:
            kinds |= treebank.classes(form)
            if index.readings(form).weights[AUXILIARY] or (
                is_open and treebank.lemma(form, VERB) in treebank.auxiliaries
            ):
                kinds |= {VERB, AUXILIARY}
        return [kind in kinds for kind in range(len(CLASSES))]

    def _attributes(self, form: str) -> list[int]:
        index = self._index
        best = [self._treebank.candidates(form, kind)[0] for kind in range(len(CONTENT))]
        guess = index.lemmatizer.guesses(form, "")[0]
        values: dict[str, object] = {
            **{f"last {size}": form[-size:] for size in (1, 2, 4, 5)},
            "first 1": form[:1],
            "first 3": form[:3],
            "length": min(len(form), _LONG_WORD),
            **{
                name: (
                    own.lemma == form,
                    own.has_pos,
                    own.is_word,
                    own.is_guess,
                    own.probability > _USUAL_RULE,
                )
                for name, own in zip(CONTENT, best, strict=True)
            },
            "lemmas": [own.has_pos for own in best],
            "tables": sorted(index.lemmatizer.frequencies(form)),
            "change": rule_between(form, guess),
            "guess": guess,
            "guess ending": guess[-2:],
            "usual": index.usual_tag and index.usual_tag(form),
            "categories": sorted({label for (label,) in self._categories[form]}),
        }
        return list(hashes(str(values[name]) for name in ATTRIBUTES))

    @cached_property
    def _categories(self) -> ByWord:
        """Cilin's twelve top classes mostly follow the parts of speech."""
        rows = self._dataset.table("categories") if self._dataset.has("categories") else None
        top = rows[rows["level"] == 1] if rows is not None and "level" in rows else None
        return ByWord.by_text(top, "word", ["label"])
