"""The test sets as raw text, without their tokens, lemmas and parts of speech."""

import re

import numpy as np
import pandas as pd

from lexkit_model.senses._document import Method, choose_senses
from lexkit_model.senses._run import Run

_MARKS = {"``": "“", "''": "”", "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_CLOSING = re.compile(r"[.,;:!?%)}”']|n't$|'(?:s|d|m|ll|re|ve)$")
_OPENING = ("“", "(", "{", "$")


def written_out(tokens: pd.DataFrame) -> tuple[str, np.ndarray]:
    """Return a document of `tagged_text` as people would type it, and where each of its tokens starts."""
    pieces, starts, length, previous = [], [], 0, "("
    for token in tokens["text"].replace(_MARKS).tolist():
        space = "" if previous in _OPENING or _CLOSING.fullmatch(token) else " "
        pieces.append(space + token)
        starts.append(length + len(space))
        length, previous = length + len(pieces[-1]), token
    return "".join(pieces), np.array(starts)


class RawText:
    def __init__(self, text: pd.DataFrame, run: Run) -> None:
        self._inventory = run.inventory
        self._documents = []
        for _, gold in text.groupby(["corpus", "document"]):
            written, starts = written_out(gold)
            passages = list(run.analyzer.analyze(written))
            # A word's answer is that of our token which holds its first character.
            places = np.searchsorted(pd.concat(passages)["end"], starts, "right")
            self._documents.append((passages, places, gold.index))

    def answers(self, method: Method) -> pd.Series:
        """Return a sense key, or null, for each row of the text."""
        sense_ids = np.array([*self._inventory.senses["sense_id"].tolist(), None], object)
        answers = [pd.Series(dtype=object)]
        for passages, places, rows in self._documents:
            senses = np.concatenate(
                [*(choose_senses(tokens, self._inventory, method) for tokens in passages), [-1]]
            )
            answers.append(pd.Series(sense_ids[senses[places]], rows, object))
        return pd.concat(answers)
