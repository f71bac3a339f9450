"""The parameters and the word objects of Datamuse's `/words`."""

from pydantic import BaseModel, ConfigDict, Field

from lexkit import InputError
from lexkit._folders import Json
from lexkit_model.reverse import Answer
from lexkit_model.reverse._lookup import MAX_PATTERN, MAX_QUERY
from lexkit_model.reverse._search import WORST_RANK
from lexkit_model.server._served import Served

_TAGS = {"noun": "n", "verb": "v", "adj": "adj", "adv": "adv", "名": "n", "动": "v", "形": "adj", "副": "adv"}


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ml: str = Field("", max_length=MAX_QUERY, description="Means like: a description, or a word.")
    sp: str = Field(
        "", max_length=MAX_PATTERN, description="Spelled like: ? is one character, and * any number."
    )
    max: int = Field(100, ge=1, le=WORST_RANK, description="The most words to return.")
    md: str = Field(
        "", max_length=8, description="Metadata: d (definitions), p (parts of speech), f (frequency)."
    )
    v: str = Field("", max_length=255, description="The run, by name or language. The first is the default.")

    def check(self) -> None:
        if others := sorted(set(self.md) - set("dpf,")):
            raise InputError(f"md={others[0]} is not supported. md takes d, p and f.")
        if set(self.sp) & set("#@,+&:") or self.sp.startswith("//"):
            raise InputError(
                "sp takes the wildcards ? and *. OneLook's # @ , + & : and // are not supported."
            )


class Word(BaseModel):
    word: str
    score: int = Field(description="Only its order has a meaning.")
    tags: list[str] | None = Field(None, description="n, v, adj, adv or u, and f:COUNT in a million words.")
    defs: list[str] | None = Field(None, description="Each is a part of speech, a tab and a definition.")


def word_objects(answers: list[Answer], run: Served, metadata: str) -> list[Json]:
    objects = []
    for answer in answers:
        # Datamuse's scores are positive whole numbers, and ours may be below 0.
        word: Json = {
            "word": answer.word,
            "score": 1 + round(1000 * (answer.score - min(0, answers[-1].score))),
        }
        if metadata and (entry := run.entry(answer.word)):
            word |= _metadata(answer, entry, metadata)
        objects.append({key: value for key, value in word.items() if value})
    return objects


def _metadata(answer: Answer, entry: Json, flags: str) -> Json:
    """The part of speech and the definition that matched come first."""
    tags, senses = [], []
    if "p" in flags:
        own = [*(answer.pos or "").split("/")[:1], *entry["labels"].get("pos", [])]
        tags += list(dict.fromkeys(_TAGS.get(it, "u") for it in own if it)) or ["u"]
    if "f" in flags:
        tags.append(f"f:{10 ** (entry['zipf'] - 3) if entry['zipf'] else 0:.6f}")
    if "d" in flags:
        senses = sorted(entry["definitions"], key=lambda it: it["definition"] != answer.definition)
    return {"tags": tags, "defs": [f"{_TAGS.get(it['pos'], 'u')}\t{it['definition']}" for it in senses]}
