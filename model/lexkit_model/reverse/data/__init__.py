"""What models learn from: words, labels, definitions and word vectors."""

from lexkit_model.reverse.data._channels import Channel, every_channel
from lexkit_model.reverse.data._encodings import Group, encode, gloss_groups, word_groups
from lexkit_model.reverse.data._glosses import Glosses
from lexkit_model.reverse.data._lexicon import Lexicon, row_columns
from lexkit_model.reverse.data._pairs import Pairs, query_pairs
from lexkit_model.reverse.data._terms import TermIndex, phrase_terms, spelling_terms, unit_rows
from lexkit_model.reverse.data._training_data import TrainingData
from lexkit_model.reverse.data._vectors import VectorSettings, word_vectors

__all__ = [
    "Channel",
    "Glosses",
    "Group",
    "Lexicon",
    "Pairs",
    "TermIndex",
    "TrainingData",
    "VectorSettings",
    "encode",
    "every_channel",
    "gloss_groups",
    "phrase_terms",
    "query_pairs",
    "row_columns",
    "spelling_terms",
    "unit_rows",
    "word_groups",
    "word_vectors",
]
