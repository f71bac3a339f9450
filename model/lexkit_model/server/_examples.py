"""The examples of `/docs`: requests that the default run answers, and what it really replies to them."""

from fastapi.encoders import jsonable_encoder

from lexkit import InputError
from lexkit.store._manifest import Json
from lexkit_model.reverse import Answer, ReverseDictionary
from lexkit_model.reverse.fused._kinds import recognise
from lexkit_model.server._shapes import DatamuseParameters, named_answers, named_label, word_objects

_ANSWERS = 2
_SAMPLE = 40  # of the most frequent words, which supply a label or a description if nothing else does

Examples = dict[str, tuple[Json, object]]  # by route, the parameters of a request and its reply


def examples_of(run: ReverseDictionary, rerank: bool) -> Examples:
    common = run.commonest(_SAMPLE)
    q = _description(run, common)
    answers = run.lookup(q, _ANSWERS, rerank=rerank)
    given = DatamuseParameters(ml=q, max=_ANSWERS, md="dp")
    entries = [run.entry(answer.word) or {} for answer in [*answers, *common]]
    tables = (table for entry in entries for table in entry["labels"].items())
    labels = [f"{table}={own[0]}" for table, own in tables if own and table != "pos"][:1]
    return {
        "/words": (given.model_dump(exclude_unset=True), word_objects(answers, run, given)),
        "/search": ({"q": q, "k": _ANSWERS}, named_answers(answers, run, q)),
        "/words/{word}": ({"word": entries[0]["word"]}, entries[0]),
        "/labels": ({"label": labels}, [named_label(label, run) for label in labels]),
    }


def with_examples(schema: Json, examples: Examples) -> Json:
    """Write them into an OpenAPI schema. FastAPI's own way would drop the fields that are null."""
    for path, (given, reply) in examples.items():
        route = schema["paths"][path]["get"]
        for parameter in route.get("parameters", []):
            if parameter["name"] in given:
                parameter["example"] = given[parameter["name"]]
        route["responses"]["200"]["content"]["application/json"]["example"] = jsonable_encoder(reply)
    return schema


def example_queries(run: ReverseDictionary) -> list[str]:
    """A language's examples describe words that a glossary is unlikely to have."""
    queries = [] if run.about()["dictionary"] else run.language.example_queries
    return [query for query in queries if _knows_the_kind(run, query)]


def _knows_the_kind(run: ReverseDictionary, query: str) -> bool:
    """Only some runs have learnt opposites and blanks. The others would answer with synonyms."""
    kind = recognise(query, run.language).kind
    return not kind or any(
        reason.part == kind for answer in run.lookup(query, 1) for reason in answer.reasons
    )


def _description(run: ReverseDictionary, common: list[Answer]) -> str:
    definitions = [(answer.definition or "")[: run.MAX_QUERY] for answer in reversed(common)]
    for text in [*example_queries(run), *definitions]:
        try:
            run.check(text)
        except InputError:
            continue
        return text
    return "a word"
