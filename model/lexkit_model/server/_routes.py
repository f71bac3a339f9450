"""The routes of the API."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, ConfigDict, Field

from lexkit import InputError, Language
from lexkit.store import Json
from lexkit_model.reverse import Answer, ReverseDictionary
from lexkit_model.server import _datamuse
from lexkit_model.server._queue import Kind, Queue


class Search(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        "",
        max_length=ReverseDictionary.MAX_QUERY,
        description="A description. Without it, frequent words come first.",
    )
    k: int = Field(10, ge=1, le=ReverseDictionary.MAX_ANSWERS, description="The most words to return.")
    pos: str = Field("", max_length=64)
    pattern: str = Field("", max_length=ReverseDictionary.MAX_PATTERN)
    length: int | None = Field(None, ge=1, le=ReverseDictionary.MAX_QUERY)
    v: str = Field("", max_length=255, description="The run, by name or language. The first is the default.")


@dataclass(frozen=True)
class NamedAnswer(Answer):
    names: dict[str, dict[str, str]]  # what the word's labels mean, by table and label
    correction: str | None  # the description that was searched for, if its spelling was mended


class Refusal(BaseModel):
    detail: str


_REFUSALS: dict[int | str, Json] = {
    "4XX": {"model": Refusal, "description": "400 for a mistake in the request, or 404 for an unknown word."},
    503: {"model": Refusal, "description": "The queue of lookups is full."},
}


def routes(runs: dict[str, ReverseDictionary], queue: Queue) -> APIRouter:
    router, about = (
        APIRouter(responses=_REFUSALS),
        {name: run.about() | _page_texts(run.language) for name, run in runs.items()},
    )

    def run_of(name: str) -> ReverseDictionary:
        fitting = [name] if name in runs else [run for run in runs if name in ("", about[run]["language"])]
        if not fitting:
            raise InputError(f"v={name} is not a run. The runs are {', '.join(runs)}.")
        return runs[fitting[0]]

    async def find(search: Search, *, near: bool = False, details: bool = True) -> list[Answer]:
        run, pattern = run_of(search.v), search.pattern.strip() or None
        kind = Kind(
            run, "spelling" if near else "frequency", search.k, search.pos or None, pattern, search.length
        )
        if search.q.strip():
            run.check(search.q)  # before it waits, and before it can fail the others in its batch
            kind = kind._replace(by="meaning", details=details)
        return await queue.lookup(kind, search.q)

    @router.get(
        "/words/",
        response_model=list[_datamuse.Word],
        response_model_exclude_none=True,
        include_in_schema=False,
    )
    @router.get("/words", response_model=list[_datamuse.Word], response_model_exclude_none=True)
    async def words(given: Annotated[_datamuse.Parameters, Query()]) -> list[Json]:
        """Find words by meaning and spelling, as Datamuse's `/words` does."""
        given.check()
        search = Search(q=given.ml, k=given.max, pos="", pattern=given.sp, length=None, v=given.v)
        near = bool(given.sp.strip()) and set(given.sp).isdisjoint("?*[？＊")
        return _datamuse.word_objects(
            await find(search, near=near, details=bool(given.md)), run_of(given.v), given.md
        )

    @router.get("/search")
    async def search(given: Annotated[Search, Query()]) -> list[NamedAnswer]:
        """Find words with all filters, and the reasons for each, as `lexkit lookup --explain` does."""
        answers, run = await find(given), run_of(given.v)
        correction = await asyncio.to_thread(run.correction, given.q) if given.q.strip() else None
        return [
            NamedAnswer(**vars(answer), names=run.label_names(answer.word), correction=correction)
            for answer in answers
        ]

    @router.get("/words/{word:path}")
    async def word(word: str, v: str = "") -> Json:
        """Get a word's frequency, definitions and labels."""
        if (entry := run_of(v).entry(word)) is None:
            raise HTTPException(404, f"The run has no word {word[:100]!r}.")
        return entry

    @router.get("/runs")
    async def list_runs() -> list[Json]:
        """List the runs, with their parts of speech and their sources."""
        return [{"name": name} | facts for name, facts in about.items()]

    @router.get("/health")
    async def health() -> Json:
        """Answer at once, even when the queue is full."""
        return {"status": "ok", "runs": list(runs), "queued": len(queue.jobs), "queue_limit": queue.limit}

    return router


def _page_texts(language: Language) -> Json:
    return {
        "language_name": language.own_name or language.name,
        "prompt": language.prompt,
        "example_pattern": language.example_pattern,
        "example_queries": language.example_queries,
    }
