"""What `Lexicon.show` gives, as text for a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from lexkit.lexicon._labels import named
from lexkit.store._manifest import Json

_MARKS = {"=": "synonyms", "#": "related", "@": "alone"}


def as_text(entry: Json) -> str:
    lines_of = {"word": _word, "label": _label, "synset": _synset, "sense": _sense_of_word}
    return "\n".join(lines_of[entry["kind"]](entry))


def _word(entry: Json) -> Iterator[str]:
    readings = groupby(entry["lemmas"], lambda row: row["lemma"])
    if lemmas := _listed(f"{lemma} ({_listed(row['pos'] for row in rows)})" for lemma, rows in readings):
        yield f"{entry['form']} is a form of {lemmas}"
    facts = [f"zipf {entry['zipf']:.2f}", entry["benchmark"] and "benchmark word"]
    yield f"{entry['word']}  ({_listed([*facts, entry['split'] and entry['split'] + ' split'])})"
    for name in ("display", "traditional", "pinyin"):
        if entry[name] not in (None, entry["word"]):
            yield f"  {name}: {entry[name]}"
    if "homograph" in entry:
        yield f"  see also: {entry['homograph']}"
    for language, rows in groupby(entry["translations"], lambda row: row["language"]):
        yield f"  translations ({language}): {'; '.join(row['translation'] for row in rows)}"
    names = entry["names"]
    for name, rows in entry["labels"].items():
        if name != "morphemes":
            yield from _indented(_label_rows(name, rows, names.get(name, {})))
    if parts := entry["word_parts"]:
        confidence = f"  [confidence {parts[0]['confidence']:.2f}]" * (parts[0]["confidence"] < 1)
        yield f"  word parts: {' + '.join(map(_piece, parts))}{confidence}"
    sections = {
        "predicted": list(_predictions(entry["predicted_labels"], names)),
        "synonym groups": [_group(row) for row in entry["synonym_groups"]],
        "definitions": [_definition(row) for row in entry["definitions"]],
        "senses": [line for sense in entry["senses"] for line in _sense(sense)],
        "queries": [_query(row) for row in entry["queries"]],
    }
    for name, lines in sections.items():
        yield from _section(name, lines)


def _label_rows(table: str, rows: list[Json], names: Mapping[str, str]) -> Iterator[str]:
    shown = {row["label"]: named(row["label"], names.get(row["label"])) for row in rows}
    labels = [shown[row["label"]] for row in rows]
    sources = _listed(row["source"] for row in rows)
    if not rows:
        yield f"{table}: -"
    elif table == "categories":
        yield f"{table}:  [{sources}]"
        for level, group in groupby(rows, lambda row: row["level"]):
            yield f"  level {level}: {_listed(shown[row['label']] for row in group)}"
    else:
        yield f"{table}: {_listed(labels)}  [{sources}]"


def _predictions(rows: list[Json], names: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    for (table, sense), own in groupby(rows, lambda row: (row["table"], row["sense_id"])):
        known = names.get(table, {})
        labels = _listed(
            f"{named(row['label'], known.get(row['label']))} ({row['confidence']:.2f})" for row in own
        )
        yield f"{table} of {sense}: {labels}" if sense else f"{table}: {labels}"


def _piece(part: Json) -> str:
    canonical = named(part["canonical"], part["meaning"])
    form = canonical if part["surface"] == part["canonical"] else f"{part['surface']} < {canonical}"
    return f"{form} ({part['kind']})" if part["kind"] else form


def _group(row: Json) -> str:
    return f"{row['group']} ({_MARKS.get(row['mark'], row['mark'])}) {_listed(row['words'])}".rstrip()


def _definition(row: Json) -> str:
    usage = f"({row['usage']}) " if row.get("usage") else ""
    return f"{usage}{row['definition']}  [{_listed([row['pos'], row['source']])}]"


def _query(row: Json) -> str:
    return f"{row['query']}  [{_listed([row['test_set'], row['source']])}]"


def _sense(sense: Json) -> Iterator[str]:
    about = ", ".join(filter(None, [sense["lexname"], sense["synset"], f"count {sense['count']}"]))
    yield "{pos} {rank}. {sense_id}  [{about}]".format(**sense, about=about)
    yield from _indented(_meaning(sense, "synonyms"))


def _sense_of_word(sense: Json) -> Iterator[str]:
    yield sense["word"]
    yield from _indented(_sense(sense))


def _synset(synset: Json) -> Iterator[str]:
    yield f"{synset['synset']}  ({_listed([synset['pos'], synset['lexname'], synset.get('ili')])})"
    yield from _indented(_meaning(synset, "words"))


def _meaning(row: Json, members: str) -> Iterator[str]:
    details = {name: [row[name]] for name in ("gloss", "examples")} | {members: row[members]}
    for link in row["relations"]:
        details.setdefault(link["relation"], []).append("/".join(link["words"]) or link["target"])
    for name, values in details.items():
        if text := _listed(values):
            yield f"{name}: {'; '.join(text.splitlines())}"


def _label(entry: Json) -> Iterator[str]:
    def title(row: Json) -> str:
        return named(row["label"], row["name"])

    yield f"{entry['table']}={title(entry)}  ({_words(entry['words'])})"
    if entry["ancestors"]:
        yield f"  under: {' > '.join(map(title, entry['ancestors']))}"
    yield f"  commonest: {_listed(entry['commonest'])}"
    yield from _section("below", [f"{title(row)}  ({_words(row['words'])})" for row in entry["children"]])


def _words(count: int) -> str:
    return "1 word" if count == 1 else f"{count:,} words"


def _section(name: str, lines: list[str]) -> Iterator[str]:
    return _indented([f"{name}:", *_indented(lines)] if lines else [])


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _listed(values: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))
