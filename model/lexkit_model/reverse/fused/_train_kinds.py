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
from lexkit_model.reverse.fused._kinds import BLANK, OPPOSITE, recognise
from lexkit_model.reverse.fused._model import FusedSettings, Fusion
from lexkit_model.reverse.fused._train_fusion import fit_fusion, kind_examples

# As with the reranker, a user who names another encoder gets no further download.
_PARTNERS = {"sentence-transformers/all-MiniLM-L6-v2": "distilbert/distilbert-base-uncased"}
_ENOUGH = 20  # dev descriptions of a kind


def masked_lm_of(settings: FusedSettings) -> Graph | None:
    names = {"auto": _PARTNERS.get(settings.encoder), "none": None, "": None}
    name = names.get(settings.masked_lm.lower(), settings.masked_lm)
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
        words = _token_words(masked_lm.tokenizer, model.content_words)
        model = replace(model, masked_lm=MaskedLM(LazyGraph(masked_lm), words))
    return model, {
        kind: fit_fusion(kind_examples(model, data, settings, kind), settings.seed) for kind in kinds
    }


def _token_words(tokenizer: Tokenizer, content_words: ContentWords) -> Indices:
    lexicon, count = content_words.lexicon, tokenizer.get_vocab_size()
    spellings = [text.strip() for text in tokenizer.decode_batch([[token] for token in range(count)])]
    # A token that does not come back from its own spelling is the end of a word, such as "ing".
    again = tokenizer.encode_batch_fast([f" {text}" for text in spellings], add_special_tokens=False)
    forms = [
        lexicon.language.normalize_word(text) if encoding.ids == [token] else ""
        for token, (text, encoding) in enumerate(zip(spellings, again, strict=True))
    ]
    lemmas = [content_words.lemmas.get(form, -1) for form in forms]
    return np.array([lexicon.ids_of(forms), lemmas], np.int32)
