"""Scoring a run on its test sets or a user's queries, and testing whether runs differ by more than chance."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from lexkit import InputError, Language
from lexkit._errors import needing_extra
from lexkit.files import Hints, read_table
from lexkit.progress import warn
from lexkit.store._manifest import Json, read_manifest, write_json
from lexkit.store._places import StrPath
from lexkit.store._replacing import replacing_file
from lexkit_model._devices import on_device
from lexkit_model.arrays import Indices, Mask
from lexkit_model.reverse._report import markdown, paper_figures
from lexkit_model.reverse._run import REPORTS, RUN, ReverseRun, load_run
from lexkit_model.reverse._scoring import (
    CUTOFFS,
    MISSING,
    WORST_RANK,
    Agreement,
    Pairs,
    Ranks,
    Scope,
    query_pairs,
    ranks,
    summarize,
)
from lexkit_model.reverse._words import CandidateWords

_ORDER = ("seen", "unseen", "description", "question")
# The one steers training, and the other stays blind only if it is seldom seen.
_ON_REQUEST = ("dev", "blind")
_NOTES = {
    "seen": "A seen query is a definition, so for this model the set tests retrieval of that very text.",
    "unseen": "On the unseen set the model matches no word's definition. It knows labels and relatives.",
}

PRIORS = ("pos", "initial", "length")

_RESAMPLES = 10_000
_FEWEST = 20  # queries; a bootstrap of fewer is too sure of itself


@needing_extra("model")
def evaluate(
    run: StrPath,
    *,
    queries: StrPath | None = None,
    sets: Sequence[str] = (),
    candidates: str = "benchmark",
    prior: str | None = None,
    rerank: bool = True,
    device: str = "auto",
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Json:
    """Rank each query's target among the `benchmark` words or `all` words, and return the report.

    `queries` is a table with the columns `word` and `query`. Without it, the run's test sets are scored, or
    those named in `sets`. The report on the test sets and the benchmark candidates is also written into the
    run. With a `prior` (`pos`, `initial` or `length`), answers that differ from the target in that respect
    are dropped. Without `rerank`, a second stage is left out. The `device` is for the paper's models. The
    last four keywords say how to read `queries`, where that cannot be told.
    """
    scope, loaded = scope_of(candidates), load_run(Path(run), device)
    language = loaded.manifest["language"]
    chosen = query_sets(loaded, queries, sets, Hints(columns or {}, encoding, delimiter, sheet))
    fits = None if prior is None else agreement(prior, loaded.lexicon)
    found = ranks_by_set(loaded, chosen, scope, fits, own=queries is None, rerank=rerank)
    paper = paper_figures(language, prior) if queries is None else {}
    report = {
        "model": loaded.manifest["settings"]["model"],
        "language": language,
        "candidates": int(scope.words(loaded.lexicon).sum()),
        "prior": prior,
        "reranked": rerank and loaded.reranks,
        "sets": {name: _summary(found[name], pairs) for name, pairs in chosen.items()},
        "paper": {name: paper[name] for name in chosen if name in paper},
        "notes": [*loaded.manifest["dataset"]["notes"]],
    }
    if report["model"] == "fused" and queries is None:
        report["notes"] += [note for name, note in _NOTES.items() if name in chosen]
    if report["reranked"] and queries is None and "seen" in chosen:
        report["notes"].append("The seen set is scored without the second stage.")
    if report["paper"]:
        report["notes"].append("The paper's model was trained on other definitions, with other word vectors.")
    if queries is None and not sets and prior is None and rerank and scope is Scope.BENCHMARK:
        _keep(report, loaded.path)
    return report


def scope_of(candidates: str) -> Scope:
    if candidates not in ("benchmark", "all"):
        raise InputError(f"The candidates are benchmark or all, not {candidates!r}.")
    return Scope(candidates)


def query_sets(run: ReverseRun, file: StrPath | None, names: Sequence[str], hints: Hints) -> dict[str, Pairs]:
    """Return the queries of a user's `file`, or the run's sets with these `names`, or else its tests."""
    if file is not None and names:
        raise InputError("Give either --queries or --set, not both.")
    if file is not None:
        return {Path(str(file).removesuffix(".gz")).stem: _user_pairs(file, hints, run.lexicon.language)}
    sets = query_pairs(run.queries, run.lexicon.language)
    names = [names] if isinstance(names, str) else names
    if unknown := [name for name in names if name not in sets]:
        raise InputError(f"{run.path} has no set {unknown[0]!r}; it has {', '.join(sets) or 'none'}.")
    names = names or [
        name for name in dict.fromkeys([*_ORDER, *sets]) if name in sets and name not in _ON_REQUEST
    ]
    if not names:
        raise InputError(
            f"{run.path} has no test set. Give --queries a table with the columns word and query."
        )
    return {name: sets[name] for name in names}


def ranks_by_set(
    run: ReverseRun,
    sets: Mapping[str, Pairs],
    scope: Scope,
    fits: Agreement | None = None,
    *,
    own: bool,
    rerank: bool = True,
) -> dict[str, Ranks]:
    """The run's `own` unseen targets lack glosses, and would stand out if their rivals' were read.

    Its seen queries are copies of glosses, on which a second stage would spend most of an evaluation's time.
    """
    search = cache(partial(run.model.search, scope))
    with on_device(run.device):
        return {
            name: ranks(
                search(glosses=not (own and name == "unseen")),
                run.lexicon,
                pairs,
                fits,
                rerank=rerank and not (own and name == "seen"),
            )
            for name, pairs in sets.items()
        }


def _summary(found: Ranks, pairs: Pairs) -> Json:
    kinds = np.array(pairs.kinds)
    by_kind = {kind: summarize(found[kinds == kind]) for kind in sorted(set(pairs.kinds) - {""})}
    return summarize(found) | ({"kinds": by_kind} if by_kind else {})


def _user_pairs(file: StrPath, hints: Hints, language: Language) -> Pairs:
    rows, _ = read_table(file, language, ("word", "query"), hints=hints)
    return Pairs(rows["word"].tolist(), [language.normalize_text(query) for query in rows["query"]])


def _keep(report: Json, folder: Path) -> None:
    as_json, as_markdown = (folder / name for name in REPORTS)
    try:
        with replacing_file(as_json) as json_draft, replacing_file(as_markdown) as markdown_draft:
            write_json(json_draft, report)
            markdown_draft.write_text(markdown(report), encoding="utf-8")
    except OSError as error:  # a read-only run can still be scored
        warn(f"the report was not saved: {error}")


def agreement(prior: str, lexicon: CandidateWords) -> Agreement:
    """Return a function that marks the word ids which share a target's `prior`, as in the paper."""
    if prior not in PRIORS:
        raise InputError(f"The prior is one of {', '.join(PRIORS)}, not {prior!r}.")
    if prior != "pos":
        traits = np.array([ord(word[0]) if prior == "initial" else len(word) for word in lexicon.words])
        return lambda words, target: traits[words] == traits[target]
    if not lexicon.pos.labels:
        raise InputError("This run's dataset had no pos table, so a part of speech cannot be the prior.")

    def share_a_tag(words: Indices, target: int) -> Mask:
        """Of a target with no tag nothing is known, so every word fits it."""
        wanted, (owners, tags) = lexicon.pos.rows[target], lexicon.pos.rows.take(words)
        return np.isin(np.arange(len(words)), owners[np.isin(tags, wanted)]) | (len(wanted) == 0)

    return share_a_tag


