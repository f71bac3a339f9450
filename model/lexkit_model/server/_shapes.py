"""The parameters and the replies of the API, as `/docs` describes them: lexkit's own, then Datamuse's."""

from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from lexkit import InputError
from lexkit.store._manifest import Json
from lexkit_model.reverse import Answer, ReverseDictionary, are_poor

RUN = "The run, by name or language. The first is the default."
_RERANK = "With false, the second stage is left out, which is quicker and less accurate."
_MOST_VALUES = 16  # of a parameter that is repeated

_Names = Annotated[
    dict[str, dict[str, str]],
    Field(description="The names of the word's labels, by table and label. Not every label has one."),
]
_Usage = Annotated[str | None, Field(description="The definition's usage labels, such as `UK; informal`.")]
_Language = Annotated[str | None, Field(description="The definition's language, if that is not the run's.")]
_Spelling = Annotated[
    str | None, Field(description="The word as it is written in this sense, if that differs: `Paris`.")
]
_Tag = Annotated[str, Field(max_length=64)]
_Label = Annotated[str, Field(max_length=1000)]

_TAGS = {"noun": "n", "verb": "v", "adj": "adj", "adv": "adv"}


class SearchParameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        default="",
        max_length=ReverseDictionary.MAX_QUERY,
        description="A description. With filters alone, the most frequent words that pass them come first, "
        "and under a label its most typical words. With neither, the list is empty.",
    )
    k: int = Field(
        default=10, ge=1, le=ReverseDictionary.MAX_ANSWERS, description="The most words to return."
    )
    pos: list[_Tag] = Field(
        default=[],
        max_length=_MOST_VALUES,
        description="A part of speech that `/runs` lists. Repeat it, or write `noun,verb`, for words that "
        "have any of several.",
    )
    pattern: str = Field(
        default="",
        max_length=ReverseDictionary.MAX_PATTERN,
        description="The whole spelling: `?` is one character, `*` any number, and `[ae]` either.",
    )
    length: str = Field(
        default="", max_length=64, description="The number of characters: `6`, `6-8` or `6+`."
    )
    label: list[_Label] = Field(
        default=[],
        max_length=_MOST_VALUES,
        description="A label of the word, after its table: `lexnames=noun.animal`. Repeat it for words that "
        "have all of several.",
    )
    v: str = Field(default="", max_length=255, description=RUN)
    rerank: bool = Field(default=True, description=_RERANK)


class LabelParameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: list[_Label] = Field(
        default=[], max_length=_MOST_VALUES, description="A label after its table. Repeat it for several."
    )
    v: str = Field(default="", max_length=255, description=RUN)


class NamedLabel(BaseModel):
    table: str
    label: str
    name: str = Field(description="What it means. A word part, or a label with no name, stands for itself.")


class AnswerReason(BaseModel):
    part: str = Field(description="A label table, a matcher, a prior or an adjustment.")
    score: float = Field(
        description="What it gave the word, beyond the average word that was considered. It may be negative, "
        "and a high one does not show that the word fits."
    )
    labels: list[str] = Field(
        description="For a label table, up to five of the word's own labels, the most strongly suggested "
        "first, even if the description suggests none. It is empty for any other part."
    )
    holds: bool = Field(
        description="Whether the part speaks for the word by itself, whatever the others got."
    )


class NamedAnswer(BaseModel):
    word: str
    score: float = Field(description="Higher is better. Scores compare only within one list.")
    pos: str | None = Field(description="That of the definition, or else the word's own, joined by `/`.")
    definition: str | None = Field(description="The one that matches the description best.")
    reasons: list[AnswerReason] = Field(
        description="Every part of the score, whether it speaks for the word or against it, in no order. "
        "They add up to the score. With no description, the list is empty."
    )
    usage: _Usage
    offensive: bool = Field(description="Whether the word is offensive in the sense that was asked for.")
    language: _Language
    spelling: _Spelling
    fit: Literal["close", "loose", "poor"] | None = Field(
        description="How well the word fits the description, whatever the other answers are. It is null "
        "with no description, for a model that cannot tell, and for an opposite or a blank that is not "
        "gibberish."
    )
    similarity: float | None = Field(description="The cosine of the description and the definition.")
    shared: list[str] = Field(description="The description's content words that the definition has.")
    names: _Names
    correction: str | None = Field(description="What was searched for, if the spelling was corrected.")
    poor_list: bool = Field(description="Whether the whole list is one of poor matches.")


