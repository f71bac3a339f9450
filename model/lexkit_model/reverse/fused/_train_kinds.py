"""Learning to answer requests for opposites and sentences with blanks, if the dev descriptions have them."""

from collections import Counter
from dataclasses import replace

import numpy as np
from tokenizers import Tokenizer

from lexkit_model.arrays import Indices
from lexkit_model.encoder import Graph, LazyGraph
from lexkit_model.encoder._exports import open_masked_lm
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._scoring import Pairs
from lexkit_model.reverse._words import ContentWords
from lexkit_model.reverse.fused._components import Components, MaskedLM
from lexkit_model.reverse.fused._kinds import BLANK, MOST_TOKENS, OPPOSITE, recognise
from lexkit_model.reverse.fused._model import FusedSettings, Fusion
from lexkit_model.reverse.fused._reranker import model_name
from lexkit_model.reverse.fused._train_fusion import fit_linear_fusion, kind_examples

# As with the reranker, a user who names another encoder gets no further download.
_PARTNERS = {"sentence-transformers/all-MiniLM-L6-v2": "distilbert/distilbert-base-uncased"}
_IN_USE = 2.6  # Zipf frequency, just above any that is estimated for a phrase
_ENOUGH = 20  # dev descriptions of a kind


def masked_lm_of(settings: FusedSettings) -> Graph | None:
    name = model_name(settings.masked_lm, _PARTNERS.get(settings.encoder))
    return open_masked_lm(name) if name else None


def train_kinds(
    model: Components, masked_lm: Graph | None, data: ReverseData, settings: FusedSettings
) -> tuple[Components, dict[str, Fusion]]:
    """Return the components, with the masked language model if it is of use, and a fusion for each kind."""
    texts = data.dev.get("dev descriptions", Pairs()).texts
    counts = Counter(recognise(text, data.lexicon.language).kind for text in texts)
    has_evidence = {OPPOSITE: "antonyms" in model.relatives, BLANK: masked_lm is not None}
    kinds = [kind for kind, has in has_evidence.items() if has and counts[kind] >= _ENOUGH]
    if masked_lm and kinds:
        forms = _forms(masked_lm.tokenizer, model.content_words)
        model = replace(model, masked_lm=MaskedLM(LazyGraph(masked_lm), forms))
    return model, {kind: fit_linear_fusion(kind_examples(model, data, settings, kind)) for kind in kinds}


def _forms(tokenizer: Tokenizer, content_words: ContentWords) -> dict[str, Indices]:
    """Return the tokens of the words in use and of their inflected forms, as `MaskedLM` has them."""
    lexicon = content_words.lexicon
    is_used = lexicon.benchmark | (lexicon.zipf >= _IN_USE)
    words = [(lexicon.words[word], word) for word in np.flatnonzero(is_used).tolist()]
    words += [(form, word) for form, word in content_words.lemmas.items() if word >= 0 and is_used[word]]
    encodings = tokenizer.encode_batch_fast([f" {form}" for form, _ in words], add_special_tokens=False)
    rows = [[word, *encoding.ids] for (_, word), encoding in zip(words, encodings, strict=True)]
    return {
        str(tokens): np.array([row for row in rows if len(row) == 1 + tokens], np.int32).reshape(
            -1, 1 + tokens
        )
        for tokens in range(1, 1 + MOST_TOKENS)
    }
