"""Statistics as one page that needs no other file. Plots are CSS, so the browser's fonts show any script."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from lexkit.dataset._coverage import headline, percent, warnings
from lexkit.reports._stats import SCOPES
from lexkit.reports._stats_text import (
    accuracy_figures,
    band_figures,
    commonest,
    coverage_rows,
    gaps,
    level_figures,
    query_figures,
    summary,
    threshold_figures,
)
from lexkit.store._manifest import Json

_COLUMNS = 5  # tables side by side, which is what a phone or a sheet of paper holds
_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; --bar: #4b8fd680; --faint: #8882 }
* { print-color-adjust: exact }
body { font: 15px/1.45 system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif;
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #8886 }
h2, h3 { break-after: avoid }
tr, .plots > div { break-inside: avoid }
dl { columns: 19rem; column-gap: 2rem }
dl div { break-inside: avoid; padding-bottom: .4rem }
dt { font-weight: 600 }
dd { margin: 0 }
h3 { font-size: 1rem; margin: 1rem 0 .4rem }
table { border-spacing: 6px 2px; font-variant-numeric: tabular-nums }
th { font-weight: normal; text-align: left }
td { text-align: right }
thead th { font-weight: 600; vertical-align: bottom }
thead th:not(:first-child) { text-align: right; padding-left: .8rem }
th[colspan] { font-weight: 600; padding-top: .7rem }
.coverage { width: 100%; table-layout: fixed; margin-bottom: 1.5rem }
.coverage th { overflow-wrap: anywhere }
.bar { padding: 0 .4rem; white-space: nowrap;
  background-image: linear-gradient(to right, var(--bar) var(--share), var(--faint) var(--share)) }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); gap: 0 2rem }
.plots table { width: 100% }
.plots th { overflow-wrap: anywhere }
.plots .bar { width: 50% }
.beside { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: start }
.beside > div { display: grid; gap: 1rem }
svg { width: 22rem; max-width: 100%; font-size: 11px; fill: currentColor }
svg .grid { fill: none; stroke: #8884 }
svg polyline { fill: none; stroke: #4b8fd6; stroke-width: 2 }
.note { border-left: 4px solid #d9922e; background: var(--faint); padding: .4rem .8rem }
.word { display: inline-block; background: var(--faint); border-radius: 4px; padding: 0 .4rem; margin: 2px 0 }
@media print { body { font-size: 12px } }
@media screen and (max-width: 44rem) {
  body { padding: 0 .6rem }
  table { font-size: 12px; border-spacing: 2px }
  thead th:not(:first-child), .bar { padding: 0 2px }
  .coverage thead th:first-child { width: 17% }
  .coverage thead th:nth-child(n + 3) bdi { writing-mode: vertical-rl; max-height: 7rem }
}
</style>"""

# What the terms of the report mean, for a reader who has not met them.
_TABLES = {
    "definitions": "What dictionaries say that each word means.",
    "lexnames": "The broad topic of each sense, out of WordNet's 45, such as animals or food.",
    "categories": "Each word's groups in a thesaurus. Level 1 has the broadest, and the next divides them.",
    "sememes": "The small ideas that make up a meaning: a doctor is human, occupation and cure.",
    "morphemes": "The parts that words are built from: un, kind and ness.",
}
QUERIES = "A query is a description whose right answer, the target, is known. They test a reverse dictionary."

_TERMS = {
    "Label": "A tag on a word, such as its topic. Each kind of label has a table.",
    "Coverage": "The share of words that have at least one label, or definition, in a table.",
    "Benchmark words": "The fixed set of words that a model learns, and chooses among when it is tested.",
    "Zipf frequency": "How common a word is. 3 is once in a million words of text, and each step up is ten "
    "times as often: 5 and up is everyday, and under 2 is rare.",
    "POS": "Part of speech, such as noun or verb. A word counts under each of its own.",
    "Split": "The use of a word's definitions: a model learns from train, is tuned on dev, and is tested on "
    "unseen. A word also counts under withheld if one of its definitions would give away held-out text.",
    "(none)": "The words with no known frequency, no part of speech or no definition.",
}
_PREDICTION_TERMS = {
    "Confidence": "The chance, from 0 to 1, that lexkit gives a label which it has guessed.",
    "Held-out words": "Words whose true labels were hidden, so that the guesses could be checked.",
    "Precision": "The share of the guesses that were right.",
    "Recall": "The share of the true labels that were guessed. F1 combines it with precision.",
}

_WIDTH, _HEIGHT = 260, 180  # of the plot of precision against coverage
_TICKS = (0, 0.25, 0.5, 0.75, 1)
_MARKED = (0.5, 0.8)


def page(report: Json) -> str:
    parts = [
        '<!doctype html>\n<html lang="en">',
        _HEAD,
        _text("title", f"Label coverage ({report['language']})"),
        "<h1>Label coverage</h1>",
        _text("p", headline(report)),
        *(f'<p class="note">{escape(warning)}</p>' for warning in warnings(report)),
        _terms(report),
        *(_coverage(report, scope) for scope in SCOPES),
        *(_details(name, table, report["language"]) for name, table in report["tables"].items()),
        _test_sets(report),
        "</html>\n",
    ]
    return "\n".join(filter(None, parts))


