"""The parameters and the word objects of Datamuse's `/words`."""

from pydantic import BaseModel, ConfigDict, Field

from lexkit import InputError, Language
from lexkit.store import Json
from lexkit_model.reverse import Answer, ReverseDictionary

_TAGS = {"noun": "n", "verb": "v", "adj": "adj", "adv": "adv"}


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ml: str = Field(
        "", max_length=ReverseDictionary.MAX_QUERY, description="Means like: a description, or a word."
    )
    sp: str = Field(
        "",
        max_length=ReverseDictionary.MAX_PATTERN,
        description="Spelled like: ? is one character, and * any number.",
    )
    max: int = Field(100, ge=1, le=ReverseDictionary.MAX_ANSWERS, description="The most words to return.")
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


def word_objects(answers: list[Answer], run: ReverseDictionary, metadata: str) -> list[Json]:
    objects = []
    for answer in answers:
        # Datamuse's scores are positive whole numbers, and ours may be below 0.
        word: Json = {
            "word": answer.word,
            "score": 1 + round(1000 * (answer.score - min(0, answers[-1].score))),
        }
        if metadata and (entry := run.entry(answer.word)):
            word |= _metadata(answer, entry, metadata, run.language)
        objects.append({key: value for key, value in word.items() if value})
    return objects


def _metadata(answer: Answer, entry: Json, flags: str, language: Language) -> Json:
    """The part of speech and the definition that matched come first."""
    codes = _TAGS | {language.tag(name) or name: code for name, code in _TAGS.items()}
    tags, senses = [], []
    if "p" in flags:
        own = [*(answer.pos or "").split("/")[:1], *entry["labels"].get("pos", [])]
        tags += list(dict.fromkeys(codes.get(tag, "u") for tag in own if tag)) or ["u"]
    if "f" in flags:
        tags.append(f"f:{10 ** (entry['zipf'] - 3) if entry['zipf'] else 0:.6f}")
    if "d" in flags:
        senses = sorted(entry["definitions"], key=lambda sense: sense["definition"] != answer.definition)
    return {
        "tags": tags,
        "defs": [f"{codes.get(sense['pos'], 'u')}\t{sense['definition']}" for sense in senses],
    }
