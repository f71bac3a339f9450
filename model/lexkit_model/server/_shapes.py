"""The parameters and the replies of the API, as `/docs` describes them: lexkit's own, then Datamuse's."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from lexkit import InputError
from lexkit.store._manifest import Json
from lexkit_model.reverse import Answer, ReverseDictionary

RUN = "The run, by name or language. The first is the default."

_Names = Annotated[
    dict[str, dict[str, str]],
    Field(
        description="What the word's labels mean, by table and label.",
        examples=[{"lexnames": {"noun.animal": "animals"}}],
    ),
]
_Usage = Annotated[str | None, Field(description="The definition's labels.", examples=["UK; informal"])]
_Offensive = Annotated[bool, Field(description="Whether a dictionary calls it offensive or vulgar.")]
_Language = Annotated[str | None, Field(description="The definition's, if that is not the run's.")]

_TAGS = {"noun": "n", "verb": "v", "adj": "adj", "adv": "adv"}


class SearchParameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        "",
        max_length=ReverseDictionary.MAX_QUERY,
        description="A description. With filters alone, the most frequent words that pass them come first. "
        "With neither, the list is empty.",
    )
    k: int = Field(10, ge=1, le=ReverseDictionary.MAX_ANSWERS, description="The most words to return.")
    pos: str = Field(
        "", max_length=64, description="A part of speech that `/runs` lists, or several: `noun,verb`."
    )
    pattern: str = Field(
        "",
        max_length=ReverseDictionary.MAX_PATTERN,
        description="The whole spelling: `?` is one character, `*` any number, and `[ae]` either.",
    )
    length: str = Field("", max_length=64, description="The number of characters: `6`, `6-8` or `6+`.")
    label: str = Field(
        "", max_length=1000, description="A label of the word, after its table: `lexnames=noun.animal`."
    )
    v: str = Field("", max_length=255, description=RUN)


class AnswerReason(BaseModel):
    part: str = Field(description="A label table, a matcher or a prior.")
    score: float = Field(description="What it gave the word, beyond the average word that was considered.")
    labels: list[str] = Field(description="The word's labels that the description suggests, the most first.")


class NamedAnswer(BaseModel):
    word: str
    score: float = Field(description="Higher is better. Scores compare only within one list.")
    pos: str | None = Field(description="That of the definition, or else the word's own, joined by `/`.")
    definition: str | None = Field(description="The one that matches the description best.")
    reasons: list[AnswerReason] = Field(description="Their scores add up to the answer's.")
    usage: _Usage
    offensive: _Offensive
    language: _Language
    names: _Names
    correction: str | None = Field(description="What was searched for, if the spelling was corrected.")


class Definition(BaseModel):
    pos: str | None
    definition: str
    usage: _Usage = None
    offensive: _Offensive = False
    language: _Language = None


class WordPart(BaseModel):
    surface: str
    canonical: str = Field(description="The part before any change of spelling: `happy` for `happi`.")
    kind: str | None = Field(description="`prefix`, `root`, `suffix` or `inflection`, if that is known.")
    meaning: str | None = Field(description="What the part means in this word, if that is known.")
    confidence: float = Field(description="The chance that all of the word's parts are right.")


class WordEntry(BaseModel):
    word: str
    zipf: float = Field(description="3 is once in a million words, 4 is ten times, and 0 is not known.")
    definitions: list[Definition]
    labels: dict[str, list[str]] = Field(description="By table.", examples=[{"lexnames": ["noun.animal"]}])
    word_parts: list[WordPart] = Field(description="Empty unless the word is likely to have these parts.")
    predicted: dict[str, dict[str, float]] = Field(
        description="The confidence of each predicted label, by table and label.",
        examples=[{"sememes": {"livestock|牲畜": 0.9}}],
    )
    names: _Names


class Credit(BaseModel):
    source: str
    citation: str | None
    terms: str


class RunInfo(BaseModel):
    name: str = Field(description="What `v` takes.")
    language: str = Field(examples=["en"])
    language_name: str
    model: str = Field(examples=["fused"])
    words: int
    pos: list[str] = Field(description="The parts of speech that `/search` takes.")
    pos_names: dict[str, str] = Field(examples=[{"adj": "adjective"}])
    credits: list[Credit]
    prompt: str = Field(description="What the page shows in the empty search box.")
    example_pattern: str
    example_queries: list[str]
    right_to_left: bool = Field(description="Whether its words are written so.")
    spaced: bool = Field(description="Whether its language puts spaces between words.")


class Health(BaseModel):
    status: str = Field(examples=["ok"])
    runs: list[str]
    queued: int = Field(description="The lookups that wait or run.")
    queue_limit: int


class Refusal(BaseModel):
    detail: str = Field(description="The cause, and what to do.")


class DatamuseParameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ml: str = Field(
        "", max_length=ReverseDictionary.MAX_QUERY, description="Means like: a description, or a word."
    )
    sp: str = Field(
        "",
        max_length=ReverseDictionary.MAX_PATTERN,
        description="Spelled like: `?` is one character, and `*` any number.",
    )
    max: int = Field(100, ge=1, le=ReverseDictionary.MAX_ANSWERS, description="The most words to return.")
    md: str = Field(
        "", max_length=8, description="Metadata: d (definitions), p (parts of speech), f (frequency)."
    )
    v: str = Field("", max_length=255, description=RUN)

    def check(self) -> None:
        if others := sorted(set(self.md) - set("dpf,")):
            raise InputError(f"md={others[0]} is not supported. md takes d, p and f.")
        if set(self.sp) & set("#@,+&:") or self.sp.startswith("//"):
            raise InputError(
                "sp takes the wildcards ? and *. OneLook's # @ , + & : and // are not supported."
            )


class DatamuseWord(BaseModel):
    word: str
    score: int = Field(description="Only its order has a meaning.")
    tags: list[str] | None = Field(
        None, description="With ml or md=p: n, v, adj, adv or u. With md=f: f:COUNT in a million words."
    )
    defs: list[str] | None = Field(None, description="Each is a part of speech, a tab and a definition.")


def word_objects(answers: list[Answer], run: ReverseDictionary, given: DatamuseParameters) -> list[Json]:
    codes = _TAGS | {run.language.tag(name) or name: code for name, code in _TAGS.items()}
    # Datamuse gives the parts of speech of every answer to `ml`, asked or not.
    flags, objects = given.md + "p" * bool(given.ml.strip()), []
    for answer in answers:
        # Its scores are positive whole numbers, and ours may be below 0.
        score = 1 + round(1000 * (answer.score - min(0, answers[-1].score)))
        entry = run.entry(answer.word) if given.md else None
        word = {"word": answer.word, "score": score} | _metadata(answer, entry or {}, flags, codes)
        objects.append({key: value for key, value in word.items() if value})
    return objects


def _metadata(answer: Answer, entry: Json, flags: str, codes: dict[str, str]) -> Json:
    """The part of speech and the definition that matched come first."""
    tags, senses = [], []
    if "p" in flags:
        own = [*(answer.pos or "").split("/"), *entry.get("labels", {}).get("pos", [])]
        tags += list(dict.fromkeys(codes.get(tag, "u") for tag in own if tag)) or ["u"]
    if "f" in flags:
        tags.append(f"f:{10 ** (entry['zipf'] - 3) if entry['zipf'] else 0:.6f}")
    if "d" in flags:
        senses = sorted(entry["definitions"], key=lambda sense: sense["definition"] != answer.definition)
    return {
        "tags": tags,
        "defs": [f"{codes.get(sense['pos'], 'u')}\t{sense['definition']}" for sense in senses],
    }