def _coverage(report: Json, scope: str) -> str:
    names, groups = list(report["tables"]), coverage_rows(report, scope)
    parts = []
    for start in range(0, len(names) if groups else 0, _COLUMNS):
        header, rows = ["", "Words", *names[start : start + _COLUMNS]], []
        for heading, group, tables in groups:
            if heading and group:
                rows.append(f'<tr><th colspan="{len(header)}">{escape(heading)}</th></tr>')
            bars = "".join(_bar(table["share"], percent(table)) for table in tables[start : start + _COLUMNS])
            rows.append(f"<tr>{_name(group or heading)}<td>{tables[0]['words']:,}</td>{bars}</tr>")
        parts.append(_table(header, rows, "coverage"))
    return _text("h2", SCOPES[scope]) + "".join(parts) if parts else ""


def _details(name: str, table: Json, language: str) -> str:
    unit = "Labels" if "labels" in table else "Definitions"
    lists = "".join(_text("h3", title) + _words(words, language) for title, words in gaps(table).items())
    panels = [
        _plot(f"{unit} per word (words)", table["per_word"]["histogram"]),
        *(_plot(f"{title} (words)", counts) for title, counts in commonest(table).items()),
        lists,
    ]
    plots = "".join(f"<div>{panel}</div>" for panel in panels if panel)
    levels = _figures(*level_figures(table))
    opening = _text("h2", name) + _text("p", summary(table))
    return f'{opening}{levels}<div class="plots">{plots}</div>{_predictions(table)}'


def _words(words: Sequence[str], language: str) -> str:
    """The first word is where the language's reader starts."""
    chips = " ".join(f'<bdi class="word">{escape(word)}</bdi>' for word in words)
    return f'<div lang="{escape(language)}" dir="{_direction("".join(words))}">{chips}</div>'


def _direction(text: str) -> str:
    kinds = list(map(unicodedata.bidirectional, text))
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def _predictions(table: Json) -> str:
    if "predicted" not in table:
        return ""
    figures = _figures(*threshold_figures(table)) + _figures(*band_figures(table))
    plot = _precision_plot(table["predicted"]["held_out"]["curve"])
    opening = _text("h3", "With predictions") + _figures(*accuracy_figures(table))
    opening += _text("p", table["predicted"]["method"])
    return f'{opening}<div class="beside"><div>{figures}</div>{plot}</div>'


def _test_sets(report: Json) -> str:
    figures = _figures(*query_figures(report))
    return figures and f"<h2>Queries</h2>{_text('p', QUERIES)}{figures}"


def _figures(header: Iterable[str], rows: Iterable[list[str]]) -> str:
    lines = [f"<tr>{_name(name)}{''.join(_text('td', n) for n in cells)}</tr>" for name, *cells in rows]
    return _table(header, lines) if lines else ""


def _plot(title: str, counts: Mapping[str, int]) -> str:
    if not counts:
        return ""
    most = max(counts.values())
    rows = "\n".join(f"<tr>{_name(name)}{_bar(n / most, f'{n:,}')}</tr>" for name, n in counts.items())
    return f"{_text('h3', title)}<table>{rows}</table>"


def _table(header: Iterable[str], rows: Iterable[str], kind: str = "figures") -> str:
    head, body = "".join(map(_name, header)), "\n".join(rows)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead>{body}</table>'


def _name(name: str) -> str:
    """A name may be in any script, and must not turn its neighbours round."""
    return f"<th>{_text('bdi', name)}</th>"


def _bar(share: float, text: str) -> str:
    return f'<td class="bar" style="--share:{share:.1%}">{escape(text)}</td>'


def _text(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _terms(report: Json) -> str:
    has_predictions = any("predicted" in table for table in report["tables"].values())
    tables = {name: _TABLES[name] for name in report["tables"] if name in _TABLES}
    terms = _TERMS | tables | (_PREDICTION_TERMS if has_predictions else {})
    items = "".join(f"<div>{_text('dt', term)}{_text('dd', text)}</div>" for term, text in terms.items())
    return f"<h2>Terms</h2><dl>{items}</dl>"


def _precision_plot(curve: Sequence[Json]) -> str:
    """Draw a point for each threshold that any held-out prediction reached."""
    points = {
        point["confidence"]: (point["coverage"] * _WIDTH, (1 - point["precision"]) * _HEIGHT)
        for point in curve
        if point["precision"] is not None
    }
    parts = []
    for tick in _TICKS:
        x, y = tick * _WIDTH, (1 - tick) * _HEIGHT
        parts += [
            f'<path class="grid" d="M{x} 0V{_HEIGHT}M0 {y}H{_WIDTH}"/>',
            f'<text x="{x}" y="{_HEIGHT + 14}" text-anchor="middle">{tick:.0%}</text>',
            f'<text x="-5" y="{y + 4}" text-anchor="end">{tick:.0%}</text>',
        ]
    parts.append(f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points.values())}"/>')
    for threshold in filter(points.__contains__, _MARKED):
        x, y = points[threshold]
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>')
        parts.append(f'<text x="{x:.1f}" y="{y + 15:.1f}" text-anchor="end">≥ {threshold}</text>')
    parts += [
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 30}" text-anchor="middle">Held-out coverage</text>',
        f'<text transform="translate(-42 {_HEIGHT / 2}) rotate(-90)" text-anchor="middle">Precision</text>',
    ]
    frame = f"-55 -10 {_WIDTH + 75} {_HEIGHT + 48}"
    return f'<svg viewBox="{frame}" role="img" aria-label="Precision against coverage">{"".join(parts)}</svg>'