@needing_extra("model")
def compare(
    runs: Sequence[StrPath],
    *,
    queries: StrPath | None = None,
    sets: Sequence[str] = (),
    candidates: str = "benchmark",
    rerank: bool = True,
    device: str = "auto",
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Json:
    """Score runs on the same queries, and test each against the first with a paired bootstrap.

    The keywords are those of `evaluate`. Each set holds one entry for each run, in order.
    """
    scope, hints = scope_of(candidates), Hints(columns or {}, encoding, delimiter, sheet)
    if isinstance(runs, str) or len(runs) < 2:
        raise InputError("Give at least two runs. The others are compared with the first.")
    if len({read_manifest(Path(run), RUN)["language"] for run in runs}) > 1:
        raise InputError("These runs are in different languages, so they share no queries.")
    shared: dict[str, Pairs] = {}
    found: dict[str, list[Ranks]] = {}
    described: list[Json] = []
    notes: list[str] = []
    for path in map(Path, runs):
        run = load_run(path, device)
        own = query_sets(run, queries, sets, hints)
        shared = shared if described else own
        notes += run.manifest["dataset"]["notes"]
        # Another dataset's unseen words may be in this one's training, so only equal sets are compared.
        for name in [name for name in shared if own.get(name) != shared[name]]:
            notes.append(f"The set {name} is left out: {path} has other queries for it.")
            del shared[name]
        for name, ranked in ranks_by_set(run, shared, scope, own=queries is None, rerank=rerank).items():
            found.setdefault(name, []).append(ranked)
        model = run.manifest["settings"]["model"]
        described.append(
            {"path": str(path), "model": model, "candidates": int(scope.words(run.lexicon).sum())}
        )
    if not shared:
        raise InputError(
            "These runs share no test set. Give --queries a table with the columns word and query."
        )
    if len({run["candidates"] for run in described}) > 1:
        notes.append("The runs choose among different numbers of candidates, and fewer are easier.")
    sets_report = {
        name: [_compared(ranked, found[name][0], index) for index, ranked in enumerate(found[name])]
        for name in shared
    }
    return {"runs": described, "sets": sets_report, "notes": list(dict.fromkeys(notes))}


def _compared(found: Ranks, first: Ranks, index: int) -> Json:
    entry = summarize(found) | {"mrr": float(_measures(found)["mrr"].mean())}
    return entry | difference(found, first) if index else entry


def difference(found: Ranks, baseline: Ranks) -> Json:
    """Return how each measure changes, with its 95% interval, and a verdict on the mean reciprocal rank.

    >>> baseline = np.arange(100)
    >>> difference(baseline // 3, baseline)["verdict"], difference(baseline[::-1], baseline)["verdict"]
    ('better', 'no clear difference')
    """
    rng, before, changes = np.random.default_rng(0), _measures(baseline), {}
    for name, after in _measures(found).items():
        gains, counts = np.unique(after - before[name], return_counts=True)
        # Drawing queries with replacement is drawing how often each distinct gain occurs.
        means = [rng.multinomial(len(found), counts / len(found)) @ gains for _ in range(_RESAMPLES)]
        interval = np.quantile(means, [0.025, 0.975]) / len(found)
        changes[name] = {"mean": float(counts @ gains / len(found)), "interval": interval.tolist()}
    low, high = changes["mrr"]["interval"]
    verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
    return {"changes": changes, "verdict": verdict if len(found) >= _FEWEST else "too few queries"}


def _measures(found: Ranks) -> dict[str, np.ndarray]:
    listed = (found != MISSING) & (found < WORST_RANK)
    hits = {f"acc{cutoff}": 1.0 * (listed & (found < cutoff)) for cutoff in CUTOFFS}
    return {"mrr": listed / (1 + found.clip(min=0)), **hits}
