"""The spaCy component `lexkit`, which spaCy finds by an entry point."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

if TYPE_CHECKING:
    from lexkit.text._passages import Passage

_OWN = ["document", "sentence", "start", "end", "text", "lemma", "tag"]  # which spaCy's tokens have
_PREFIX = "lexkit_"


class Component:
    """Sets `token._.lexnames` and the like, with the pipeline's own tokens, lemmas and tags."""

    def __init__(self, dataset: str, **options: Any) -> None:
        # spaCy imports this module for every pipeline, and most do not need lexkit's imports.
        from lexkit import load
        from lexkit_recipes.annotation._annotator import Annotator
        from lexkit_recipes.annotation._labels import CATEGORY_NAMES

        self._annotator = Annotator(dataset, **options)
        self._tables = [*load(dataset).label_tables, CATEGORY_NAMES]
        self._columns = [name for name in self._annotator([]) if name not in _OWN]
        self._register()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._register()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        """A batch's own size is bounded too, in characters."""
        for _, group in groupby(enumerate(docs), lambda numbered: numbered[0] // batch_size):
            yield from self._labelled([doc for _, doc in group])

    def _register(self) -> None:
        for name in self._columns:
            if not Token.has_extension(name):
                Token.set_extension(name, default=None)

    def _labelled(self, docs: list[Doc]) -> list[Doc]:
        from lexkit_recipes.annotation._annotator import labelled_batches
        from lexkit_recipes.annotation._labels import SEPARATOR

        are_lists = [name.removeprefix(_PREFIX) in self._tables for name in self._columns]
        words = deque(token for doc in docs for token in doc if not token.is_space)
        stream = (passage for number, doc in enumerate(docs) for passage in _passages(doc, number))
        for _, rows in labelled_batches(self._annotator, stream):
            for cells in rows[self._columns].to_numpy(object, na_value=None).tolist():
                extensions = words.popleft()._
                for name, cell, is_list in zip(self._columns, cells, are_lists, strict=True):
                    extensions.set(name, list(filter(None, cell.split(SEPARATOR))) if is_list else cell)
        for token in (token for doc in docs for token in doc if token.is_space):
            for name, is_list in zip(self._columns, are_lists, strict=True):
                token._.set(name, [] if is_list else None)
        return docs


def _passages(doc: Doc, number: int) -> Iterator["Passage"]:
    from lexkit.text._passages import BATCH, GivenToken, Passage

    has_sentences = doc.has_annotation("SENT_START")
    begins = [token.is_sent_start for token in doc] if has_sentences else Sentencizer().predict([doc])[0]
    text, start, sentence, tokens = doc.text, 0, 0, list[GivenToken]()
    for token, is_first in zip(doc, begins, strict=True):
        if is_first and token.idx - start > BATCH:
            yield Passage(number, start, text[start : token.idx], tokens)
            start, tokens = token.idx, []
        sentence += bool(is_first)
        if not token.is_space:
            span = token.idx - start, token.idx - start + len(token)
            tokens.append(GivenToken(*span, sentence, token.text, token.lemma_, token.pos_ or token.tag_))
    yield Passage(number, start, text[start:], tokens)


@Language.factory(
    "lexkit", default_config={"senses": None, "all_senses": False, "min_confidence": None}, assigns=[]
)
def make_component(
    nlp: Language, name: str, dataset: str, senses: str | None, all_senses: bool, min_confidence: float | None
) -> Component:
    return Component(dataset, senses=senses, all_senses=all_senses, min_confidence=min_confidence)
