"""The routes of the API."""

import asyncio
import unicodedata
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request

from lexkit import InputError
from lexkit.store._manifest import Json
from lexkit_model.reverse import Answer, ReverseDictionary
from lexkit_model.server._examples import Examples, example_queries, examples_of
from lexkit_model.server._queue import BUSY, FilterValues, Kind, Queue
from lexkit_model.server._shapes import (
    RUN,
    DatamuseParameters,
    DatamuseWord,
    Health,
    LabelParameters,
    NamedAnswer,
    NamedLabel,
    Refusal,
    RunInfo,
    SearchParameters,
    WordEntry,
    named_answers,
    named_label,
    word_objects,
)

_SAMPLE = 200  # of a run's most frequent words, which show how it is written
_LISTS = ("pos", "label")  # the parameters that may be repeated


def _refusal(description: str, detail: str) -> Json:
    example = {"application/json": {"example": {"detail": detail}}}
    return {"model": Refusal, "description": description, "content": example}


_MISTAKE: dict[int | str, Json] = {
    "4XX": _refusal("400: the request has a mistake.", "v=es is not a run. The runs are en, zh.")
}
_SEARCH = _MISTAKE | {503: _refusal("The queue of lookups is full.", BUSY)}
_ENTRY = _MISTAKE | {404: _refusal("The run lacks the word.", "The run has no word 'xqzjkw'.")}


def routes(runs: dict[str, ReverseDictionary], queue: Queue, rerank: bool) -> tuple[APIRouter, Examples]:
    router = APIRouter(dependencies=[Depends(_refuse_repeats)])
    about = {name: {"name": name} | run.about() | _for_the_page(run) for name, run in runs.items()}
    for facts in about.values():
        facts["reranks"] = rerank and facts["reranks"]

    def run_of(name: str) -> ReverseDictionary:
        fitting = [name] if name in runs else [run for run in runs if name in ("", about[run]["language"])]
        if not fitting:
            raise InputError(f"v={name} is not a run. The runs are {', '.join(runs)}.")
        return runs[fitting[0]]

    async def find(search: SearchParameters, *, near: bool = False, details: bool = True) -> list[Answer]:
        run = run_of(search.v)
        filters = FilterValues(
            ",".join(_filled(search.pos)) or None,
            search.pattern.strip() or None,
            search.length.strip() or None,
            _filled(search.label) or None,
        )
        kind = Kind(run, "spelling" if near else "frequency", search.k, filters)
        if search.q.strip():
            run.check(search.q)  # before it waits, and before it can fail the others in its batch
            kind = kind._replace(by="meaning", details=details, rerank=rerank and search.rerank)
        return await queue.lookup(kind, search.q)

    def state() -> Json:
        return {"status": "ok", "runs": list(runs), "queued": len(queue.jobs), "queue_limit": queue.limit}

    @router.get("/words/", include_in_schema=False)
    @router.get(
        "/words", response_model=list[DatamuseWord], response_model_exclude_none=True, responses=_SEARCH
    )
    async def words(given: Annotated[DatamuseParameters, Query()]) -> list[Json]:
        """Find words by meaning and spelling, as Datamuse's `/words` does."""
        given.check()
        search = SearchParameters(q=given.ml, k=given.max, pattern=given.sp, v=given.v, rerank=given.rerank)
        near = bool(given.sp.strip()) and set(given.sp).isdisjoint("?*[？؟＊")
        answers = await find(search, near=near, details=bool(given.md))
        return word_objects(answers, run_of(given.v), given)

    @router.get("/search", response_model=list[NamedAnswer], responses=_SEARCH)
    async def search(given: Annotated[SearchParameters, Query()]) -> list[Json]:
        """Find words with all filters, and the reasons for each, as `lexkit lookup --explain` does."""
        return await asyncio.to_thread(named_answers, await find(given), run_of(given.v), given.q)

    @router.get(
        "/words/{word:path}", response_model=WordEntry, response_model_exclude_unset=True, responses=_ENTRY
    )
    async def word(
        word: Annotated[str, Path(description="A word of the run, in any letter case.")],
        v: Annotated[str, Query(description=RUN)] = "",
    ) -> Json:
        """Get a word's frequency, definitions and labels."""
        if (entry := run_of(v).entry(word)) is None:
            raise HTTPException(404, f"The run has no word {word[:100]!r}.")
        return entry

    @router.get("/labels", response_model=list[NamedLabel], responses=_MISTAKE)
    async def labels(given: Annotated[LabelParameters, Query()]) -> list[Json]:
        """Get the names by which people know some labels."""
        return [named_label(label, run_of(given.v)) for label in _filled(given.label)]

    @router.get("/runs", response_model=list[RunInfo])
    async def list_runs() -> list[Json]:
        """List the runs, with their parts of speech and their sources."""
        return list(about.values())

    @router.get("/health", response_model=Health)
    async def health() -> Json:
        """Answer at once, even when the queue is full."""
        return state()

    examples = examples_of(run_of(""), rerank)
    return router, examples | {"/runs": ({}, list(about.values())), "/health": ({}, state())}


async def _refuse_repeats(request: Request) -> None:
    """Or all but the last value would be dropped, and nobody told."""
    given = request.query_params
    for name, value in given.multi_items():
        if name not in _LISTS and value != given[name]:
            raise InputError(f"The parameter {name[:100]} is given twice. Only pos and label may be.")


def _filled(values: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, values)))


def _for_the_page(run: ReverseDictionary) -> Json:
    """The run's own words say what `languages.toml` does not, so that any language will do."""
    language, words = run.language, [answer.word for answer in run.commonest(_SAMPLE)]
    directions = [unicodedata.bidirectional(letter) for letter in "".join(words)]
    example = next((word for word in words if len(word) > 3 and word.isalpha()), "book")
    return {
        "language_name": language.own_name or language.name,
        "prompt": language.prompt,
        "example_pattern": language.example_pattern or f"{example[0]}??{example[3]}*",
        "example_queries": example_queries(run),
        "right_to_left": directions.count("R") + directions.count("AL") > directions.count("L"),
        "spaced": bool(language.separator),
    }
