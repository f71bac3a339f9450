"""The reverse dictionary: describe a word, and get the word."""

from lexkit_model.reverse._lookup import Answer, Reason, ReverseDictionary
from lexkit_model.reverse._settings import Settings
from lexkit_model.reverse._train import train
from lexkit_model.reverse.evaluation import compare, evaluate

__all__ = ["Answer", "Reason", "ReverseDictionary", "Settings", "compare", "evaluate", "train"]
