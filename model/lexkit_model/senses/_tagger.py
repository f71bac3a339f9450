"""From raw text to lemmas: sentences, multiword expressions, and parts of speech by a hidden Markov model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import pandas as pd

from lexkit.store import Json
from lexkit_model.senses._corpus import FUNCTION_WORDS
from lexkit_model.senses._inventory import POS, Inventory

_TOKEN = re.compile(
    r"(?:[a-z]\.){2,}|\b(?:mrs?|ms|dr|prof|st|vs|etc)\.|\d+(?:[.,]\d+)+"  # abbreviations and numbers
    r"|[^\W_]+(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|d|ll|m|re|ve)\b"  # clitics
    r"|[^\W_]+(?:-[^\W_]+|['’](?!(?:s|d|ll|m|re|ve)\b)[^\W_]+)*|\n\s*\n|\S",
    re.IGNORECASE,
)
_PART = re.compile("[^-]+|-")
_LONGEST_SENTENCE, _LONGEST_PHRASE = 100, 5  # tokens
_STATES = {"NN": "noun", "JJ": "adj", "RB": "adv", "VB": "auxiliary"}


class Token(NamedTuple):
    """Characters `start` to `end` of a text. A function word has no `pos`."""

    start: int
    end: int
    lemma: str
    pos: str | None


def tagging_counts(tagged: pd.DataFrame | None, inventory: Inventory) -> Json:
    """Count SemCor's parts of speech, lemmas and phrases. Its senses are not read."""
    columns = ["document", "sentence", "text", "tag", "lemma", "pos"]
    rows = (
        pd.DataFrame(columns=columns, dtype="str") if tagged is None else tagged.query("corpus == 'semcor'")
    )
    forms = rows["text"].str.lower().tolist()
    states = rows["pos"].fillna(rows["tag"].str[:2].map(_STATES)).fillna(rows["tag"]).tolist()
    emissions, transitions = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for table, pairs in ((emissions, zip(forms, states, strict=True)), (transitions, pairwise(states))):
        for (given, state), count in Counter(pairs).items():
            table[given][state] = count
    # Only the choices between a form's possible lemmas are kept, such as "glasses" and "glass".
    used = rows[["lemma", "pos"]].assign(form=forms).dropna().value_counts().index
    lemmas = {
        f"{pos} {form}": lemma for lemma, pos, form in used[::-1] if lemma in inventory.stems(form, pos)
    }
    # WordNet has phrases such as "at that" and "go to", whose words mostly just meet.
    apart = Counter(map(" ".join, pairwise(forms))) + Counter(
        map(" ".join, zip(forms, forms[1:], forms[2:], strict=False))
    )
    loose = [
        phrase
        for phrase, count in apart.items()
        if count > max(1, emissions.get(phrase, Counter()).total())
        if any(_phrase_lemma(phrase, pos, inventory) for pos in POS)
    ]
    return {"emissions": emissions, "transitions": transitions, "lemmas": lemmas, "loose": loose}


