"""What the terms of the report mean, for a reader who has not met them."""

from lexkit.store import Json

_TABLES = {
    "definitions": "What dictionaries say that each word means.",
    "lexnames": "The broad topic of each sense, out of WordNet's 45, such as animals or food.",
    "categories": "Each word's groups in a thesaurus. Level 1 has the broadest, and the next divides them.",
    "sememes": "The small ideas that make up a meaning: a doctor is human, occupation and cure.",
    "morphemes": "The parts that words are built from: un, kind and ness.",
}
QUERIES = "A query is a description whose right answer, the target, is known. They test a reverse dictionary."

_TERMS = {
    "Label": "A tag on a word, such as its topic. Each kind of label has a table.",
    "Coverage": "The share of words that have at least one label, or definition, in a table.",
    "Benchmark words": "The fixed set of words that a model learns, and chooses among when it is tested.",
    "Zipf frequency": "How common a word is. 3 is once in a million words of text, and each step up is ten "
    "times as often: 5 and up is everyday, and under 2 is rare.",
    "POS": "Part of speech, such as noun or verb. A word counts under each of its own.",
    "Split": "The use of a word's definitions: a model learns from train, is tuned on dev, and is tested on "
    "unseen. A word also counts under withheld if one of its definitions would give away held-out text.",
    "(none)": "The words with no known frequency, no part of speech or no definition.",
}
_PREDICTION_TERMS = {
    "Confidence": "The chance, from 0 to 1, that lexkit gives a label which it has guessed.",
    "Held-out words": "Words whose true labels were hidden, so that the guesses could be checked.",
    "Precision": "The share of the guesses that were right.",
    "Recall": "The share of the true labels that were guessed. F1 combines it with precision.",
}


def terms(report: Json) -> dict[str, str]:
    has_predictions = any("predicted" in table for table in report["tables"].values())
    tables = {name: _TABLES[name] for name in report["tables"] if name in _TABLES}
    return _TERMS | tables | (_PREDICTION_TERMS if has_predictions else {})
