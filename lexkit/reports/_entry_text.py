"""What `describe` gives, as text for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lexkit.store import Json


def as_text(entry: Json) -> str:
    return "\n".join(_lines(entry))


def _lines(entry: Json) -> Iterator[str]:
    facts = [f"zipf {entry['zipf']:.2f}", entry["benchmark"] and "benchmark word"]
    yield f"{entry['word']}  ({_listed([*facts, entry['split'] and entry['split'] + ' split'])})"
    for name, rows in entry["labels"].items():
        labels = [row["label"] for row in rows]
        shown = " + ".join(filter(str.strip, labels)) if name == "morphemes" else _listed(labels)
        sources = _listed(row["source"] for row in rows)
        if rows and name == "categories":
            yield f"  {name}:  [{sources}]"
            for level, group in groupby(rows, lambda row: row["level"]):
                yield f"    level {level}: {_listed(row['label'] for row in group)}"
        else:
            yield f"  {name}: {shown}  [{sources}]" if rows else f"  {name}: -"
    sections = {"definitions": _definition, "senses": _sense, "queries": _query}
    for name, lines_of in sections.items():
        if entry[name]:
            yield f"  {name}:"
            yield from (f"    {line}" for row in entry[name] for line in lines_of(row))


def _definition(row: Json) -> Iterator[str]:
    yield f"{row['definition']}  [{_listed([row['pos'], row['source']])}]"


def _query(row: Json) -> Iterator[str]:
    yield f"{row['query']}  [{_listed([row['test_set'], row['source']])}]"


def _sense(sense: Json) -> Iterator[str]:
    yield "{pos} {rank}. {sense_id}  [{lexname}, {synset}, count {count}]".format(**sense)
    details = {name: [sense[name]] for name in ("gloss", "examples")} | {"synonyms": sense["synonyms"]}
    for link in sense["relations"]:
        details.setdefault(link["relation"], []).append("/".join(link["words"]) or link["target"])
    for name, values in details.items():
        if text := _listed(values):
            yield f"  {name}: {'; '.join(text.splitlines())}"


def _listed(values: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))
