"""The routes of the API."""

import asyncio
import unicodedata
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from lexkit import InputError
from lexkit.store._manifest import Json
from lexkit_model.reverse import Answer, ReverseDictionary
from lexkit_model.server._queue import FilterValues, Kind, Queue
from lexkit_model.server._shapes import (
    RUN,
    DatamuseParameters,
    DatamuseWord,
    Health,
    NamedAnswer,
    Refusal,
    RunInfo,
    SearchParameters,
    WordEntry,
    word_objects,
)

_SAMPLE = 200  # of a run's most frequent words, which show how it is written
_REFUSALS: dict[int | str, Json] = {
    "4XX": {"model": Refusal, "description": "400 for a mistake in the request, or 404 for an unknown word."},
    503: {"model": Refusal, "description": "The queue of lookups is full."},
}


def routes(runs: dict[str, ReverseDictionary], queue: Queue) -> APIRouter:
    router = APIRouter(responses=_REFUSALS)
    about = {name: run.about() | _for_the_page(run) for name, run in runs.items()}

    def run_of(name: str) -> ReverseDictionary:
        fitting = [name] if name in runs else [run for run in runs if name in ("", about[run]["language"])]
        if not fitting:
            raise InputError(f"v={name} is not a run. The runs are {', '.join(runs)}.")
        return runs[fitting[0]]

    async def find(search: SearchParameters, *, near: bool = False, details: bool = True) -> list[Answer]:
        run = run_of(search.v)
        filters = (text.strip() or None for text in (search.pos, search.pattern, search.length, search.label))
        kind = Kind(run, "spelling" if near else "frequency", search.k, FilterValues(*filters))
        if search.q.strip():
            run.check(search.q)  # before it waits, and before it can fail the others in its batch
            kind = kind._replace(by="meaning", details=details)
        return await queue.lookup(kind, search.q)

    @router.get("/words/", include_in_schema=False)
    @router.get("/words", response_model=list[DatamuseWord], response_model_exclude_none=True)
    async def words(given: Annotated[DatamuseParameters, Query()]) -> list[Json]:
        """Find words by meaning and spelling, as Datamuse's `/words` does."""
        given.check()
        search = SearchParameters(
            q=given.ml, k=given.max, pos="", pattern=given.sp, length="", label="", v=given.v
        )
        near = bool(given.sp.strip()) and set(given.sp).isdisjoint("?*[？؟＊")
        answers = await find(search, near=near, details=bool(given.md))
        return word_objects(answers, run_of(given.v), given)

    @router.get("/search", response_model=list[NamedAnswer])
    async def search(given: Annotated[SearchParameters, Query()]) -> list[Json]:
        """Find words with all filters, and the reasons for each, as `lexkit lookup --explain` does."""
        answers, run = await find(given), run_of(given.v)
        correction = await asyncio.to_thread(run.correction, given.q) if given.q.strip() else None
        return [
            asdict(answer) | {"names": run.label_names(answer.word), "correction": correction}
            for answer in answers
        ]

    @router.get("/words/{word:path}", response_model=WordEntry, response_model_exclude_unset=True)
    async def word(
        word: Annotated[str, Path(description="A word of the run, in any letter case.")],
        v: Annotated[str, Query(description=RUN)] = "",
    ) -> Json:
        """Get a word's frequency, definitions and labels."""
        if (entry := run_of(v).entry(word)) is None:
            raise HTTPException(404, f"The run has no word {word[:100]!r}.")
        return entry

    @router.get("/runs", response_model=list[RunInfo])
    async def list_runs() -> list[Json]:
        """List the runs, with their parts of speech and their sources."""
        return [{"name": name} | facts for name, facts in about.items()]

    @router.get("/health", response_model=Health)
    async def health() -> Json:
        """Answer at once, even when the queue is full."""
        return {"status": "ok", "runs": list(runs), "queued": len(queue.jobs), "queue_limit": queue.limit}

    return router


def _for_the_page(run: ReverseDictionary) -> Json:
    """The run's own words say what `languages.toml` does not, so that any language will do."""
    language, words = run.language, [answer.word for answer in run.commonest(_SAMPLE)]
    directions = [unicodedata.bidirectional(letter) for letter in "".join(words)]
    example = next((word for word in words if len(word) > 3 and word.isalpha()), "book")
    return {
        "language_name": language.own_name or language.name,
        "prompt": language.prompt,
        "example_pattern": language.example_pattern or f"{example[0]}??{example[3]}*",
        "example_queries": language.example_queries,
        "right_to_left": directions.count("R") + directions.count("AL") > directions.count("L"),
        "spaced": bool(language.separator),
    }
