"""Scoring a run on its test sets, or on a user's queries."""

from collections.abc import Mapping
from pathlib import Path

from lexkit import InputError, Language
from lexkit.files import Hints, read_table
from lexkit.progress import warn
from lexkit.store import Json, StrPath, write_json
from lexkit_model.reverse._run import REPORTS, Run, load_run
from lexkit_model.reverse.data import Pairs, query_pairs
from lexkit_model.reverse.evaluation._priors import agreement
from lexkit_model.reverse.evaluation._published import paper_figures
from lexkit_model.reverse.evaluation._report import markdown
from lexkit_model.reverse.scoring import Scope, ranks, summarize

_ORDER = ("seen", "unseen", "description", "question")


def evaluate(
    run: StrPath,
    *,
    queries: StrPath | None = None,
    candidates: str = "benchmark",
    prior: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Json:
    """Rank each query's target among the `benchmark` words or `all` words, and return the report.

    `queries` is a table with the columns `word` and `query`. Without it, the run's test sets are scored, and
    the report on the benchmark candidates is also written into the run. With a `prior` (`pos`, `initial` or
    `length`), answers that differ from the target in that respect are dropped. The last four keywords say how
    to read `queries`, where that cannot be told.
    """
    scope, loaded = scope_of(candidates), load_run(Path(run))
    language = loaded.manifest["language"]
    sets = query_sets(loaded, queries, Hints(columns or {}, encoding, delimiter, sheet))
    fits = None if prior is None else agreement(prior, loaded.lexicon)
    search = loaded.model.search(scope)
    paper = paper_figures(language, prior) if queries is None else {}
    report = {
        "model": loaded.manifest["settings"]["model"],
        "language": language,
        "candidates": len(search.candidates),
        "prior": prior,
        "sets": {name: summarize(ranks(search, loaded.lexicon, pairs, fits)) for name, pairs in sets.items()},
        "paper": {name: paper[name] for name in sets if name in paper},
        "notes": [*loaded.manifest["dataset"]["notes"]],
    }
    if report["paper"]:
        report["notes"].append("The paper's model was trained on other definitions, with other word vectors.")
    if queries is None and prior is None and scope is Scope.BENCHMARK:
        _keep(report, loaded.path)
    return report


def scope_of(candidates: str) -> Scope:
    if candidates not in ("benchmark", "all"):
        raise InputError(f"The candidates are benchmark or all, not {candidates!r}.")
    return Scope(candidates)


def query_sets(run: Run, file: StrPath | None, hints: Hints) -> dict[str, Pairs]:
    """Return the queries of a user's `file`, or else the run's test sets."""
    language = run.lexicon.language
    if file is not None:
        return {Path(str(file).removesuffix(".gz")).stem: _user_pairs(file, hints, language)}
    sets = query_pairs(run.queries, language)
    if not (names := [name for name in dict.fromkeys([*_ORDER, *sets]) if name in sets and name != "dev"]):
        raise InputError(
            f"{run.path} has no test set. Give --queries a table with the columns word and query."
        )
    return {name: sets[name] for name in names}


def _user_pairs(file: StrPath, hints: Hints, language: Language) -> Pairs:
    rows, _ = read_table(file, language, ("word", "query"), hints=hints)
    return Pairs(rows["word"].tolist(), [language.normalize_text(query) for query in rows["query"]])


def _keep(report: Json, folder: Path) -> None:
    as_json, as_markdown = (folder / name for name in REPORTS)
    try:
        write_json(as_json, report)
        as_markdown.write_text(markdown(report), encoding="utf-8")
    except OSError as error:  # a read-only run can still be scored
        warn(f"the report was not saved: {error}")