def named_answers(answers: list[Answer], run: ReverseDictionary, q: str) -> list[Json]:
    """The reply is a list, so each answer repeats what is true of all."""
    of_all = {"correction": run.correction(q) if q.strip() else None, "poor_list": are_poor(answers)}
    return [asdict(answer) | {"names": run.label_names(answer.word)} | of_all for answer in answers]


def named_label(condition: str, run: ReverseDictionary) -> Json:
    table, _, label = condition.partition("=")
    if not label:
        raise InputError("Give a label as TABLE=LABEL, such as lexnames=noun.animal.")
    name = label if table == "morphemes" else run.label_name(table, label)
    return {"table": table, "label": label, "name": name}


class Definition(BaseModel):
    pos: str | None
    definition: str
    usage: _Usage = None
    offensive: bool = Field(default=False, description="Whether a dictionary calls it offensive or vulgar.")
    language: _Language = None
    spelling: _Spelling = None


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
    labels: dict[str, list[str]] = Field(
        description="The labels that the sources give to any sense of the word, by table. Every table of the "
        "run is there, with an empty list if the word has no label in it. Predicted labels are not."
    )
    word_parts: list[WordPart] = Field(description="Empty unless the word is likely to have these parts.")
    predicted: dict[str, dict[str, float]] = Field(
        description="The labels that `lexkit complete` predicted for the word, by table, each with its "
        "confidence from 0 to 1. It is `{}` if there are none, as for every word of a dataset that was not "
        "completed."
    )
    names: _Names


class Credit(BaseModel):
    source: str
    citation: str | None
    terms: str


class RunInfo(BaseModel):
    name: str = Field(description="What `v` takes.")
    language: str
    language_name: str
    model: str
    reranks: bool = Field(description="Whether its lookups have a second stage.")
    dictionary: str | None = Field(description="The name of the glossary that it searches, if any.")
    words: int
    pos: list[str] = Field(description="The parts of speech that `/search` takes.")
    pos_names: dict[str, str]
    credits: list[Credit]
    prompt: str = Field(description="What the page shows in the empty search box.")
    example_pattern: str
    example_queries: list[str]
    right_to_left: bool = Field(description="Whether its words are written so.")
    spaced: bool = Field(description="Whether its language puts spaces between words.")


class Health(BaseModel):
    status: str
    runs: list[str]
    queued: int = Field(description="The lookups that wait or run.")
    queue_limit: int


class Refusal(BaseModel):
    detail: str = Field(description="The cause, and what to do.")


class DatamuseParameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ml: str = Field(
        default="",
        max_length=ReverseDictionary.MAX_QUERY,
        description="Means like: a description, or a word.",
    )
    sp: str = Field(
        default="",
        max_length=ReverseDictionary.MAX_PATTERN,
        description="Spelled like. With wildcards it is a pattern for the whole word: `?` is one character, "
        "and `*` any number. With none, it finds similar spellings if it stands alone, and only that very "
        "word beside `ml`.",
    )
    max: int = Field(
        default=100, ge=1, le=ReverseDictionary.MAX_ANSWERS, description="The most words to return."
    )
    md: str = Field(
        default="", max_length=8, description="Metadata: d (definitions), p (parts of speech), f (frequency)."
    )
    v: str = Field(default="", max_length=255, description=RUN)
    rerank: bool = Field(default=True, description=_RERANK)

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
