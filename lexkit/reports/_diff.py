"""What changed between two datasets, as JSON and as text for a terminal."""

import pyarrow as pa

from lexkit.dataset._coverage import covering_tables, overview, percent
from lexkit.dataset._dataset import Dataset, as_dataset, read_arrow
from lexkit.progress import warn
from lexkit.reports._console import print_table
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath

_EXAMPLES = 10

_SIDES = ("before", "after")
_SIGNS = {"added": "+", "removed": "-"}
_EXAMPLE_ROWS, _EXAMPLE_WIDTH = 5, 100


def diff(before: Dataset | StrPath, after: Dataset | StrPath) -> Json:
    """Say which words, definitions and labels `after` adds to `before`, which it removes, and the coverage.

    Rows are matched by their word and their text. `["words"]["added"]` and `["words"]["removed"]` list all
    such words, the commonest first. Definitions and labels have counts, and examples.
    """
    old, new = as_dataset(before), as_dataset(after)
    if old.language != new.language:
        warn(f"The languages differ ({old.language} and {new.language}), so words match only by spelling.")
    old_words, new_words = (read_arrow(dataset, "words", ["word", "zipf"]) for dataset in (old, new))
    old_report, new_report = overview(old), overview(new)
    tables = {}
    for name in dict.fromkeys([*covering_tables(old), *covering_tables(new)]):
        old_rows, new_rows = _pairs(old, name), _pairs(new, name)
        tables[name] = {
            **_sides(len(old_rows), len(new_rows)),
            "added": _summary(_only_in(new_rows, old_rows), new_words),
            "removed": _summary(_only_in(old_rows, new_rows), old_words),
            "coverage": _sides(old_report["tables"].get(name), new_report["tables"].get(name)),
        }
    return {
        "language": _sides(old.language, new.language),
        "words": {
            **_sides(len(old_words), len(new_words)),
            "added": _new_words(new_words, old_words),
            "removed": _new_words(old_words, new_words),
        },
        "benchmark_words": _sides(old_report["benchmark_words"], new_report["benchmark_words"]),
        "tables": tables,
        "other_tables": {
            name: _sides(_size(old, name), _size(new, name))
            for name in dict.fromkeys([*old.tables, *new.tables])
            if name != "words" and name not in tables
        },
        "only_before": [name for name in old.tables if name not in new.tables],
        "only_after": [name for name in new.tables if name not in old.tables],
    }


def _sides(before: object, after: object) -> Json:
    return {"before": before, "after": after}


def _size(dataset: Dataset, table: str) -> int | None:
    return int(dataset.manifest["tables"][table]["rows"]) if table in dataset.tables else None


def _pairs(dataset: Dataset, table: str) -> pa.Table:
    """Return each word with each of its definitions or labels, once."""
    columns = ["word", "definition" if table == "definitions" else "label"]
    if table not in covering_tables(dataset):
        return pa.schema(dict.fromkeys(columns, pa.string())).empty_table()
    return read_arrow(dataset, table, columns).group_by(columns).aggregate([])


def _only_in(rows: pa.Table, others: pa.Table) -> pa.Table:
    return rows.join(others, others.column_names, join_type="left anti")


def _commonest_first(rows: pa.Table) -> pa.Table:
    texts = rows.drop_columns("zipf").column_names
    return rows.sort_by([("zipf", "descending"), *((name, "ascending") for name in texts)]).select(texts)


def _new_words(words: pa.Table, others: pa.Table) -> list[str]:
    return list(_commonest_first(_only_in(words, others.select(["word"])))["word"].to_pylist())


def _summary(rows: pa.Table, words: pa.Table) -> Json:
    """Count rows and their words, and give one row of each of the commonest words."""
    text = rows.column_names[1]
    firsts = rows.group_by("word").aggregate([(text, "min")]).rename_columns({f"{text}_min": text})
    examples = _commonest_first(firsts.join(words, "word")).slice(0, _EXAMPLES)
    return {"count": len(rows), "words": len(firsts), "examples": examples.to_pylist()}


def print_diff(report: Json) -> None:
    words, tables = report["words"], report["tables"]
    rows = [["words", *_sizes(words), *(f"{len(words[change]):,}" for change in _SIGNS), "", ""]]
    rows.append(["benchmark words", *_sizes(report["benchmark_words"]), "", "", "", ""])
    for name, table in tables.items():
        counts = [f"{table[change]['count']:,}" for change in _SIGNS]
        rows.append([name, *_sizes(table), *counts, _coverage(table, "all"), _coverage(table, "benchmark")])
    rows += [[name, *_sizes(table), "", "", "", ""] for name, table in report["other_tables"].items()]
    header = ["Table", "Before", "After", "Added", "Removed", "Coverage", "Of the benchmark"]
    print_table(header, rows, right=range(1, len(header)))

    sections = [
        f"Tables only {side}: {', '.join(report[f'only_{side}'])}"
        for side in _SIDES
        if report[f"only_{side}"]
    ]
    changes = [f"Words {change}: {_some(words[change])}" for change in _SIGNS if words[change]]
    changes += ["\n".join([name, *lines]) for name, table in tables.items() if (lines := _examples(table))]
    for section in sections + (changes or ["The words, definitions and labels are the same."]):
        print(f"\n{section}")


def _sizes(sides: Json) -> list[str]:
    return ["-" if sides[side] is None else f"{sides[side]:,}" for side in _SIDES]


def _coverage(table: Json, group: str) -> str:
    sides = (table["coverage"][side] for side in _SIDES)
    return " -> ".join(percent(own[group]) if own else "-" for own in sides)


def _some(words: list[str]) -> str:
    more = len(words) - _EXAMPLES
    return ", ".join(words[:_EXAMPLES]) + (f" and {more:,} more, which --json lists" if more > 0 else "")


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _EXAMPLE_WIDTH else f"{line[:_EXAMPLE_WIDTH]}..."


def _examples(table: Json) -> list[str]:
    return [
        f"  {sign} {_shortened(': '.join(row.values()))}"
        for change, sign in _SIGNS.items()
        for row in table[change]["examples"][:_EXAMPLE_ROWS]
    ]
