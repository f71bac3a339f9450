"""Scoring methods of disambiguation on sense-tagged text, beside the paper's figures."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from lexkit import InputError
from lexkit.progress import stage, warn
from lexkit.store._manifest import Json, write_json
from lexkit.store._places import StrPath
from lexkit.store._replacing import replacing_file
from lexkit.text._grammar import CONTENT
from lexkit_model.senses._inventory import Method, choose_senses, documents
from lexkit_model.senses._methods import FROM_SEMCOR, method_of
from lexkit_model.senses._run import KEYS, REPORT, SenseRun

_TEST_SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")

_MARKS = {"``": "“", "''": "”", "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_CLOSING = re.compile(r"[.,;:!?%)}”']|n't$|'(?:s|d|m|ll|re|ve)$")
_OPENING = ("“", "(", "{", "$")

# From Guo and Diab (2012), "Learning the Latent Semantics of a Concept from its Definition".
_PAPER_COLUMNS = ("all", "noun", "adj", "adv", "verb")
_PAPER_F1: dict[str, dict[str, tuple[float | None, ...]]] = {
    "senseval2": {
        "random": (40.7, 43.9, 43.6, 58.2, 21.6),
        "elesk": (56.0, 63.5, 63.9, 62.1, 30.8),
        "ldavec": (58.6, 68.6, 60.2, 66.1, 33.2),
        "wmfvec": (60.5, 69.7, 64.5, 67.1, 34.9),
        "jcn+elesk": (60.1, 69.3, 63.9, 62.8, 37.1),
        "jcn+wmfvec": (62.1, 70.8, 64.5, 67.1, 39.9),
    },
    "senseval3": {
        "random": (33.5, 39.9, 44.1, None, 33.5),
        "elesk": (52.3, 58.5, 57.7, None, 41.4),
        "ldavec": (53.5, 58.1, 60.8, None, 43.7),
        "wmfvec": (55.8, 61.5, 64.4, None, 43.9),
        "jcn+elesk": (55.4, 60.5, 57.7, None, 47.4),
        "jcn+wmfvec": (57.4, 61.2, 64.4, None, 48.8),
    },
    "semeval2007": {
        "random": (25.6, 27.4, None, None, 24.6),
        "elesk": (42.2, 47.2, None, None, 39.5),
        "ldavec": (43.7, 49.7, None, None, 40.5),
        "wmfvec": (45.1, 52.2, None, None, 41.2),
        "jcn+elesk": (44.5, 52.8, None, None, 40.0),
        "jcn+wmfvec": (45.5, 53.5, None, None, 41.2),
    },
    "semcor": {
        "random": (35.26, 40.13, 50.02, 58.90, 20.08),
        "elesk": (55.43, 61.04, 69.30, 62.85, 43.36),
        "ldavec": (58.17, 63.15, 70.08, 67.97, 46.91),
        "wmfvec": (59.10, 64.64, 71.44, 67.05, 47.52),
        "jcn+elesk": (61.61, 69.61, 69.30, 62.85, 50.72),
        "jcn+wmfvec": (63.05, 70.64, 71.45, 67.05, 51.72),
    },
}


def evaluate(
    run: StrPath, *, methods: Iterable[str] = (), semcor: bool = False, keys: StrPath | None = None
) -> Json:
    """Score the `methods`, or all, on the test sets and, on request, on SemCor. Return the report.

    Each set's answers and gold keys are written to the folder `keys`, which is in the run by default.
    """
    loaded, asked = SenseRun(Path(run)), [methods] if isinstance(methods, str) else list(methods)
    names = [name.lower() for name in asked] or loaded.methods
    scorers = {name: method_of(name, loaded) for name in names}
    text = _text(loaded, semcor)
    answers = text[text["instance"].notna()].reindex(columns=["corpus", "instance", "pos", "senses"])
    known = _known(answers["senses"], loaded)
    answers, sense_ids = answers[known], loaded.inventory.senses["sense_id"].to_numpy()
    texts = [pair for _, rows in text.groupby("corpus") for pair in documents(rows, loaded.inventory)]
    # The tagger has learnt from SemCor, so only the test sets are read as raw text.
    raw_text, raw_answers = (
        RawText(text[text["corpus"] != "semcor"], loaded),
        answers[answers["corpus"] != "semcor"],
    )
    for name, method in scorers.items():
        with stage(name):
            answers[name] = pd.concat(
                [pd.Series(sense_ids[document.choose(method)[0]], rows) for document, rows in texts]
            )
            raw_answers = raw_answers.assign(**{name: raw_text.answers(method).reindex(raw_answers.index)})
    sets = _sets(answers)
    report: Json = {
        "sets": {
            title: {name: _scores(rows, name, title) for name in scorers} for title, rows in sets.items()
        },
        "raw_text": {
            title: {name: _scores(rows, name, title) for name in scorers}
            for title, rows in _sets(raw_answers).items()
        },
        "paper": {title: figures for title in sets if (figures := paper_figures(title))},
        "unresolved": int((~known).sum()),
        "notes": [
            *loaded.manifest["dataset"]["notes"],
            "The test sets are the edition of Raganato et al. (2017), which differs from the paper's copies.",
        ],
    }
    if report["unresolved"]:
        report["notes"].append(
            f"{report['unresolved']:,} words are left out: WordNet has none of their gold keys."
        )
    try:
        _write_keys(sets, names, loaded.path / KEYS if keys is None else Path(keys))
        if not asked and not semcor:
            with replacing_file(loaded.path / REPORT) as draft:
                write_json(draft, report)
    except OSError as error:  # a read-only run can still be scored
        warn(f"the report and keys were not all saved: {error}")
    return report


def _text(run: SenseRun, semcor: bool) -> pd.DataFrame:
    text = (
        run.inventory.table("tagged_text")
        if run.has("tagged_text")
        else pd.DataFrame(columns=["corpus", "source"])
    )
    if (source := "semcor" if semcor else "wsd-eval") not in set(text["source"].unique()):
        raise InputError(
            f"{run.path} comes from a dataset without {source}. Build it with that, and train again."
        )
    return text[text["source"].isin([source, "wsd-eval"])]


def _known(gold: pd.Series, run: SenseRun) -> pd.Series:
    keys = gold.str.split().explode().astype("str")
    sense_ids = set(run.inventory.senses["sense_id"].tolist())
    return keys.map(sense_ids.__contains__).groupby(level=0).any()


def _sets(answers: pd.DataFrame) -> dict[str, pd.DataFrame]:
    tests = answers[answers["corpus"] != "semcor"]
    combined = tests.assign(instance=tests["corpus"] + "." + tests["instance"])
    sets = {name: answers[answers["corpus"] == name] for name in (*_TEST_SETS, "combined", "semcor")}
    return {name: rows for name, rows in (sets | {"combined": combined}).items() if len(rows)}


def _scores(rows: pd.DataFrame, method: str, title: str) -> Json:
    by_pos = {pos: _f1(part, method) for pos in CONTENT if len(part := rows[rows["pos"] == pos])}
    return _f1(rows, method) | {"pos": by_pos, "uses_own_counts": title == "semcor" and method in FROM_SEMCOR}


def _f1(rows: pd.DataFrame, method: str) -> Json:
    """As in the standard scorer, an answer is right if it is any of the gold keys."""
    given = rows.dropna(subset=method)
    right = sum(
        key in gold.split()
        for key, gold in zip(given[method].tolist(), given["senses"].tolist(), strict=True)
    )
    return {
        "n": len(rows),
        "answered": len(given),
        "precision": 100 * right / max(len(given), 1),
        "recall": 100 * right / len(rows),
        "f1": 200 * right / (len(given) + len(rows)),
    }


def _write_keys(sets: dict[str, pd.DataFrame], methods: list[str], folder: Path) -> None:
    for title, rows in sets.items():
        for name, column in {"gold": "senses", **{method: method for method in methods}}.items():
            lines = (rows["instance"] + " " + rows[column].astype("str") + "\n").dropna()
            with replacing_file(folder / f"{title}.{name}.key.txt") as draft:
                draft.write_text("".join(lines.tolist()), "utf-8", newline="\n")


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
    """The test sets without their tokens, lemmas and parts of speech."""

    def __init__(self, text: pd.DataFrame, run: SenseRun) -> None:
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
                [*(choose_senses(tokens, self._inventory, method)[0] for tokens in passages), [-1]]
            )
            answers.append(pd.Series(sense_ids[senses[places]], rows, object))
        return pd.concat(answers)


def paper_figures(name: str) -> Json:
    """Return each method's F1 on a set, for `all` words and by part of speech."""
    rows = _PAPER_F1.get(name, {}).items()
    return {
        method: {key: f1 for key, f1 in zip(_PAPER_COLUMNS, row, strict=True) if f1} for method, row in rows
    }