class Tagger:
    def __init__(self, inventory: Inventory, counts: Json) -> None:
        self.inventory, self.counts, self.loose = inventory, counts, set(counts["loose"])
        totals = {state: sum(row.values()) for state, row in counts["transitions"].items()}
        everything = sum(totals.values())
        # How much likelier each state is after another one than anywhere.
        self.fit = {
            (before, state): math.log((row.get(state, 0) + 1) / (totals[before] * total / everything + 1))
            for before, row in counts["transitions"].items()
            for state, total in totals.items()
        }
        self.readings = lru_cache(1 << 17)(self._readings)

    def sentences(self, text: str) -> Iterator[list[Token]]:
        sentence: list[tuple[int, int, str]] = []
        for start, end, form in (piece for match in _TOKEN.finditer(text) for piece in self._pieces(match)):
            if not form.isspace():
                sentence.append((start, end, form))
            if sentence and (form.isspace() or form in ".!?" or len(sentence) >= _LONGEST_SENTENCE):
                yield self._tagged(sentence)
                sentence = []
        if sentence:
            yield self._tagged(sentence)

    def _pieces(self, match: re.Match[str]) -> list[tuple[int, int, str]]:
        """Split a compound with hyphens, unless WordNet has it whole, with them or with spaces."""
        form = _plain(match[0])
        if "-" not in form or any(self.inventory.lemma(form, pos) for pos in POS):
            return [(*match.span(), form)]
        if form != "-" and self.readings(spaced := form.replace("-", " ")):
            return [(*match.span(), spaced)]
        parts = _PART.finditer(match.string, *match.span())
        return [(*part.span(), _plain(part[0])) for part in parts]

    def _tagged(self, tokens: Sequence[tuple[int, int, str]]) -> list[Token]:
        """Join the longest phrases, and choose the likeliest states by Viterbi search."""
        forms, first = [form for _, _, form in tokens], 0
        paths: dict[str, tuple[float, tuple[Token, ...]]] = {".": (0, ())}
        while first < len(tokens):
            last = min(first + _LONGEST_PHRASE, len(tokens)) - 1
            while last > first and not (
                forms[last] != "'s" and self.readings(_joined(forms[first : last + 1]))
            ):
                last -= 1
            readings = self.readings(_joined(forms[first : last + 1]))
            if "auxiliary" in readings and readings.get("verb", (0, ""))[1] in ("have", "do"):
                helps = any(map(self._is_verb, forms[last + 1 : last + 4]))
                readings = readings if helps else {"verb": readings["verb"]}
            longer = {}
            for state, (chance, lemma) in readings.items():
                score, before = max(
                    (path[0] + self.fit.get((before, state), 0), before) for before, path in paths.items()
                )
                token = Token(tokens[first][0], tokens[last][1], lemma, state if state in POS else None)
                longer[state] = (score + chance, (*paths[before][1], token))
            paths, first = longer, last + 1
        return list(max(paths.values(), key=lambda path: path[0])[1])

    def _lemma(self, form: str, pos: str) -> str | None:
        """SemCor's choice comes first. WordNet's exceptions lack some doubled letters, as in "gutted"."""
        usual: str = self.counts["lemmas"].get(f"{pos} {form}", "")
        single = re.sub(r"([b-df-hj-np-tv-z])\1(ed|ing)$", r"\1", form) if pos == "verb" else form
        choices = (usual, self.inventory.lemma(form, pos), single)
        return next((lemma for lemma in choices if lemma and self.inventory.senses_of(lemma, pos)), None)

    def _is_verb(self, form: str) -> bool:
        readings = self.readings(form)
        return max(readings, key=readings.__getitem__) in ("verb", "auxiliary")

    def _readings(self, form: str) -> dict[str, tuple[float, str]]:
        """Return the log-probability and the lemma of each state. A phrase that is no expression has none."""
        if form == "n't":
            return {"auxiliary": (0, form)}
        if " " in form:
            found = (
                {} if form in self.loose else {pos: _phrase_lemma(form, pos, self.inventory) for pos in POS}
            )
        else:
            found = {pos: self._lemma(form, pos) for pos in POS}
        lemmas = {
            pos: lemma for pos, lemma in found.items() if lemma and self.inventory.senses_of(lemma, pos)
        }
        counts = Counter(self.counts["emissions"].get(form, {}))
        if " " in form or (lemmas and form not in FUNCTION_WORDS):
            counts = Counter(
                {
                    state: count
                    for state, count in counts.items()
                    if state in lemmas or (state not in POS and " " not in form)
                }
            )
            frequencies = {pos: self.inventory.frequency(lemma, pos) for pos, lemma in lemmas.items()}
            counts.update({pos: 2 * uses / sum(frequencies.values()) for pos, uses in frequencies.items()})
        elif not counts:
            content = form not in FUNCTION_WORDS and form[0].isalpha()
            counts["noun" if content else "."] = 1
        return {
            state: (math.log(count / counts.total()), lemmas.get(state, form))
            for state, count in counts.items()
        }


def _plain(token: str) -> str:
    """WordNet is in lower case, and has no accents."""
    form = token.lower().replace("’", "'")
    return form if form.isascii() else re.sub("(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFD", form))


def _joined(forms: Sequence[str]) -> str:
    return " ".join(forms).replace(" 's", "'s")


def _phrase_lemma(phrase: str, pos: str, inventory: Inventory) -> str | None:
    """A verb inflects its first word, and a noun its last or, as in "heads of state", its first."""
    (first, _, tail), (head, _, last) = phrase.partition(" "), phrase.rpartition(" ")
    forms = [phrase]
    if pos in ("noun", "verb") and (pos == "verb" or tail.startswith("of ")):
        forms += [f"{stem} {tail}" for stem in inventory.stems(first, pos)]
    if pos == "noun":
        forms += [f"{head} {stem}" for stem in inventory.stems(last, pos)]
    return next((form for form in forms if inventory.senses_of(form, pos)), None)
