"""Running text: its tokens and multiword terms, their lemmas, and their parts of speech in context."""

from lexkit.text._analyzer import Analyzer
from lexkit.text._grammar import commonest_forms, function_words
from lexkit.text._lemmatizer import Lemmatizer

__all__ = ["Analyzer", "Lemmatizer", "commonest_forms", "function_words"]
